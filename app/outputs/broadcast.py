"""Keeps the virtual camera open, and sends it the picture with the reactions laid on it. One thread."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

import numpy as np

from handcue.app.outputs.virtual_camera import VirtualCamera, open_virtual_camera
from handcue.app.reactions.layer import Layer
from handcue.app.sources.frame import Frame, Planes, i420_planes
from handcue.app.support.errors import explain
from handcue.inference.geometry import fitted

RETRY_SECONDS = 3.0
# How long a reader must have come or gone. Browsers try a camera briefly, and reopen it to change its size.
READ_AFTER_SECONDS, UNREAD_AFTER_SECONDS = 0.2, 2.0


class OutputStatus(NamedTuple):
    device: str = ""  # its name, while it is open
    fault: str = ""
    is_read: bool | None = None  # None where the system cannot tell


def _even(size_wh: tuple[int, int]) -> tuple[int, int]:
    """I420 has colour at half the size."""
    return max(size_wh[0] // 2 * 2, 2), max(size_wh[1] // 2 * 2, 2)


class Canvas:
    """One I420 picture, which is used again for every frame."""

    def __init__(self, size_wh: tuple[int, int]) -> None:
        self._size_wh = size_wh
        self.i420 = np.empty((size_wh[1] * 3 // 2, size_wh[0]), np.uint8)
        self._planes = i420_planes(self.i420)

    def show(self, frame: Frame | None) -> Planes:
        """Centres the frame on black. Returns the part that it covers, or all without a frame."""
        planes = self._planes
        width, height = _even(fitted(frame.size_wh(), self._size_wh)) if frame else self._size_wh
        if frame and (width, height) == self._size_wh:
            frame.write_i420(self.i420)
            return planes
        for plane, black in zip(planes, (16, 128, 128), strict=True):
            plane.fill(black)
        if frame:
            frame.write_i420(inner := np.empty((height * 3 // 2, width), np.uint8))
            left, top = (self._size_wh[0] - width) // 4, (self._size_wh[1] - height) // 4  # in the colour planes
            y, u, v = (
                plane[top * step :, left * step :][: height * step // 2, : width * step // 2]
                for plane, step in zip(planes, (2, 1, 1), strict=True)
            )
            planes = y, u, v
            for plane, own in zip(planes, i420_planes(inner), strict=True):
                plane[:] = own
        return planes


class Broadcast:
    def __init__(self, report: Callable[[OutputStatus], object]) -> None:
        self._report, self._status = report, OutputStatus()
        self._camera: VirtualCamera | None = None
        self._canvas = Canvas((2, 2))
        self._wanted = ""
        self._is_black = False  # what was last sent
        self._opened_for: tuple[int, int] | None = None
        self._next_try = 0.0
        self._differs_since: float | None = None  # since when `is_read` has been out of date

    @property
    def is_open(self) -> bool:
        return self._camera is not None

    def send(
        self,
        device: str,
        frame: Frame | None,
        expected_wh: Callable[[], tuple[int, int]],
        layer_for: Callable[[tuple[int, int]], Layer | None],
    ) -> None:
        """Without a frame, black goes out; only once while nobody reads it.

        A fault is reported, and the device is tried again later.
        """
        frame_wh = frame.size_wh() if frame else None
        has_new_size = frame_wh not in (None, self._opened_for)
        if device != self._wanted or (has_new_size and self._is_unread()):
            self._release()
            self._wanted = device
        if time.monotonic() < self._next_try:
            return
        try:
            if self._camera is None:
                self._opened_for = frame_wh or expected_wh()
                self._camera = open_virtual_camera(device, _even(self._opened_for))
                self._canvas = Canvas(self._camera.size_wh)
                self._is_black = False
            readers = self._camera.count_readers()
            if frame or readers != 0 or not self._is_black:
                planes = self._canvas.show(frame)
                if layer := layer_for(planes[0].shape[::-1]):
                    layer.lay_on_yuv(*planes)
                self._camera.send(self._canvas.i420)
                self._is_black = not frame and not layer
            self._set_status(OutputStatus(self._camera.name, is_read=self._is_read(readers)))
        except Exception as error:
            self._is_black |= isinstance(error, OSError)  # the device takes no more
            self._release()
            self._next_try = time.monotonic() + RETRY_SECONDS
            self._set_status(OutputStatus(fault=explain(error)))

    def close(self) -> None:
        self._release()
        self._set_status(OutputStatus())

    def _is_unread(self) -> bool:
        return self._camera is not None and not self._status.is_read and self._camera.count_readers() == 0

    def _is_read(self, readers: int | None) -> bool | None:
        was_read, now = self._status.is_read, time.monotonic()
        if readers is None:
            return None
        wait = UNREAD_AFTER_SECONDS if was_read else READ_AFTER_SECONDS
        if was_read is None or was_read == bool(readers):
            self._differs_since = None
            return bool(readers)
        self._differs_since = self._differs_since or now
        if now - self._differs_since < wait:
            return was_read
        self._differs_since = None
        return not was_read

    def _release(self) -> None:
        camera, self._camera, self._next_try = self._camera, None, 0
        if camera:
            with closing(camera), suppress(OSError):
                if not self._is_black:  # or a meeting would go on showing the last picture
                    self._canvas.show(None)
                    camera.send(self._canvas.i420)

    def _set_status(self, status: OutputStatus) -> None:
        if status != self._status:
            self._status = status
            self._report(status)
