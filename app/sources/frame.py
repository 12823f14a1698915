"""One picture of a source. It stays as it arrived, often a JPEG, until someone asks for its pixels."""

import time
from typing import NamedTuple

import cv2
import numpy as np

from handcue.app.sources.jpeg import DamagedFrame, decode_frame
from handcue.inference.geometry import Image, fitted, shrink

MAX_SIDE = 1920  # larger pictures are shrunk

Picture = bytes | np.ndarray  # a JPEG, or an array of grey, YUYV or BGR
Planes = tuple[np.ndarray, np.ndarray, np.ndarray]  # Y, U and V

_TO_BGR = {(): cv2.COLOR_GRAY2BGR, (2,): cv2.COLOR_YUV2BGR_YUYV}  # by an array's channels
_TO_I420 = {3: cv2.COLOR_BGR2YUV_I420, 4: cv2.COLOR_BGRA2YUV_I420}
_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Orientation(NamedTuple):
    rotation: int = 0  # clockwise
    flip: bool = False  # left to right, after the rotation


UPRIGHT = Orientation()


def i420_planes(i420: np.ndarray) -> Planes:
    """Views of a picture in OpenCV's layout: the rows of Y, and below them U and V at half the size."""
    height, width = len(i420) * 2 // 3, i420.shape[1]
    u, v = i420[height:].reshape(2, height // 2, width // 2)
    return i420[:height], u, v


class Frame:
    """Whatever needs its pixels may raise DamagedFrame."""

    def __init__(self, picture: Picture, orientation: Orientation = UPRIGHT, position: float = 0) -> None:
        self.seconds = time.monotonic()  # of its arrival
        self.position_seconds = position  # in a file
        self.is_damaged: bool | None = None  # known once it is decoded
        self._picture, self._orientation = picture, orientation
        self.is_for_window = False  # which takes BGRA, and a JPEG gives that as soon as BGR
        self.staged: Frame | None = None  # with its blur and the effects behind people, if it has any
        self._upright: Image | None = None

    def fingerprint(self) -> bytes:
        """The same for a picture that repeats exactly. Nothing is decoded."""
        return self._picture if isinstance(self._picture, bytes) else self._picture[::7].tobytes()

    def size_wh(self) -> tuple[int, int]:
        height, width = (self._pixels() if (yuyv := self._plain_yuyv()) is None else yuyv).shape[:2]
        return width, height

    def bgr(self) -> Image:
        pixels = self._pixels()
        return pixels if pixels.shape[2] == 3 else cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)

    def bgra(self) -> Image:
        pixels = self._pixels()
        return pixels if pixels.shape[2] == 4 else cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)

    def write_i420(self, i420: np.ndarray) -> None:
        """Fills an I420 picture, at its size."""
        shape = len(i420) * 2 // 3, i420.shape[1]
        if (yuyv := self._plain_yuyv()) is not None and yuyv.shape[:2] == shape:
            y, u, v = i420_planes(i420)
            cv2.extractChannel(yuyv, 0, y)
            for plane, channel in ((u, 1), (v, 3)):
                cv2.extractChannel(yuyv[::2].reshape(*plane.shape, 4), channel, plane)
        else:
            pixels = self._pixels()
            fitting = pixels if pixels.shape[:2] == shape else shrink(pixels, shape[::-1])
            cv2.cvtColor(fitting, _TO_I420[pixels.shape[2]], i420)

    def _plain_yuyv(self) -> np.ndarray | None:
        """The picture, if it can go to the virtual camera without leaving YUV."""
        picture = self._picture
        if isinstance(picture, bytes) or picture.shape[2:] != (2,) or max(picture.shape) > MAX_SIDE:
            return None
        return picture if self._orientation == UPRIGHT else None

    def _pixels(self) -> Image:
        """Upright, in BGR or BGRA."""
        if self._upright is None:
            try:
                self._upright, self.is_damaged = self._made_upright(), False
            except DamagedFrame:
                self.is_damaged = True
                raise
        return self._upright

    def _made_upright(self) -> Image:
        pixels = self._picture
        if isinstance(pixels, bytes):
            pixels = decode_frame(pixels, "bgra" if self.is_for_window else "bgr", MAX_SIDE)
        if pixels.shape[2:] in _TO_BGR:
            pixels = cv2.cvtColor(pixels, _TO_BGR[pixels.shape[2:]])
        if max(pixels.shape) > MAX_SIDE:
            pixels = shrink(pixels, fitted(pixels.shape[1::-1], (MAX_SIDE, MAX_SIDE)))
        if self._orientation.rotation:
            pixels = cv2.rotate(pixels, _ROTATIONS[self._orientation.rotation])
        return cv2.flip(pixels, 1) if self._orientation.flip else pixels
