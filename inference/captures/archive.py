"""Captures as one zip, laid out like their folder."""

import shutil
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import INACTIVE, Entry, Files, Role
from handcue.inference.captures.coco import CocoWriter
from handcue.inference.captures.store import MAX_FILE_BYTES, CaptureStore
from handcue.inference.errors import HandcueError
from handcue.inference.io import media
from handcue.inference.io.files import check_file, existing_parent, replacing
from handcue.inference.io.zips import open_zip, read_member

MAX_UNPACKED_BYTES = 50 * 10**9
MAX_MEMBERS = 1_000_000

Progress = Callable[[Collection[Any]], Iterable[Any]]  # wraps the captures as they are worked through, as tqdm does
Members = dict[str, zipfile.ZipInfo]  # of one capture, by file name


def counted(count: int, noun: str = "capture") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass
class Outcome:
    done: list[Entry] = field(default_factory=list)
    known: int = 0
    mended: int = 0
    skipped: list[str] = field(default_factory=list)  # each names a capture and the cause
    waiting: list[Entry] = field(default_factory=list)  # corrections and taught captures that need the user's consent

    def summary(self, verb: str) -> str:
        counts = {
            "of them corrections or taught": sum(entry.role != Role.SAMPLE for entry in self.done),
            "already there": self.known,
            "mended": self.mended,
            "skipped": len(self.skipped),
        }
        details = (f", {count} {text}" for text, count in counts.items() if count)
        return f"{counted(len(self.done))} {verb}{''.join(details)}."

    @property
    def question(self) -> str:
        """Asks for consent to what is waiting."""
        corrections = sum(entry.role == Role.CORRECTION for entry in self.waiting)
        taught = len({entry.label for entry in self.waiting if entry.role == Role.TAUGHT})
        counts = {"correction": corrections, "taught gesture": taught}
        held = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        return f"The zip holds {held}. Let that change which of your own poses react?"


class _Writer:
    """Lays captures out as in their folder."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add(self, entry: Entry, files: Files) -> None:
        for file, data in (files if entry.active else files | {INACTIVE: b""}).items():
            self._archive.writestr(f"{entry.path}/{file}", data)

    def finish(self) -> None:
        """Each capture is whole as it is."""


def export_captures(
    store: CaptureStore,
    path: Path,
    entries: Collection[Entry] | None = None,
    alter: Callable[[Entry, Files], Files] | None = None,
    progress: Progress = iter,
    as_coco: bool = False,
) -> Outcome:
    """All captures, unless `entries` chooses. If none is sound, nothing is written."""
    outcome = Outcome()
    try:
        with replacing(path) as part:
            store.scratch.erase_if_killed(part)
            with zipfile.ZipFile(part, "w") as archive:
                writer = (CocoWriter if as_coco else _Writer)(archive)
                for entry in progress(store.entries() if entries is None else entries):
                    try:
                        captures.check(files := store.files(entry), store.path(entry), thoroughly=True)
                        writer.add(entry, alter(entry, files) if alter else files)
                        outcome.done.append(entry)
                    except HandcueError as error:
                        outcome.skipped.append(str(error))
                writer.finish()
            if not outcome.done:
                cause = "no captures" if entries is None else "no capture fits the selection"
                cause = f"every capture was skipped ({outcome.skipped[0]})" if outcome.skipped else cause
                raise HandcueError(f"{path}: not written: {cause}")
    except OSError as error:
        raise HandcueError(f"{path}: not written: {error.strerror}") from error
    return outcome


def _by_capture(archive: zipfile.ZipFile, room: int) -> dict[tuple[str, str], Members]:
    """The members under each label and capture name. An archive that is unsafe or too large is refused whole."""
    members, name = archive.infolist(), archive.filename
    size = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
        raise HandcueError(f"{name}: past the limit of {MAX_UNPACKED_BYTES // 10**9} GB or {MAX_MEMBERS:,} files")
    if size > room:
        raise HandcueError(f"{name}: needs {size // 10**6} MB, and the disk has {room // 10**6} MB free")
    by_folder: defaultdict[str, Members] = defaultdict(dict)
    for member in members:
        path = member.filename.replace("\\", "/")
        if path.startswith("/") or ".." in path.split("/") or path[1:2] == ":":
            raise HandcueError(f"{name}: refused, as the path {member.filename!r} leaves the folder")
        folder, _, file = path.rpartition("/")
        if file in captures.FILES or file == INACTIVE:
            by_folder[folder][file] = member
    folders = ((PurePosixPath(folder), files) for folder, files in by_folder.items())
    found = {
        (path.parts[-2], path.name): files for path, files in folders if path.parts[1:] and not media.is_litter(path)
    }
    if not found:
        raise HandcueError(f"{name}: holds no captures")
    return found


def import_captures(store: CaptureStore, path: Path, progress: Progress = iter) -> Outcome:
    """Adds the captures that are not there yet, under whatever label, and mends those that are damaged.

    Corrections and taught captures arrive inactive.
    """
    check_file(path, MAX_UNPACKED_BYTES)
    outcome, known = Outcome(), {entry.id: entry for entry in store.entries()}
    room = shutil.disk_usage(existing_parent(store.folder)).free
    with open_zip(path) as archive:
        for (label, name), members in progress(_by_capture(archive, room).items()):
            where, was_inactive = f"{path}/{label}/{name}", members.pop(INACTIVE, None)
            try:
                if (entry := Entry.parse(label, name)) is None:
                    raise HandcueError(f"{where}: not a capture's name")
                files = {file: read_member(archive, member, MAX_FILE_BYTES) for file, member in members.items()}
                captures.check(files, where)  # the zip's checksums cover damage on the way
                is_new = entry.id not in known
                entry = known.get(entry.id) or entry._replace(active=entry.role == Role.SAMPLE)
                if is_new and store.add(entry, files, durably=False):
                    outcome.done.append(entry)
                elif store.mend(entry, files):
                    outcome.mended += 1
                else:
                    outcome.known += 1
            except HandcueError as error:
                outcome.skipped.append(str(error))
                continue
            known[entry.id] = entry
            if not entry.active and not was_inactive:
                outcome.waiting.append(entry)
    if outcome.done:
        store.flush()
    return outcome
