"""An overlay as a picture with alpha, to lay on a frame that stays in YUV. Any thread."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from handcue.app.reactions.layout import shapes_at
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.renderer import paint_shapes


@dataclass(frozen=True)
class Layer:
    """The part of the picture that has something on it. Its place and size are even numbers of pixels."""

    bgra: np.ndarray  # premultiplied
    x: int
    y: int

    def lay_on_yuv(self, y: np.ndarray, u: np.ndarray, v: np.ndarray, full_range: bool = False) -> None:
        """Blends in place, on BT.601 planes whose colour may be subsampled."""
        height, width = self.bgra.shape[:2]
        planes = cv2.cvtColor(self.bgra, cv2.COLOR_BGRA2YUV_I420)
        clear = cv2.bitwise_not(cv2.extractChannel(self.bgra, 3))
        half_clear = cv2.resize(clear, (width // 2, height // 2), interpolation=cv2.INTER_NEAREST)
        own_u, own_v = planes[height:].reshape(2, height // 2, width // 2)
        for plane, own, through, zero, gain in (
            (y, planes[:height], clear, 16, 255 / 219), (u, own_u, half_clear, 128, 255 / 224),
            (v, own_v, half_clear, 128, 255 / 224),
        ):  # fmt: skip
            down, across = round(y.shape[0] / plane.shape[0]), round(y.shape[1] / plane.shape[1])
            part = plane[self.y // down : (self.y + height) // down, self.x // across : (self.x + width) // across]
            if own.shape != part.shape:
                own, through = (
                    cv2.resize(one, part.shape[::-1], interpolation=cv2.INTER_NEAREST) for one in (own, through)
                )
            black = 0 if full_range and zero == 16 else zero
            gain = gain if full_range else 1
            kept = (part.astype(np.float32) - black) * through / 255
            part[:] = (kept + (own.astype(np.float32) - zero) * gain + black + 0.5).clip(0, 255)


def render_layer(overlay: Overlay, size_wh: tuple[int, int], seconds: float) -> Layer | None:
    """None when there is nothing to draw."""
    width, height = size_wh
    if not overlay.is_visible(seconds) or not (shapes := shapes_at(overlay, width / height, seconds)):
        return None
    limits = np.array(size_wh) // 2
    edges = np.array([shape.bounds for shape in shapes]) * height / 2
    x0, y0 = (2 * math.floor(edge) for edge in edges[:, :2].min(0).clip(0, limits))
    x1, y1 = (2 * math.ceil(edge) for edge in edges[:, 2:].max(0).clip(0, limits))
    if x1 <= x0 or y1 <= y0:
        return None
    bgra = np.zeros((y1 - y0, x1 - x0, 4), np.uint8)
    image = QImage(bgra.data, x1 - x0, y1 - y0, QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        paint_shapes(painter, QRectF(-x0, -y0, width, height), shapes)
    return Layer(bgra, x0, y0)
