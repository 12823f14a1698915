"""Captures as one zip, laid out like their folder."""

import shutil
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.errors import HandcueError
from handcue.inference.io import media
from handcue.inference.io.files import check_file, existing_parent, replacing
from handcue.inference.io.zips import member_path, open_zip, read_member

MAX_UNPACKED_BYTES = 50 * 10**9
MAX_MEMBERS = 1_000_000
MAX_MEMBER_BYTES = 30 * 10**6


@dataclass
class Outcome:
    done: list[Entry] = field(default_factory=list)
    known: int = 0
    skipped: list[str] = field(default_factory=list)  # each names a capture and the cause

    def summary(self, verb: str) -> str:
        lessons = sum(entry.role != Role.SAMPLE for entry in self.done)
        counts = {"of them corrections or taught": lessons, "already there": self.known, "skipped": len(self.skipped)}
        details = (f", {count} {text}" for text, count in counts.items() if count)
        return f"{len(self.done)} captures {verb}{''.join(details)}."


def export_captures(store: CaptureStore, path: Path) -> Outcome:
    outcome = Outcome()
    try:
        with replacing(path) as aside, zipfile.ZipFile(aside, "w") as archive:
            for entry in store.entries():
                try:
                    files = store.files(entry)
                except HandcueError as error:
                    outcome.skipped.append(str(error))
                    continue
                for name, data in files.items():
                    archive.writestr(f"{entry.path}/{name}", data)
                outcome.done.append(entry)
    except OSError as error:
        raise HandcueError(f"{path}: not written: {error.strerror}") from error
    return outcome


def _by_capture(archive: zipfile.ZipFile, room: int) -> dict[tuple[str, ...], list[zipfile.ZipInfo]]:
    """The members under each label and capture name. An archive that is unsafe or too large is refused whole."""
    members, name = archive.infolist(), archive.filename
    size = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
        raise HandcueError(f"{name}: past the limit of {MAX_UNPACKED_BYTES // 10**9} GB or {MAX_MEMBERS:,} files")
    if size > room:
        raise HandcueError(f"{name}: needs {size // 10**6} MB, and the disk has {room // 10**6} MB free")
    grouped = defaultdict(list)
    for member in members:
        path = member_path(member)
        if path.is_absolute() or ".." in path.parts or member.filename[1:2] == ":":
            raise HandcueError(f"{name}: refused, as the path {member.filename!r} leaves the folder")
        if path.name in captures.FILES and len(path.parts) >= 3 and not media.is_litter(path):
            grouped[path.parts[-3:-1]].append(member)
    if not grouped:
        raise HandcueError(f"{name}: holds no captures")
    return grouped


def import_captures(store: CaptureStore, path: Path) -> Outcome:
    """Adds the captures that are not there yet, under whatever label."""
    check_file(path, MAX_UNPACKED_BYTES)
    outcome, known = Outcome(), {entry.id for entry in store.entries()}
    room = shutil.disk_usage(existing_parent(store.folder)).free
    with open_zip(path) as archive:
        for (label, name), members in _by_capture(archive, room).items():
            where = f"{path}/{label}/{name}"
            try:
                if (entry := Entry.parse(label, name)) is None:
                    raise HandcueError(f"{where}: not a capture's name")
                if entry.id in known:
                    outcome.known += 1
                    continue
                files = {member_path(one).name: read_member(archive, one, MAX_MEMBER_BYTES) for one in members}
                captures.check(files, where)
            except HandcueError as error:
                outcome.skipped.append(str(error))
                continue
            store.add(entry, files)
            known.add(entry.id)
            outcome.done.append(entry)
    return outcome
