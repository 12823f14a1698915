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
from handcue.app.reactions.shapes import Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import pixels


@dataclass(frozen=True)
class Layer:
    """The part of the picture that has something on it. Its place and size are even numbers of pixels."""

    bgra: np.ndarray  # premultiplied
    x: int
    y: int

    def lay_on_yuv(self, y: np.ndarray, u: np.ndarray, v: np.ndarray, full_range: bool = False) -> None:
        """Blends in place, on BT.601 planes whose colour may be subsampled."""
        height, width = self.bgra.shape[:2]
        own = cv2.cvtColor(self.bgra, cv2.COLOR_BGRA2YUV_I420)  # in limited range
        alpha = _as_image(self.bgra).convertToFormat(QImage.Format.Format_Alpha8)  # a third of OpenCV's time
        clear = np.frombuffer(alpha.bits(), np.uint8).reshape(height, -1)[:, :width]
        np.invert(clear, clear)
        luma = self._under(y, 1, 1)
        if full_range:
            _blend(luma, cv2.convertScaleAbs(own[:height], None, 255 / 219, -16 * 255 / 219), clear)
        else:
            _blend(cv2.subtract(luma, np.array([16.0]), luma), own[:height], clear)
        clear = clear.view("<u2")[::2].astype(np.uint8)  # of the pixels whose colour OpenCV took
        gain = 255 / 224 if full_range else 1
        for plane, chroma in zip((u, v), own[height:].reshape(2, height // 2, width // 2), strict=True):
            part = self._under(plane, round(y.shape[1] / plane.shape[1]), round(len(y) / len(plane)))
            # Grey is 128, not 0: the layer brings only its own share of that offset.
            pair = cv2.addWeighted(chroma, gain, clear, -128 / 255, 128 * (1 - gain), chroma), clear
            _blend(part, *(one if one.shape == part.shape else cv2.resize(one, part.shape[::-1]) for one in pair))

    def _under(self, plane: np.ndarray, across: int, down: int) -> np.ndarray:
        height, width = self.bgra.shape[:2]
        return plane[self.y // down : (self.y + height) // down, self.x // across : (self.x + width) // across]


def _blend(plane: np.ndarray, premultiplied: np.ndarray, clear: np.ndarray) -> None:
    cv2.add(cv2.multiply(plane, clear, plane, 1 / 255), premultiplied, plane)


def _as_image(bgra: np.ndarray) -> QImage:
    return QImage(bgra.data, bgra.shape[1], bgra.shape[0], QImage.Format.Format_ARGB32_Premultiplied)


def _bounds(shapes: list[Shape], size_wh: tuple[int, int]) -> tuple[int, ...]:
    """Left, top, right and bottom, in even pixels."""
    limits, local = np.array(size_wh) // 2, [shape for shape in shapes if isinstance(shape, Sprite | Strokes)]
    if len(local) < len(shapes):
        return 0, 0, *(2 * limits).tolist()
    edges = np.array([shape.bounds for shape in local]) * size_wh[1] / 2
    low, high = (edges[:, :2].min(0) - 1).clip(0, limits), (edges[:, 2:].max(0) + 1).clip(0, limits)
    return *(2 * math.floor(edge) for edge in low), *(2 * math.ceil(edge) for edge in high)


def render_layer(overlay: Overlay, size_wh: tuple[int, int], seconds: float) -> Layer | None:
    """None when there is nothing to draw."""
    width, height = size_wh
    if not overlay.is_visible(seconds) or not (shapes := shapes_at(overlay, width / height, seconds)):
        return None
    x0, y0, x1, y1 = _bounds(shapes, size_wh)
    if x1 <= x0 or y1 <= y0:
        return None
    if isinstance(first := shapes[0], Wash) and first.opacity == 1:  # copying it saves clearing and blending
        bgra, shapes = pixels(first.image(width, height))[:y1, :x1].copy(), shapes[1:]
    else:
        bgra = np.zeros((y1 - y0, x1 - x0, 4), np.uint8)
    image = _as_image(bgra)
    with QPainter(image) as painter:
        paint_shapes(painter, QRectF(-x0, -y0, width, height), shapes)
    return Layer(bgra, x0, y0)
