"""The camera that meeting apps pick, through pyvirtualcam."""

import sys

import cv2
import numpy as np

from handcue.app.sources.camera import RATE
from handcue.app.support.extras import install_hint
from handcue.inference import HandcueError
from handcue.inference.geometry import Image, fitted

_GET_A_DEVICE = (
    "Install v4l2loopback-dkms, then run: sudo modprobe v4l2loopback exclusive_caps=1 card_label=Handcue"
    if sys.platform == "linux"
    else "Install OBS Studio, start its virtual camera once, then stop it and close OBS."
)


class VirtualCamera:
    """It keeps its size, since a change would drop it from the meeting."""

    def __init__(self, size_wh: tuple[int, int]) -> None:
        try:
            import pyvirtualcam
        except ImportError as error:
            raise HandcueError(f"The virtual camera needs an extra: {install_hint('camera')}.") from error
        self._width, self._height = (max(side - side % 2, 2) for side in size_wh)  # its formats halve the colour
        try:
            self._camera = pyvirtualcam.Camera(self._width, self._height, RATE, fmt=pyvirtualcam.PixelFormat.BGR)
        except RuntimeError as error:
            raise HandcueError(f"No virtual camera device is free. {_GET_A_DEVICE}") from error
        self.device: str = self._camera.device

    def canvas(self, frame_bgr: Image | None) -> Image:
        """A copy of the frame to draw on, at the device's size. Black without a frame."""
        if frame_bgr is not None and frame_bgr.shape[:2] == (self._height, self._width):
            return frame_bgr.copy()
        canvas = np.zeros((self._height, self._width, 3), np.uint8)
        if frame_bgr is not None:
            width, height = fitted(frame_bgr.shape[1::-1], (self._width, self._height))
            top, left = (self._height - height) // 2, (self._width - width) // 2
            canvas[top : top + height, left : left + width] = cv2.resize(frame_bgr, (width, height))
        return canvas

    def send(self, canvas_bgr: Image) -> None:
        try:
            self._camera.send(canvas_bgr)
        except RuntimeError as error:
            raise HandcueError(f"The virtual camera failed: {error}") from error

    def close(self) -> None:
        self._camera.close()
