"""Webcams: listing them, reading one, and saying why one fails."""

import os
import re
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from threading import Event
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras
from cv2_enumerate_cameras.camera_info import CameraInfo

from handcue.app.settings import Settings
from handcue.app.sources.frame import UPRIGHT, Frame, Orientation
from handcue.app.support import v4l2
from handcue.inference.errors import HandcueError

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
SIZES_WH = {360: (640, 360), 480: (640, 480), 720: (1280, 720), 1080: (1920, 1080)}  # by `Settings.resolution`
RATE = 30
SILENT_SECONDS = 3
NO_CAMERA = "No camera was found. Plug one in, or try the demo."
PERMISSION = {
    "win32": "Allow desktop apps in Settings > Privacy & security > Camera.",
    "darwin": "Allow Handcue, or your terminal, in System Settings > Privacy & Security > Camera.",
}.get(sys.platform, "Add yourself to the group 'video', and log in again.")

_MJPG, _YUYV = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUYV")
_NO_DEVICE = 99  # so that no camera lights up that the user did not choose
_OUR_OUTPUT = ("obs virtual camera", "obs-camera", "unity video capture")  # on Windows and macOS
_INFRARED = re.compile(r"\b(IR|infrared|depth)\b", re.IGNORECASE)


class Setup(NamedTuple):
    size_wh: tuple[int, int] = SIZES_WH[720]
    orientation: Orientation = UPRIGHT


class _Unavailable(HandcueError):
    """The camera could not be opened."""


@dataclass(frozen=True)
class Camera:
    """A device by its name, as numbers change when it is plugged in again; else by number; else the best."""

    index: int | None = None
    device: str = ""
    is_infrared: bool = field(default=False, compare=False)
    setup: Setup = field(default=Setup(), compare=False)
    can_freeze = True

    @property
    def name(self) -> str:
        return self.device or ("The camera" if self.index is None else f"Camera {self.index}")

    def set_up(self, settings: Settings) -> "Camera":
        """With the user's resolution, rotation and flip."""
        return replace(self, setup=Setup(SIZES_WH[settings.resolution], Orientation(settings.rotation, settings.flip)))

    def expected_wh(self) -> tuple[int, int]:
        size_wh, best = self.setup.size_wh, [camera.index for camera in self._candidates()[:1]]
        for device in v4l2.devices():
            if device.index in best:
                size_wh = v4l2.nearest_size(device, size_wh)
        return size_wh[::-1] if self.setup.orientation.rotation % 180 else size_wh

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        """From the first device that gives any."""
        if not (candidates := self._candidates()):
            raise HandcueError(f"{self.device} is missing. Plug it in, or pick another." if self.device else NO_CAMERA)
        faults: list[HandcueError] = []
        for camera in candidates:
            if camera.is_infrared and any(isinstance(fault, _Unavailable) for fault in faults):
                break  # the user should learn that the colour camera is busy
            try:
                worked = yield from replace(camera, setup=self.setup)._read(stop)
            except _Unavailable as fault:
                faults.append(fault)
                continue
            if stop.is_set():
                return
            if worked:
                raise HandcueError(f"{camera.name} stopped sending. It may be unplugged.")
            faults.append(HandcueError(camera._why_silent()))
        raise faults[0]

    def _candidates(self) -> list["Camera"]:
        if self.index is not None and not self.device:
            return [self]
        cameras = [camera for camera in list_cameras() if self.device in ("", camera.device)]
        return sorted(cameras, key=lambda camera: camera.index != self.index)  # two may have one name

    def _open(self) -> cv2.VideoCapture:
        if any(device.index == self.index and device.is_ours for device in v4l2.devices()):
            raise _Unavailable(f"{self.name} is Handcue's own virtual camera. Pick another.")
        width, height = self.setup.size_wh
        # MJPEG, since USB 2 is too slow for raw 720p.
        wanted = [(cv2.CAP_PROP_FOURCC, _MJPG), (cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
        if BACKEND == cv2.CAP_DSHOW:  # it rebuilds its graph at each `set`
            return cv2.VideoCapture(self.index or 0, BACKEND, [number for pair in wanted for number in pair])
        capture = cv2.VideoCapture(self.index or 0, BACKEND)
        for name, value in (*wanted, (cv2.CAP_PROP_FPS, RATE)):
            capture.set(name, value)
        return capture

    def _read(self, stop: Event) -> Generator[Frame, None, bool]:
        """Until it is stopped or falls silent. Returns whether any frame came."""
        capture, worked = self._open(), False
        try:
            if not capture.isOpened():
                raise _Unavailable(self._why_silent())
            fourcc, heard = capture.get(cv2.CAP_PROP_FOURCC), time.monotonic()
            is_raw = BACKEND == cv2.CAP_V4L2 and fourcc in (_MJPG, _YUYV) and capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
            while not stop.is_set() and time.monotonic() - heard < SILENT_SECONDS:
                arrived, data = capture.read()
                if arrived:
                    worked = True
                    yield Frame(data.tobytes() if is_raw and fourcc == _MJPG else data, self.setup.orientation)
                    heard = time.monotonic()
                else:
                    stop.wait(0.05)
            return worked
        finally:
            capture.release()

    def _why_silent(self) -> str:
        missing = f"{self.name} is missing. Plug it in, or pick another."
        if sys.platform != "linux":
            if all(camera.index != self.index for camera in list_cameras()):
                return missing
            return f"{self.name} is busy, or access was refused. Close the app that uses it. {PERMISSION}"
        if not (path := v4l2.path_of(self.index or 0)).exists():
            return missing
        if not os.access(path, os.R_OK | os.W_OK):
            return f"Access to {self.name} was refused. {PERMISSION}"
        if any(device.index == self.index and not _gives_pictures(device) for device in v4l2.devices()):
            return f"{self.name} gives no pictures. Pick another."
        return f"{self.name} is busy. Close the app that uses it, or give that app Handcue's virtual camera."


def _gives_pictures(device: v4l2.Device) -> bool:
    return device.captures and (device.is_fed or not device.is_loopback)


def _is_phone(info: CameraInfo) -> bool:
    """macOS lists an iPhone nearby as a camera, under whatever name its owner gave it."""
    if sys.platform != "darwin":
        return False
    from AVFoundation import AVCaptureDevice

    device = AVCaptureDevice.deviceWithUniqueID_(info.path)
    return bool(device and device.isContinuityCamera())


def list_cameras() -> list[Camera]:
    """The best first: colour cameras, then phones and others' virtual ones, then infrared. Never our own output."""
    if sys.platform == "linux":
        devices = [one for one in v4l2.devices() if _gives_pictures(one) and not one.is_ours and one.name != v4l2.LABEL]
        found = [(one.index, one.name, one.is_grey) for one in sorted(devices, key=lambda one: one.is_loopback)]
    else:
        infos = (info for info in enumerate_cameras(BACKEND) if not info.name.lower().startswith(_OUR_OUTPUT))
        found = [(one.index, one.name, False) for one in sorted(infos, key=lambda one: (_is_phone(one), one.index))]
    cameras = [Camera(index, name, is_grey or bool(_INFRARED.search(name))) for index, name, is_grey in found]
    return sorted(cameras, key=lambda camera: camera.is_infrared)


def has_obs_camera() -> bool:
    """On Windows and macOS."""
    return any(info.name.lower().startswith(_OUR_OUTPUT) for info in enumerate_cameras(BACKEND))


def ask_permission() -> None:
    """macOS asks the user only when the main thread opens a camera. OpenCV asks before it looks for the device."""
    if sys.platform == "darwin":
        cv2.VideoCapture(_NO_DEVICE, BACKEND).release()
