"""An overlay as a picture with alpha, to lay on a frame that stays in YUV. Any thread.

Qt blends each channel alike, so shapes whose colours are given as Y, U and V in place of blue, green and red paint
straight into YUV. That spares converting every pixel of every frame.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from handcue.app.reactions.layout import shapes_at
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.renderer import paint_shapes
from handcue.app.reactions.shapes import Beam, Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import Texture, pixels

# BT.601 in limited range, from premultiplied blue, green, red and alpha.
_TO_YUVA = np.array([(25, 128.5, 65.5, 16), (112, -74.2, -37.8, 128), (-18.2, -93.8, 112, 128), (0, 0, 0, 255)]) / 255


@dataclass(frozen=True)
class Layer:
    """The part of the picture that has something on it. Its place and size are even numbers of pixels."""

    yuva: np.ndarray  # premultiplied
    x: int
    y: int

    def lay_on_yuv(self, y: np.ndarray, u: np.ndarray, v: np.ndarray) -> None:
        """Blends in place, on the planes of an I420 frame."""
        height, width = self.yuva.shape[:2]
        alpha = _as_image(self.yuva).convertToFormat(QImage.Format.Format_Alpha8)  # a third of OpenCV's time
        clear = np.frombuffer(alpha.bits(), np.uint8).reshape(height, -1)[:, :width]
        words = self.yuva.view("<u4")[..., 0]  # casting a word to a byte is the quickest way to its first channel
        _blend(y[self.y :, self.x :], words.astype(np.uint8), np.invert(clear, clear))
        words, clear = words[::2, ::2].copy(), clear.view("<u2")[::2].astype(np.uint8)
        for plane in (u, v):
            words >>= 8
            _blend(plane[self.y // 2 :, self.x // 2 :], words.astype(np.uint8), clear)


def _blend(plane: np.ndarray, premultiplied: np.ndarray, clear: np.ndarray) -> None:
    part = plane[: clear.shape[0], : clear.shape[1]]
    cv2.add(cv2.multiply(part, clear, part, 1 / 255), premultiplied, part)


def _as_image(yuva: np.ndarray) -> QImage:
    return QImage(yuva.data, yuva.shape[1], yuva.shape[0], QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(64)
def _yuv_colour(colour: str) -> str:
    shade = QColor(colour)
    y, u, v, _ = (_TO_YUVA @ (shade.blue(), shade.green(), shade.red(), 255)).round().astype(int).tolist()
    return QColor(v, u, y, shade.alpha()).name(QColor.NameFormat.HexArgb)


@lru_cache(32)
def _yuv_texture(texture: Texture) -> Texture:
    image = texture.at(math.inf).copy()
    cv2.transform(pixels(image), _TO_YUVA, pixels(image))
    return Texture(image)


def _in_yuv(shape: Shape) -> Shape:
    if isinstance(shape, Sprite):
        return shape._replace(texture=_yuv_texture(shape.texture))
    if isinstance(shape, Beam):
        shape = shape._replace(core=_yuv_colour(shape.core))
    return shape._replace(colour=_yuv_colour(shape.colour))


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
    shapes = [_in_yuv(shape) for shape in shapes]
    if isinstance(first := shapes[0], Wash) and first.opacity == 1:  # copying it saves clearing and blending
        yuva, shapes = pixels(first.image(width, height))[:y1, :x1].copy(), shapes[1:]
    else:
        yuva = np.zeros((y1 - y0, x1 - x0, 4), np.uint8)
    image = _as_image(yuva)
    with QPainter(image) as painter:
        paint_shapes(painter, QRectF(-x0, -y0, width, height), shapes)
    return Layer(yuva, x0, y0)
