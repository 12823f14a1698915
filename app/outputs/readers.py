"""Tells whether a program streams from a loopback device. Merely opening it, as browsers do to list it, is not that.

A program streams by mapping the device's buffers, or by reading it. v4l2loopback 0.13 reports the first kind itself.
For older ones, the maps of the programs that have it open are searched, and only the user's own can be seen.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from handcue.app.support import v4l2

READ_SECONDS = 1.0  # a program that read this recently still streams, unless it has closed the device
SEARCH_SECONDS = 0.2  # between two searches of other programs


def _links_to(link: str, path: str) -> bool:
    try:
        return os.readlink(link) == path  # noqa: PTH115 - there are thousands, and pathlib is slow
    except OSError:
        return False


def _holders(path: str, own_file: int) -> list[Path]:
    """The folders in /proc of the processes that have the file open."""
    found, own = [], f"/proc/{os.getpid()}/fd/{own_file}"
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError), os.scandir(process / "fd") as links:
            if any(link.path != own and _links_to(link.path, path) for link in links):
                found.append(process)
    return found


def _mapping(path: str, processes: list[Path]) -> str:
    """The link in /proc that stands for as long as one of them maps the file. Empty if none does."""
    for process in processes:
        with suppress(OSError):
            for line in (process / "maps").read_bytes().splitlines():
                if line.endswith(b" " + os.fsencode(path)):
                    start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
                    return f"{process}/map_files/{start:x}-{end:x}"
    return ""


class Readers:
    """While nobody has the device open, and while somebody streams, asking costs a few system calls."""

    def __init__(self, path: Path, own_file: int) -> None:
        from inotify_simple import INotify, flags

        self._path, self._own_file = str(path.resolve()), own_file
        self._kernel_tells, self._kernel_count = v4l2.subscribe_to_usage(own_file), 0
        self._holders: list[Path] = []
        self._mapping, self._read_until, self._next_search = "", 0.0, 0.0
        self._searches_left = 1
        self._read, self._opened = flags.ACCESS, flags.OPEN
        self._events: INotify | None = None
        with suppress(OSError):  # the user's limit of watches is reached: then every search is a full one
            events = INotify()
            events.add_watch(path, flags.ACCESS | flags.OPEN | flags.CLOSE_WRITE | flags.CLOSE_NOWRITE)
            self._events = events

    def are_streaming(self) -> bool:
        now, has_read = time.monotonic(), False  # a read counts once whatever follows, so that it gets a next frame
        for event in self._events.read(0) if self._events else ():
            if event.mask & self._read:
                self._read_until, has_read = now + READ_SECONDS, True
            elif event.mask & self._opened:
                self._searches_left = 2  # the first may come before the file shows in /proc
            else:
                self._read_until, self._searches_left = 0, max(self._searches_left, bool(self._holders))
        if self._kernel_tells:
            self._kernel_count = v4l2.newest_usage(self._own_file, self._kernel_count)
        if has_read or now < self._read_until:
            return True
        return self._kernel_count > 0 if self._kernel_tells else self._is_mapped(now)

    def close(self) -> None:
        if self._events:
            self._events.close()

    def _is_mapped(self, now: float) -> bool:
        if self._mapping and _links_to(self._mapping, self._path):
            return True
        if self._mapping or now >= self._next_search:
            if self._searches_left or not self._events:
                self._holders = _holders(self._path, self._own_file)
                self._searches_left = max(self._searches_left - 1, 0)
            self._mapping, self._next_search = _mapping(self._path, self._holders), now + SEARCH_SECONDS
        return bool(self._mapping)
