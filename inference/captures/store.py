"""The folder of captures. Every change is one rename, so a kill leaves a capture whole or absent."""

import contextlib
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io import media
from handcue.inference.io.files import read_file, write_durably

STALE_SECONDS = 24 * 3600


@contextlib.contextmanager
def _reported(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HandcueError(f"{what}: {error.strerror}") from error


class CaptureStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Half-written and deleted captures wait here. Each running copy has a folder of its own.
        self._aside = folder.with_name(f".{folder.name}-aside") / uuid.uuid4().hex
        self._found_at: dict[Entry, str] = {}  # a label's folder may have been typed in another spelling

    def entries(self) -> list[Entry]:
        """Newest first, from names alone."""
        found = {}
        for label in self.folder.glob("*/"):
            with contextlib.suppress(HandcueError, OSError):
                for name in os.listdir(label):  # noqa: PTH208 - a Path for each is several times slower
                    if entry := Entry.parse(label.name, name):
                        found[entry] = f"{label.name}/{name}"
        self._found_at = found
        return sorted(found, reverse=True)

    def path(self, entry: Entry) -> Path:
        return self.folder / (self._found_at.get(entry) or entry.path)

    def record(self, entry: Entry) -> Record:
        return Record.decode(read_file(self.path(entry) / captures.RECORD), self.path(entry))

    def hand_picture(self, entry: Entry) -> Image:
        return media.read_picture(self.path(entry) / captures.HAND)

    def files(self, entry: Entry) -> Files:
        paths = [self.path(entry) / name for name in captures.FILES]
        return {path.name: read_file(path) for path in paths if path.name != captures.MASK or path.exists()}

    def add(self, entry: Entry, files: Files) -> None:
        draft = self._aside / f"{entry.id}.part"
        try:
            with _reported(f"{self.folder}: the capture was not stored"):
                draft.mkdir(parents=True)
                for name, data in files.items():
                    write_durably(draft / name, data)
                self._move(draft, self.path(entry))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def relabel(self, entry: Entry, label: str) -> Entry:
        self.record(entry)  # a newer version is left untouched
        relabelled = entry._replace(label=captures.clean_label(label))
        with _reported(f"{self.path(entry)}: not relabelled"):
            self._move(self.path(entry), self.path(relabelled))
        return relabelled

    def delete(self, entry: Entry) -> None:
        """It can be restored until `close`."""
        with _reported(f"{self.path(entry)}: not deleted"):
            self._move(self.path(entry), self._aside / entry.id)

    def restore(self, entry: Entry) -> None:
        with _reported(f"{self.path(entry)}: not restored"):
            self._move(self._aside / entry.id, self.path(entry))

    def close(self) -> None:
        """Erase what was deleted, and what a killed copy left aside."""
        for aside in self._aside.parent.glob("*"):
            with contextlib.suppress(OSError):
                if aside == self._aside or time.time() - aside.stat().st_mtime > STALE_SECONDS:
                    shutil.rmtree(aside)

    @staticmethod
    def _move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
