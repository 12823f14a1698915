"""Webcams: listing them, reading one, and saying why one fails."""

import os
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
SIZE_WH, RATE = (1280, 720), 30
SILENT_SECONDS = 3
DEVICES = Path("/dev")
_NO_DEVICE = 99  # so that no camera lights up that the user did not choose
_VIRTUAL = ("obs virtual camera", "obs-camera", "dummy video device", "handcue")  # would feed us our own picture
_NO_CAMERA = "No camera was found. Plug one in, or try the demo (handcue --demo)."
_PERMISSION = {
    "win32": "Allow desktop apps in Settings > Privacy & security > Camera.",
    "darwin": "Allow your terminal in System Settings > Privacy & Security > Camera.",
}.get(sys.platform, "Add yourself to the group 'video', and log in again.")


def list_cameras() -> list["Camera"]:
    found = sorted(enumerate_cameras(BACKEND), key=lambda info: info.index)
    return [Camera(info.index, info.name) for info in found if not info.name.lower().startswith(_VIRTUAL)]


def ask_permission() -> None:
    """macOS asks the user only when the main thread opens a camera. OpenCV asks before it looks for the device."""
    if sys.platform == "darwin":
        cv2.VideoCapture(_NO_DEVICE, BACKEND).release()


def _why_closed(index: int, name: str) -> str:
    if sys.platform == "linux":
        device = DEVICES / f"video{index}"
        if not device.exists():
            return f"{name} is missing. Plug it in, or pick another."
        if not os.access(device, os.R_OK | os.W_OK):
            return f"Access to {name} was refused. {_PERMISSION}"
        return f"{name} is busy. Close the app that uses it, or give that app Handcue's virtual camera."
    if all(camera.index != index for camera in list_cameras()):
        return f"{name} is missing. Plug it in, or pick another."
    return f"{name} is busy, or access was refused. Close the app that uses it. {_PERMISSION}"


@dataclass(frozen=True)
class Camera:
    """A device by its name, as numbers change when it is plugged in again; else by number; else the first."""

    index: int | None = None
    device: str = ""
    can_freeze = True

    @property
    def name(self) -> str:
        return self.device or ("The camera" if self.index is None else f"Camera {self.index}")

    def _number(self) -> int:
        if self.index is not None and not self.device:
            return self.index
        numbers = [camera.index or 0 for camera in list_cameras() if self.device in ("", camera.device)]
        if not numbers:
            raise HandcueError(f"{self.device} is missing. Pick another." if self.device else _NO_CAMERA)
        return self.index if self.index is not None and self.index in numbers else numbers[0]

    def frames(self, stop: Event) -> Generator[Image, None, None]:
        number = self._number()
        capture = cv2.VideoCapture(number, BACKEND)
        try:
            if not capture.isOpened():
                raise HandcueError(_why_closed(number, self.name))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE_WH[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE_WH[1])
            capture.set(cv2.CAP_PROP_FPS, RATE)
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # USB 2 is too slow for raw 720p
            heard, worked = time.monotonic(), False
            while not stop.is_set():
                arrived, frame = capture.read()
                if arrived:
                    heard, worked = time.monotonic(), True
                    yield frame if frame.ndim == 3 else cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)  # DirectShow, infrared
                elif time.monotonic() - heard > SILENT_SECONDS:
                    unplugged = f"{self.name} stopped sending. It may be unplugged."
                    raise HandcueError(unplugged if worked else _why_closed(number, self.name))
                else:
                    stop.wait(0.05)
        finally:
            capture.release()
