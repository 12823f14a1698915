"""One picture of a source. It stays as it arrived, often a JPEG, until someone asks for its pixels."""

import threading
import time
from functools import lru_cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image, fitted
from handcue.inference.io.videos import PIXEL_LIMIT

MAX_SIDE = 1920  # larger pictures are shrunk

Planes = tuple[np.ndarray, ...]  # Y, U and V

_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_JPEG_TO_VIDEO_RANGE = ((219 / 255, 16), *[(224 / 255, 128 - 128 * 224 / 255)] * 2)  # gain and offset, by plane


class DamagedFrame(HandcueError):
    """Webcams send one now and then. Skip it."""


class Orientation(NamedTuple):
    rotation: int = 0  # clockwise
    flip: bool = False  # left to right, after the rotation


UPRIGHT = Orientation()


# FFmpeg's contexts are slow to set up and not thread-safe, so each thread keeps its own.
@lru_cache(8)
def _jpeg_decoder(thread: int) -> av.VideoCodecContext:
    decoder = av.CodecContext.create("mjpeg", "r")
    decoder.thread_count, decoder.options = 1, dict(PIXEL_LIMIT)
    return decoder  # type: ignore[return-value]


@lru_cache(16)
def _reformatter(thread: int, format: str, size_wh: tuple[int, int]) -> VideoReformatter:
    return VideoReformatter()


def _converted(picture: av.VideoFrame, format: str, size_wh: tuple[int, int]) -> av.VideoFrame:
    """YUV comes out as BT.601 in the video range, which is what meeting apps expect."""
    is_yuv = format.startswith("yuv")
    return _reformatter(threading.get_ident(), format, size_wh).reformat(
        picture,
        *size_wh,
        format,
        dst_colorspace=Colorspace.ITU601 if is_yuv else None,
        dst_color_range=ColorRange.MPEG if is_yuv else None,
        interpolation=Interpolation.FAST_BILINEAR,
        threads=1,
    )


def _planes(picture: av.VideoFrame) -> Planes:
    return tuple(
        np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))
        for plane in picture.planes
    )


def _turned(picture: av.VideoFrame, orientation: Orientation) -> av.VideoFrame:
    size_wh = picture.width, picture.height
    turned = av.VideoFrame(*(size_wh[::-1] if orientation.rotation % 180 else size_wh), "yuv420p")
    for plane, target in zip(_planes(_converted(picture, "yuv420p", size_wh)), _planes(turned), strict=True):
        if orientation.rotation:
            plane = cv2.rotate(plane, _ROTATIONS[orientation.rotation])
        target[:] = cv2.flip(plane, 1) if orientation.flip else plane
    return turned


class Frame:
    """Whatever needs its pixels may raise DamagedFrame."""

    def __init__(self, data: av.Packet | np.ndarray, orientation: Orientation = UPRIGHT, position: float = 0) -> None:
        """`data` is a JPEG, or an array of grey, YUYV or BGR."""
        self.seconds = time.monotonic()  # of its arrival
        self.position_seconds = position  # in a file
        self.is_damaged: bool | None = None  # known once it is decoded
        self._data, self._orientation = data, orientation
        self._decoded: av.VideoFrame | None = None
        self._bgr: Image | None = None

    def fingerprint(self) -> bytes:
        """The same for a picture that repeats exactly. Nothing is decoded."""
        return bytes(self._data) if isinstance(self._data, av.Packet) else self._data[::7].tobytes()

    def size_wh(self) -> tuple[int, int]:
        picture = self._picture()
        size_wh = picture.width, picture.height
        return fitted(size_wh, (MAX_SIDE, MAX_SIDE)) if max(size_wh) > MAX_SIDE else size_wh

    def bgr(self) -> Image:
        if self._bgr is None:
            self._bgr = np.ascontiguousarray(_converted(self._picture(), "bgr24", self.size_wh()).to_ndarray())
        return self._bgr

    def bgra(self, size_wh: tuple[int, int]) -> np.ndarray:
        return _converted(self._picture(), "bgra", size_wh).to_ndarray()

    def write_i420(self, targets: Planes) -> None:
        """Fills three planes, at their size."""
        picture, (height, width) = self._picture(), targets[0].shape
        if picture.format.name in ("yuvj420p", "yuvj422p") and (picture.width, picture.height) == (width, height):
            # What webcams send. This takes a third of the time of FFmpeg's general conversion.
            for plane, target, (gain, offset) in zip(_planes(picture), targets, _JPEG_TO_VIDEO_RANGE, strict=True):
                cv2.convertScaleAbs(plane[:: len(plane) // len(target)], target, gain, offset)
        else:
            for plane, target in zip(_planes(_converted(picture, "yuv420p", (width, height))), targets, strict=True):
                target[:] = plane

    def _picture(self) -> av.VideoFrame:
        if self._decoded is None:
            picture, self.is_damaged = self._decode(), False
            self._decoded = picture if self._orientation == UPRIGHT else _turned(picture, self._orientation)
        return self._decoded

    def _decode(self) -> av.VideoFrame:
        if isinstance(data := self._data, np.ndarray):
            if data.shape[2:] == (3,):
                return av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(data), "bgr24")  # with no copy
            return av.VideoFrame.from_ndarray(data, "gray" if data.ndim == 2 else "yuyv422")
        try:
            return _jpeg_decoder(threading.get_ident()).decode(data)[0]
        except (av.FFmpegError, IndexError) as error:
            self.is_damaged = True
            raise DamagedFrame("a frame could not be decoded") from error
