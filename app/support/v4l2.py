"""Linux's video devices, through the few calls of V4L2 that OpenCV does not offer. Other systems list none."""

import os
import select
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

if sys.platform == "linux":
    import fcntl

SYSFS, DEVICES = Path("/sys/class/video4linux"), Path("/dev")
LABEL = "Handcue"  # of the loopback device that the installer makes

# From linux/videodev2.h, for 64-bit systems.
_QUERYCAP, _ENUM_FMT, _S_FMT, _TRY_FMT, _STREAMON = 0x80685600, 0xC0405602, 0xC0D05605, 0xC0D05640, 0x40045612
_SUBSCRIBE_EVENT, _DQEVENT = 0x4020565A, 0x80885659
_IO_MC = 0x20000000  # one stage of a camera's pipeline, which libcamera or a relay must set up
_CAPTURE, _OUTPUT = 1, 2  # both as capabilities and as types of buffer
_CAPABILITY = struct.Struct("88x I 12x")
_FORMAT_NAME = struct.Struct("II 36x 4s 16x")  # index, type, FourCC
_FORMAT = struct.Struct("I 4x II 4s 188x")  # type, width, height, FourCC
_SUBSCRIPTION, _SEND_INITIAL = struct.Struct("I 4x I 20x"), 1  # type, flags
_USAGE = struct.Struct("8x I 124x")  # an event with the number of programs that stream
_USAGE_EVENTS = 0x10E00001, 0x08000000  # of v4l2loopback 0.13, and of the patch that it came from
_IPU_NODE = "ISYS Capture"  # in the names of Intel's such nodes, which the user may not be allowed to open
_GREY = (b"GREY", b"Y1", b"Y8", b"Z16", b"INZI")  # how the FourCCs of infrared and depth sensors begin


@dataclass(frozen=True)
class Device:
    """One that cannot be opened keeps the defaults, so that using it reports the cause."""

    index: int
    name: str
    is_loopback: bool = False
    is_fed: bool = False  # a loopback that some program writes to
    is_ours: bool = False  # the virtual camera of this or another running Handcue
    captures: bool = True
    outputs: bool = True
    formats: tuple[bytes, ...] = ()

    @property
    def path(self) -> Path:
        return path_of(self.index)

    @property
    def is_grey(self) -> bool:
        return bool(self.formats) and all(name.startswith(_GREY) for name in self.formats)


def path_of(index: int) -> Path:
    return DEVICES / f"video{index}"


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    file = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    try:
        yield file
    finally:
        os.close(file)


def _call(file: int, request: int, layout: struct.Struct, *values: object) -> tuple:
    return layout.unpack(fcntl.ioctl(file, request, layout.pack(*values)))


def _locks(file: int, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _describe(folder: Path) -> Device:
    is_loopback = (folder / "max_openers").exists()
    name = (folder / "name").read_text("utf-8", "replace").strip()
    is_fed = is_loopback and bool((folder / "format").read_bytes())
    device = Device(int(folder.name.removeprefix("video")), name, is_loopback, is_fed, captures=_IPU_NODE not in name)
    with suppress(OSError), _opened(device.path) as file:
        (abilities,), formats = _call(file, _QUERYCAP, _CAPABILITY, 0), []
        with suppress(OSError):  # the list ends with an error
            for number in count():
                formats.append(_call(file, _ENUM_FMT, _FORMAT_NAME, number, _CAPTURE, b"")[2])
        device = replace(
            device,
            is_ours=is_loopback and not _locks(file, fcntl.LOCK_SH),
            captures=device.captures and abilities & (_CAPTURE | _IO_MC) == _CAPTURE,
            outputs=bool(abilities & _OUTPUT),
            formats=tuple(formats),
        )
    return device


def devices() -> list[Device]:
    found = []
    for folder in SYSFS.glob("video*"):
        with suppress(OSError):  # unplugged meanwhile
            found.append(_describe(folder))
    return sorted(found, key=lambda device: device.index)


def nearest_size(device: Device, size_wh: tuple[int, int]) -> tuple[int, int]:
    """The size that a camera would give when asked for this one. Its light stays off."""
    with suppress(OSError, IndexError), _opened(device.path) as file:
        fourcc = b"MJPG" if b"MJPG" in device.formats else device.formats[0]
        return _call(file, _TRY_FMT, _FORMAT, _CAPTURE, *size_wh, fourcc)[1:3]
    return size_wh


def start_output(file: int, size_wh: tuple[int, int]) -> tuple[int, int] | None:
    """Marks an open loopback as ours, and sets it to I420. None if it is taken.

    Returns its size, which is the earlier one if a meeting has kept it open.
    """
    if not _locks(file, fcntl.LOCK_EX):
        return None
    _, width, height, fourcc = _call(file, _S_FMT, _FORMAT, _OUTPUT, *size_wh, b"YU12")
    with suppress(OSError):  # without it, v4l2loopback 0.12 accepts no later writer; newer ones refuse the call
        _call(file, _STREAMON, struct.Struct("I"), _OUTPUT)
    return (width, height) if fourcc == b"YU12" else None


def subscribe_to_usage(file: int) -> bool:
    """Asks a loopback to report how many programs stream from it. False if it is too old for that."""
    for event in _USAGE_EVENTS:
        with suppress(OSError):
            _call(file, _SUBSCRIBE_EVENT, _SUBSCRIPTION, event, _SEND_INITIAL)
            return True
    return False


def newest_usage(file: int, earlier: int) -> int:
    while select.select([], [], [file], 0)[2]:
        (earlier,) = _call(file, _DQEVENT, _USAGE, 0)
    return earlier
