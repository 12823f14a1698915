"""Temporary room for a store. What a killed process leaves here is erased by the next one to start.

A deleted capture waits here for an undo, encrypted with a key that is only in memory, so it ends with the process.
An undo first writes its keys down. From then on a kill loses nothing: the next process finishes the undo.
"""

import contextlib
import hashlib
import os
import shutil
import uuid
from collections.abc import Callable, Collection
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from handcue.inference.captures.capture import Entry, Files
from handcue.inference.errors import HandcueError
from handcue.inference.io.files import write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock

SPOOL_MEMORY_BYTES = 32 * 10**6  # so that deleting works on a full disk
KEY_BYTES = 32
_PART = "part-file"  # holds the path of an unfinished export
_SPOOL, _UNDO = "deleted", "undo"


class Deleted(NamedTuple):
    """A capture's place in the spool, and the key to it."""

    entry: Entry
    offset: int
    size: int
    key: bytes


def _ciphered(data: bytes, key: bytes) -> bytes:
    """Encrypts and decrypts, with SHAKE as the key stream. Each key is used for one capture."""
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(hashlib.shake_128(key).digest(len(data)), np.uint8)).tobytes()


def _read(folder: Path, deleted: Deleted) -> Files:
    with (folder / _SPOOL).open("rb") as spool:
        spool.seek(deleted.offset)
        return msgspec.msgpack.decode(_ciphered(spool.read(deleted.size), deleted.key), type=Files)


def _lock(folder: Path) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and most runs write nothing

    return FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)


def _erase(folder: Path, lock: "BaseFileLock") -> None:
    """Unless an undo in it is unfinished."""
    with contextlib.suppress(OSError):
        Path(os.fsdecode((folder / _PART).read_bytes())).unlink()
    if not (folder / _UNDO).exists():
        shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()


def _note_undo(folder: Path, waiting: Collection[Deleted]) -> None:
    if waiting:
        write_atomically(folder / _UNDO, msgspec.msgpack.encode(list(waiting)))
    else:
        (folder / _UNDO).unlink(missing_ok=True)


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
        """For a temporary file in another folder. On a disk that is full or read-only, a kill leaves that file."""
        with contextlib.suppress(OSError):
            (self._made() / _PART).write_bytes(os.fsencode(part.absolute()))

    def spool(self, entry: Entry, files: Files) -> Deleted:
        if self._spool is None:
            self._spool = (self._made() / _SPOOL).open("wb", buffering=SPOOL_MEMORY_BYTES)
        key, offset = os.urandom(KEY_BYTES), self._spool.tell()
        return Deleted(entry, offset, self._spool.write(_ciphered(msgspec.msgpack.encode(files), key)), key)

    def read(self, deleted: Deleted) -> Files:
        assert self._spool is not None
        self._spool.flush()
        return _read(self._folder, deleted)

    def note_undo(self, waiting: Collection[Deleted]) -> None:
        """Writes down what is to be restored, in place of the last such note."""
        if waiting and self._spool:
            self._spool.flush()
        _note_undo(self._folder, waiting)

    def sweep(self, restore: Callable[[Entry, Files], object], flush: Callable[[], object]) -> None:
        """Finishes the undos of processes that have ended, and erases their folders."""
        for folder in {path.with_suffix("") for path in self._folder.parent.glob("*")} - {self._folder}:
            with contextlib.suppress(OSError):  # a lock that is held raises a TimeoutError
                (lock := _lock(folder)).acquire()
                try:
                    _finish_undo(folder, restore, flush)
                finally:
                    _erase(folder, lock)

    def close(self) -> None:
        if self._spool:
            with contextlib.suppress(OSError):
                self._spool.close()
        if self._lock:
            _erase(self._folder, self._lock)
        self._lock = self._spool = None
        self._folder = self._folder.with_name(uuid.uuid4().hex)

    def _made(self) -> Path:
        if self._lock is None:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            (lock := _lock(self._folder)).acquire(timeout=5, blocking=True)
            self._folder.mkdir(exist_ok=True)
            self._lock = lock
        return self._folder


def _finish_undo(folder: Path, restore: Callable[[Entry, Files], object], flush: Callable[[], object]) -> None:
    if not (folder / _UNDO).exists():
        return
    waiting = []
    with contextlib.suppress(msgspec.DecodeError):
        for deleted in msgspec.msgpack.decode((folder / _UNDO).read_bytes(), type=list[Deleted]):
            try:
                with contextlib.suppress(msgspec.DecodeError):  # a power cut took it, before it reached the disk
                    restore(deleted.entry, _read(folder, deleted))
            except HandcueError:
                waiting.append(deleted)
    flush()
    _note_undo(folder, waiting)
