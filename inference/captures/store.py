"""The folder of captures. Every change is one rename, so a kill leaves a capture whole or absent."""

import contextlib
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Self

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import INACTIVE, Entry, Files, NewerCaptureError, Record, Role
from handcue.inference.captures.scratch import Deleted, Scratch
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.files import write_durably
from handcue.inference.io.limits import check_size
from handcue.inference.io.pictures import decode_picture

MAX_FILE_BYTES = 30 * 10**6  # of one file of a capture
FEW = 20  # captures; more are restored faster if the disk is waited for once, at the end


@contextlib.contextmanager
def _reported(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HandcueError(f"{what}: {error.strerror or error}") from error


class CaptureStore:
    """One thread may change it while others read it. Several processes may share the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = Scratch(folder.resolve().with_name(f".{folder.name}-aside"))
        self._unrestored: set[Deleted] = set()
        self._found_at: dict[tuple[str, str], str] = {}  # a label's folder may have been typed in another spelling
        self.scratch.sweep(self._put_back, self.flush)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def entries(self) -> list[Entry]:
        """Newest first, from names alone."""
        found, found_at = [], {}
        for folder in (path.name for path in self.folder.glob("*/")):
            with contextlib.suppress(HandcueError, OSError):
                for name in os.listdir(self.folder / folder):  # noqa: PTH208 - a Path for each is several times slower
                    if entry := Entry.parse(folder, name):
                        is_off = entry.role != Role.SAMPLE and (self.folder / folder / name / INACTIVE).exists()
                        found.append(entry._replace(active=False) if is_off else entry)
                        if folder != entry.label:
                            found_at[entry.id, entry.label] = f"{folder}/{name}"
        self._found_at = found_at
        return sorted(found, reverse=True)

    def path(self, entry: Entry) -> Path:
        return self.folder / self._relative(entry)

    def read(self, entry: Entry, file: str) -> bytes:
        path = f"{self.folder}/{self._relative(entry)}/{file}"  # text, as a Path takes longer to make than to read
        with _reported(path):
            check_size(path, size := os.stat(path).st_size, MAX_FILE_BYTES)  # noqa: PTH116
            if size == 0:
                return b""  # nor is a pipe or a device opened
            with open(path, "rb", buffering=0) as opened:  # noqa: PTH123
                return opened.read()

    def record(self, entry: Entry) -> Record:
        return Record.decode(self.read(entry, captures.RECORD), f"{self.folder}/{self._relative(entry)}")

    def picture(self, entry: Entry, file: str) -> Image:
        return decode_picture(self.read(entry, file), self.path(entry) / file)

    def files(self, entry: Entry) -> Files:
        """Those that are there, whether or not they are damaged."""
        with _reported(str(path := self.path(entry))):
            present = os.listdir(path)  # noqa: PTH208
        return {file: self.read(entry, file) for file in captures.FILES if file in present}

    def add(self, entry: Entry, files: Files, durably: bool = True) -> bool:
        """False if it is there already. Without `durably`, call `flush` after the last."""
        with _reported(f"{self.folder}: the capture was not stored"):
            (draft := self.scratch.new_path()).mkdir()
            try:
                for file, data in (files if entry.active else files | {INACTIVE: b""}).items():
                    (write_durably if durably else Path.write_bytes)(draft / file, data)
                self._rename(draft, self.path(entry))
            except BaseException as error:
                shutil.rmtree(draft, ignore_errors=True)
                if isinstance(error, OSError) and (self.path(entry) / captures.RECORD).exists():
                    return False
                raise
        return True

    def flush(self) -> None:
        """Waits for the disk once, rather than for each file. Windows has no such call, and flushes within seconds."""
        if hasattr(os, "sync"):
            os.sync()

    def write(self, entry: Entry, file: str, data: bytes) -> None:
        """Adds or replaces one file of a capture."""
        with _reported(f"{self.path(entry)}: not changed"):
            draft = self.scratch.new_path()
            try:
                write_durably(draft, data)
                draft.replace(self.path(entry) / file)
            finally:
                draft.unlink(missing_ok=True)

    def mend(self, entry: Entry, files: Files) -> bool:
        """Replaces what is missing, damaged or blurred with the files of a sound copy. Returns whether any was."""
        stored = self.files(entry)
        if stored == files or Record.decode(files[captures.RECORD], entry.path).blurred:
            return False
        differing = [file for file in files if stored.get(file) != files[file]]
        unsound = [file for file in differing if not self._is_sound(entry, file, stored.get(file, b""))]
        if captures.RECORD not in unsound and self.record(entry).blurred:
            unsound = sorted(files, key=captures.RECORD.__eq__)  # the record last, so that a kill can be made good
        for file in unsound:
            self.write(entry, file, files[file])
        return bool(unsound)

    def move(self, entry: Entry, to: Entry) -> None:
        """Changes its label, or whether it is active."""
        self.record(entry)  # a newer version is left untouched
        with _reported(f"{self.path(entry)}: not changed"):
            if to.label != entry.label:
                self._rename(self.path(entry), self.path(to))
            if to.active != entry.active:
                marker = self.path(to) / INACTIVE
                marker.unlink(missing_ok=True) if to.active else marker.touch()

    def delete(self, entry: Entry) -> Deleted:
        """Its files are erased at once. A copy, which ends with this process, lets it be restored until `close`."""
        with _reported(f"{(path := self.path(entry))}: not deleted"):
            files = {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}
            deleted = self.scratch.spool(entry, files)
            shutil.rmtree(path.rename(self.scratch.new_path()), ignore_errors=True)
        return deleted

    @contextlib.contextmanager
    def restoring(self, deleted: Collection[Deleted]) -> Iterator[None]:
        """Around calls of `restore`. What a failure or a kill leaves undone is restored when the store next opens."""
        self._unrestored.update(deleted)
        self._note_undo()
        yield
        if len(deleted) > FEW:
            self.flush()
        self._note_undo()

    def restore(self, deleted: Deleted) -> None:
        with _reported(f"{self.path(deleted.entry)}: not restored"):
            self._put_back(deleted.entry, self.scratch.read(deleted), durably=len(self._unrestored) <= FEW)
        self._unrestored.discard(deleted)

    def close(self) -> None:
        self._unrestored.clear()
        self.scratch.close()

    def _note_undo(self) -> None:
        with contextlib.suppress(OSError):  # on a full disk, the restoring itself says so
            self.scratch.note_undo(self._unrestored)

    def _put_back(self, entry: Entry, files: Files, durably: bool = False) -> None:
        """If it has been imported again meanwhile, under whatever label, that copy stays."""
        name, labels = entry.path.partition("/")[2], self.folder.glob("*/")
        if not any((label / name / captures.RECORD).exists() for label in labels):
            self.add(entry, files, durably)

    def _relative(self, entry: Entry) -> str:
        return self._found_at.get((entry.id, entry.label)) or entry.path

    def _is_sound(self, entry: Entry, file: str, data: bytes) -> bool:
        try:
            captures.check_part(file, data, self.path(entry), thoroughly=True)
        except NewerCaptureError:
            raise
        except HandcueError:
            return False
        return True

    @staticmethod
    def _rename(source: Path, target: Path) -> None:
        if not target.parent.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
