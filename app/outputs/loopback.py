"""The virtual camera on Linux: a v4l2loopback device, and a count of the programs that read it."""

import ctypes
import os
import platform
import struct
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from handcue.app.sources.camera import PERMISSION
from handcue.app.support import v4l2
from handcue.inference.errors import HandcueError

MODPROBE = ("modprobe", "v4l2loopback", "exclusive_caps=1", f"card_label={v4l2.LABEL}")  # Chrome needs exclusive_caps
MODULES, SOURCES = Path("/lib/modules"), Path("/usr/src")
_NO_DEVICE, _LOAD = "There is no virtual camera device.", f"run: sudo {' '.join(MODPROBE)}"
NOT_LOADED = f"{_NO_DEVICE} Its kernel module is not loaded. Under Secure Boot, enrol the module's key. Then {_LOAD}"

_IN_CLOSE, _IN_OPEN = 0x18, 0x20  # from sys/inotify.h
_EVENT = struct.Struct("iIII")  # watch, mask, cookie, and the length of the name that follows


def list_loopbacks() -> dict[str, v4l2.Device]:
    """By label, which outlasts a restart; by path where several have one label."""
    devices = [device for device in v4l2.devices() if device.is_loopback]
    labels = Counter(device.name for device in devices)
    return {device.name if labels[device.name] == 1 else str(device.path): device for device in devices}


def _why_no_device() -> str:
    kernel = platform.release()
    if any((MODULES / kernel).glob("*/**/v4l2loopback.ko*")):
        return NOT_LOADED
    if any(SOURCES.glob("v4l2loopback-*")):
        return f"{_NO_DEVICE} Its module is not built for this kernel. Install linux-headers-{kernel}, then {_LOAD}"
    return f"{_NO_DEVICE} Install v4l2loopback-dkms, then {_LOAD}"


def choose_loopback(wanted: str) -> v4l2.Device:
    """The named one; else the one labelled Handcue; else the first that no other program writes to."""
    loopbacks = list_loopbacks()
    named = [one for one in loopbacks.values() if (wanted or v4l2.LABEL) in (one.name, str(one.path))]
    if not loopbacks:
        raise HandcueError(_why_no_device())
    if wanted and not named:
        raise HandcueError(f"The virtual camera {wanted} is missing. Pick another.")
    for device in named or [one for one in loopbacks.values() if not one.is_fed]:
        if not os.access(device.path, os.R_OK | os.W_OK):
            raise HandcueError(f"Access to {device.path} was refused. {PERMISSION}")
        if device.outputs and not device.is_ours:
            return device
    raise _taken(named[0].name if named else "device")


def _taken(name: str) -> HandcueError:
    return HandcueError(f"The virtual camera {name} is taken. Close the program that writes to it, or pick another.")


def _others_holding(path: Path) -> int:
    """Only the user's own processes can be seen."""
    held = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if process.name != str(os.getpid()):
                held += sum(link.readlink() == path for link in (process / "fd").iterdir())
    return held


class Readers:
    """Counts the opens of a file by other programs. It asks the kernel to tell of each, so waiting costs nothing."""

    def __init__(self, path: Path) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        self._events = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        # The kernel merges equal events that follow each other. Those of the folder come between, and keep them apart.
        self._watch, _ = (
            libc.inotify_add_watch(self._events, bytes(one), _IN_OPEN | _IN_CLOSE) for one in (path, path.parent)
        )
        self._count = _others_holding(path)

    def count(self) -> int | None:
        if self._watch < 0:  # the user's limit of watches is reached
            return None
        with suppress(BlockingIOError):
            while events := os.read(self._events, 1 << 16):
                offset = 0
                while offset < len(events):
                    watch, mask, _, length = _EVENT.unpack_from(events, offset)
                    offset += _EVENT.size + length
                    if watch == self._watch:
                        self._count = max(self._count + bool(mask & _IN_OPEN) - bool(mask & _IN_CLOSE), 0)
        return self._count

    def close(self) -> None:
        if self._events >= 0:
            os.close(self._events)


class Loopback:
    def __init__(self, wanted: str, size_wh: tuple[int, int]) -> None:
        device = choose_loopback(wanted)
        with ExitStack() as stack:
            self._file = stack.enter_context(device.path.open("r+b", buffering=0))
            self._readers = Readers(device.path)
            stack.callback(self._readers.close)
            if (actual_wh := v4l2.start_output(self._file.fileno(), size_wh)) is None:
                raise _taken(device.name)
            self.name, self.size_wh, self._opened = device.name, actual_wh, stack.pop_all()

    def send(self, i420: np.ndarray) -> None:
        self._file.write(i420.data)

    def count_readers(self) -> int | None:
        return self._readers.count()

    def close(self) -> None:
        self._opened.close()
