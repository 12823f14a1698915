"""A list whose values stay on disk, so that a data set need not fit in memory."""

import mmap
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class DiskList(Sequence[T]):
    """Takes 8 bytes of memory for each value. Its file has no name, so it cannot outlive the process.

    Forked processes may read it at the same time. One that is started anew gets the values as an ordinary list.
    """

    def __init__(self, folder: Path, values: Iterable[T] = ()) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._file, self._offsets = folder, tempfile.TemporaryFile(dir=folder), array("q", [0])  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for value in values:
            self.append(value)

    def append(self, value: T) -> None:
        pickle.dump(value, self._file, pickle.HIGHEST_PROTOCOL)
        self._file.flush()
        self._offsets.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        number = range(len(self))[index]
        start, end = self._offsets[number : number + 2]
        # A map shares no position with other processes. It is closed at once, or it would count as memory in use.
        before = start % mmap.ALLOCATIONGRANULARITY
        with (
            mmap.mmap(
                self._file.fileno(), before + end - start, access=mmap.ACCESS_READ, offset=start - before
            ) as page,
            memoryview(page)[before:] as stored,
        ):
            return pickle.loads(stored)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


def empty_like(values: Sequence[Any]) -> "DiskList[Any] | list[Any]":
    """On disk if `values` are."""
    return DiskList(values.folder) if isinstance(values, DiskList) else []
