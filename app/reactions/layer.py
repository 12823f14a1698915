"""An overlay as a picture with alpha, to lay on a frame that stays in YUV. Any thread.

Qt blends each channel alike, so shapes whose colours are given as Y, U and V in place of blue, green and red paint
straight into YUV. That spares converting every pixel of every frame.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from handcue.app.reactions.compositing.yuv import FROM_BGR, Planes
from handcue.app.reactions.layout import shapes_at
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.renderer import paint_shapes
from handcue.app.reactions.shapes import Beam, Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import Texture, pixels

LIGHT_WH, LIGHT_SIDE = (32, 18), 7  # of the small picture of a layer's light, and of its blur


@dataclass(frozen=True)
class Layer:
    """The part of the picture that has something on it. Its place and size are even numbers of pixels."""

    planes: Planes  # premultiplied
    clear: tuple[np.ndarray, np.ndarray]  # 255 minus alpha, at the sizes of Y and of U
    x: int
    y: int
    picture_wh: tuple[int, int]

    @classmethod
    def of(cls, yuva: np.ndarray, x: int, y: int, picture_wh: tuple[int, int]) -> "Layer":
        height, width = yuva.shape[:2]
        alpha = _as_image(yuva).convertToFormat(QImage.Format.Format_Alpha8)  # a third of OpenCV's time
        clear = ~np.frombuffer(alpha.bits(), np.uint8).reshape(height, -1)[:, :width]
        words = yuva.view("<u4")[..., 0]  # casting a word to a byte is the quickest way to its first channel
        _, u, v, _ = cv2.split(words[::2, ::2].copy()[..., None].view(np.uint8))
        return cls((words.astype(np.uint8), u, v), (clear, clear.view("<u2")[::2].astype(np.uint8)), x, y, picture_wh)

    @cached_property
    def light(self) -> np.ndarray:
        """What it would add to the Y, U and V of things near it, as a small and soft map of the whole picture."""
        scale = 4 * np.divide(LIGHT_WH, self.picture_wh)
        to_map, size_wh = (
            np.column_stack([np.diag(scale), scale * (self.x, self.y)]),
            (4 * LIGHT_WH[0], 4 * LIGHT_WH[1]),
        )
        samples = [
            cv2.warpAffine(plane, to_map * (step, step, 1), size_wh, flags=cv2.INTER_NEAREST, borderValue=(outside,))
            for plane, step, outside in zip((*self.planes, self.clear[0]), (1, 2, 2, 1), (0, 0, 0, 255), strict=True)
        ]
        small = cv2.resize(cv2.merge(samples), LIGHT_WH, interpolation=cv2.INTER_AREA).astype(np.float32)
        above_black = small[..., :3] - (255 - small[..., 3:]) * FROM_BGR[:3, 3].astype(np.float32)
        return cv2.blur(above_black, (LIGHT_SIDE, LIGHT_SIDE))

    def lay_on_yuv(self, y: np.ndarray, u: np.ndarray, v: np.ndarray) -> None:
        """Blends in place, on the planes of an I420 frame."""
        blend(y[self.y :, self.x :], self.planes[0], self.clear[0])
        for plane, own in zip((u, v), self.planes[1:], strict=True):
            blend(plane[self.y // 2 :, self.x // 2 :], own, self.clear[1])


def blend(plane: np.ndarray, premultiplied: np.ndarray, clear: np.ndarray) -> None:
    """In place, at the plane's top left corner."""
    part = plane[: clear.shape[0], : clear.shape[1]]
    cv2.add(cv2.multiply(part, clear, part, 1 / 255), premultiplied, part)


def _as_image(yuva: np.ndarray) -> QImage:
    return QImage(yuva.data, yuva.shape[1], yuva.shape[0], QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(64)
def _yuv_colour(colour: str) -> str:
    shade = QColor(colour)
    y, u, v, _ = (FROM_BGR @ (shade.blue(), shade.green(), shade.red(), 255)).round().astype(int).tolist()
    return QColor(v, u, y, shade.alpha()).name(QColor.NameFormat.HexArgb)


@lru_cache(32)
def _yuv_texture(texture: Texture) -> Texture:
    image = texture.at(math.inf).copy()
    cv2.transform(pixels(image), FROM_BGR, pixels(image))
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


def render_layer(overlay: Overlay, size_wh: tuple[int, int], seconds: float, behind: bool = False) -> Layer | None:
    """What lies in front of people, or else behind them. None when there is nothing to draw."""
    width, height = size_wh
    if not overlay.is_visible(seconds) or not (shapes := shapes_at(overlay, width / height, seconds, behind)):
        return None
    x0, y0, x1, y1 = _bounds(shapes, size_wh)
    if x1 <= x0 or y1 <= y0:
        return None
    shapes = [_in_yuv(shape) for shape in shapes]
    image = _as_image(yuva := np.empty((y1 - y0, x1 - x0, 4), np.uint8))
    ground = QColor(0, 0, 0, 0)
    if isinstance(first := shapes[0], Wash):  # filling with it saves clearing and blending
        ground, shapes = QColor(first.colour), shapes[1:]
        ground.setAlphaF(ground.alphaF() * first.opacity)
    image.fill(ground)
    with QPainter(image) as painter:
        paint_shapes(painter, QRectF(-x0, -y0, width, height), shapes)
    return Layer.of(yuva, x0, y0, size_wh)
