"""The camera that meeting apps pick: a loopback device on Linux, and OBS's on Windows and macOS."""

import sys
from typing import Protocol

import numpy as np

from handcue.app.outputs.loopback import Loopback, list_loopbacks
from handcue.app.outputs.obs_camera import ObsCamera


class VirtualCamera(Protocol):
    """It keeps its size, since a change would drop it from the meeting."""

    name: str
    size_wh: tuple[int, int]

    def send(self, i420: np.ndarray) -> None: ...

    def count_readers(self) -> int | None:
        """0 unless a program streams from it. None where the system cannot tell."""

    def close(self) -> None: ...


def list_devices() -> list[str]:
    """The values of `Settings.output_device`. Only Linux has a choice."""
    return list(list_loopbacks())


def open_virtual_camera(device: str, size_wh: tuple[int, int]) -> VirtualCamera:
    """With no device named, the best. Raises HandcueError with what is missing."""
    return (Loopback if sys.platform == "linux" else ObsCamera)(device, size_wh)
