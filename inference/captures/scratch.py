"""Temporary room for a store. What a killed process leaves here is erased by the next one to start."""

import contextlib
import os
import shutil
import tempfile
import uuid
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import msgspec

from handcue.inference.captures.capture import Files

if TYPE_CHECKING:
    from filelock import BaseFileLock

SPOOL_MEMORY_BYTES = 32 * 10**6  # so that deleting works on a full disk
_PART = "part-file"  # holds the path of an unfinished export


class Spooled(NamedTuple):
    offset: int
    size: int


def _lock(folder: Path) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and most runs write nothing

    return FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)


def _erase(folder: Path, lock: "BaseFileLock") -> None:
    with contextlib.suppress(OSError):
        Path(os.fsdecode((folder / _PART).read_bytes())).unlink()
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()


class Scratch:
    """A folder of this process's own. A lock, which the system frees when the process ends, shows that it is in use."""

    def __init__(self, root: Path) -> None:
        self._folder = root / uuid.uuid4().hex
        self._lock: BaseFileLock | None = None
        self._spool: IO[bytes] | None = None

    def new_path(self) -> Path:
        """An unused name on the disk of the store, so that one rename moves it in."""
        return self._made() / uuid.uuid4().hex

    def erase_if_killed(self, part: Path) -> None:
        """For a temporary file in another folder."""
        (self._made() / _PART).write_bytes(os.fsencode(part.absolute()))

    def spool(self, files: Files) -> Spooled:
        """Keeps files until `close`, in a file with no name, which cannot outlive the process."""
        if self._spool is None:
            self._spool = tempfile.SpooledTemporaryFile(SPOOL_MEMORY_BYTES, dir=str(self._made()))  # noqa: SIM115
        spooled = Spooled(self._spool.seek(0, os.SEEK_END), self._spool.write(msgspec.msgpack.encode(files)))
        self._spool.flush()
        return spooled

    def read(self, spooled: Spooled) -> Files:
        assert self._spool is not None
        self._spool.seek(spooled.offset)
        return msgspec.msgpack.decode(self._spool.read(spooled.size), type=Files)

    def sweep(self) -> None:
        """Erases the folders of processes that have ended."""
        for folder in {path.with_suffix("") for path in self._folder.parent.glob("*")} - {self._folder}:
            with contextlib.suppress(OSError):  # a lock that is held raises a TimeoutError
                (lock := _lock(folder)).acquire()
                _erase(folder, lock)

    def close(self) -> None:
        if self._spool:
            with contextlib.suppress(OSError):
                self._spool.close()
        if self._lock:
            _erase(self._folder, self._lock)
        self._lock = self._spool = None

    def _made(self) -> Path:
        if self._lock is None:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            (lock := _lock(self._folder)).acquire(timeout=5, blocking=True)
            self._folder.mkdir(exist_ok=True)
            self._lock = lock
        return self._folder
