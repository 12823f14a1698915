"""The virtual camera on Linux: a v4l2loopback device."""

import os
import platform
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from handcue.app.outputs.readers import Readers
from handcue.app.sources.camera import PERMISSION
from handcue.app.support import v4l2
from handcue.inference.errors import HandcueError

MODPROBE = ("modprobe", "v4l2loopback", "exclusive_caps=1", f"card_label={v4l2.LABEL}")  # Chrome needs exclusive_caps
MODULES, SOURCES = Path("/lib/modules"), Path("/usr/src")
_NO_DEVICE, _LOAD = "There is no virtual camera device.", f"run: sudo {' '.join(MODPROBE)}"
OPTIONS_FILE = Path("/etc/modprobe.d/zz-handcue.conf")  # it sorts last, and so wins
RELAY_LABEL = "Intel MIPI Camera"  # the built-in camera of laptops with an IPU6, which v4l2-relayd feeds


class NotLoaded(HandcueError):
    """The kernel module is installed, and `MODPROBE` would load it."""


class NoSpareDevice(HandcueError):
    """Every loopback is some program's camera. With `options` in `OPTIONS_FILE`, there is one more after a restart."""

    def __init__(self, labels: list[str]) -> None:
        count = len(labels) + 1
        self.options = (
            f"options v4l2loopback devices={count} exclusive_caps={','.join('1' * count)} "
            f'card_label="{",".join([*labels, v4l2.LABEL])}"'
        )
        super().__init__(
            f"The virtual camera {labels[0]} is taken: it carries another program's picture, perhaps your webcam's. "
            f"To add a device for Handcue, put `{self.options}` into {OPTIONS_FILE}, and restart the computer."
        )


class AccessRefused(HandcueError):
    """The user is not in the device's group."""


def list_loopbacks() -> dict[str, v4l2.Device]:
    """By label, which outlasts a restart; by path where several have one label."""
    devices = [device for device in v4l2.devices() if device.is_loopback]
    labels = Counter(device.name for device in devices)
    return {device.name if labels[device.name] == 1 else str(device.path): device for device in devices}


def _why_no_device() -> HandcueError:
    kernel = platform.release()
    if any((MODULES / kernel).glob("*/**/v4l2loopback.ko*")):
        return NotLoaded(
            f"{_NO_DEVICE} Its kernel module is not loaded. Under Secure Boot, enrol its key. Then {_LOAD}"
        )
    if any(SOURCES.glob("v4l2loopback-*")):
        advice = f"Install linux-headers-{kernel}, or a newer v4l2loopback if its build fails. Then {_LOAD}"
        return HandcueError(f"{_NO_DEVICE} Its module is not built for this kernel. {advice}")
    return HandcueError(f"{_NO_DEVICE} Install v4l2loopback-dkms, then {_LOAD}")


def choose_loopback(wanted: str) -> v4l2.Device:
    """The named one; else the one labelled Handcue; else the first that no other program writes to."""
    loopbacks = list_loopbacks()
    named = [one for one in loopbacks.values() if (wanted or v4l2.LABEL) in (one.name, str(one.path))]
    if not loopbacks:
        raise _why_no_device()
    if wanted and not named:
        raise HandcueError(f"The virtual camera {wanted} is missing. Pick another.")
    for device in named or [one for one in loopbacks.values() if not one.is_fed and one.name != RELAY_LABEL]:
        if not os.access(device.path, os.R_OK | os.W_OK):
            raise AccessRefused(f"Access to {device.path} was refused. {PERMISSION}")
        if device.outputs and not device.is_ours:
            return device
    if taken := named or [one for one in loopbacks.values() if one.is_ours]:
        raise _taken(taken[0].name)
    raise NoSpareDevice([one.name for one in loopbacks.values()])


def _taken(name: str) -> HandcueError:
    return HandcueError(f"The virtual camera {name} is taken. Close the program that writes to it, or pick another.")


class Loopback:
    def __init__(self, wanted: str, size_wh: tuple[int, int]) -> None:
        device = choose_loopback(wanted)
        with ExitStack() as stack:
            self._file = stack.enter_context(device.path.open("r+b", buffering=0))
            self._readers = Readers(device.path, self._file.fileno())
            stack.callback(self._readers.close)
            if (actual_wh := v4l2.start_output(self._file.fileno(), size_wh)) is None:
                raise _taken(device.name)
            self.name, self.size_wh, self._opened = device.name, actual_wh, stack.pop_all()

    def send(self, i420: np.ndarray) -> None:
        self._file.write(i420.data)

    def count_readers(self) -> int:
        return self._readers.are_streaming()

    def close(self) -> None:
        self._opened.close()
