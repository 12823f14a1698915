"""Boxes, and the crops that the networks see. Training cuts its samples with these same functions."""

from typing import NamedTuple

import cv2
import numpy as np

Image = np.ndarray  # uint8, height x width x BGR

GREY = 114  # fills what lies outside the picture or the box
TRACKER_CONTEXT, VERIFIER_CONTEXT = 1.5, 2.0  # the side of what each network sees, in hand sizes


class Box(NamedTuple):
    """Left, top, right and bottom, in pixels."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def side(self) -> float:
        return max(self.x1 - self.x0, self.y1 - self.y0)

    @property
    def area(self) -> float:
        return max(self.x1 - self.x0, 0) * max(self.y1 - self.y0, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def square(self, times: float = 1) -> "Box":
        """The square on whole pixels with the same centre, and `times` the longer side."""
        side = max(round(self.side * times), 2)
        x, y = self.centre
        left, top = round(x - side / 2), round(y - side / 2)
        return Box(left, top, left + side, top + side)

    def intersection(self, other: "Box") -> "Box":
        return Box(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies in the other."""
        return self.intersection(other).area / max(min(self.area, other.area), 1e-9)


def fitted(size_wh: tuple[int, int], room_wh: tuple[int, int]) -> tuple[int, int]:
    """The largest size of the same shape that fits the room."""
    scale = min(room_wh[0] / size_wh[0], room_wh[1] / size_wh[1])
    return max(round(size_wh[0] * scale), 1), max(round(size_wh[1] * scale), 1)


def shrink(image: Image, size_wh: tuple[int, int]) -> Image:
    """Resize, averaging four source pixels into one: the cost does not grow with the source."""
    width, height = size_wh
    if image.shape[1] > 2.5 * width:
        image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST_EXACT)
    return cv2.resize(image, size_wh, interpolation=cv2.INTER_LINEAR)


def to_height(frame_bgr: Image, height: int) -> Image:
    return shrink(frame_bgr, (max(round(frame_bgr.shape[1] * height / frame_bgr.shape[0]), 32), height))


def cut(frame_bgr: Image, window: Box, size: int, keep: Box | None = None) -> Image:
    """A square window of the frame at `size` pixels. Grey outside the frame, and outside `keep`."""
    seen = window.intersection(Box(0, 0, frame_bgr.shape[1], frame_bgr.shape[0]))
    x0, y0, x1, y1 = (round(edge) for edge in (seen.intersection(keep) if keep else seen))
    scale = size / window.side
    left, right = round((x0 - window.x0) * scale), round((x1 - window.x0) * scale)
    top, bottom = round((y0 - window.y0) * scale), round((y1 - window.y0) * scale)
    if right <= left or bottom <= top:
        return np.full((size, size, 3), GREY, np.uint8)
    crop = cv2.resize(frame_bgr[y0:y1, x0:x1], (right - left, bottom - top))
    if crop.shape[:2] == (size, size):
        return crop
    return cv2.copyMakeBorder(crop, top, size - bottom, left, size - right, cv2.BORDER_CONSTANT, value=(GREY,) * 3)


def letterbox(frame_bgr: Image, box: Box, size: int) -> Image:
    """The box alone, centred on grey: what the 3D-CNN sees of one frame."""
    return cut(frame_bgr, box.square(), size, keep=box)


def motion(boxes: list[Box]) -> np.ndarray:
    """Each box's offset from the last one, in hand sizes, and its change of size: 3 x frames."""
    (x, y), side = boxes[-1].centre, max(boxes[-1].side, 1)
    rows = [((box.centre[0] - x) / side, (box.centre[1] - y) / side, box.side / side - 1) for box in boxes]
    return np.array(rows, np.float32).T.clip(-1, 1)
