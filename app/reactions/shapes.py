"""The four shapes that effects are made of.

Lengths are in picture heights, from the top left of the unmirrored picture. Colours are such as "#ffcc00".
"""

import math
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen

from handcue.app.reactions.textures import Texture, blank, faded, pixels
from handcue.inference.geometry import Box


class View(NamedTuple):
    """Where shapes land on a painter. Mirroring moves them with the picture, but flips no sprite."""

    painter: QPainter
    area: QRectF
    x0: float
    y0: float
    x_scale: float  # negative in a mirror
    scale: float
    density: float  # device pixels to one of the painter's

    @classmethod
    def of(cls, painter: QPainter, area: QRectF, mirrored: bool) -> "View":
        x0, x_scale = (area.right(), -area.height()) if mirrored else (area.left(), area.height())
        return cls(painter, area, x0, area.top(), x_scale, area.height(), abs(painter.deviceTransform().m22()))

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x0 + x * self.x_scale, self.y0 + y * self.scale)


class Sprite(NamedTuple):
    texture: Texture
    x: float  # of its centre
    y: float
    width: float
    opacity: float = 1
    degrees: float = 0

    @property
    def height(self) -> float:
        return self.width * self.texture.tallness

    @property
    def bounds(self) -> Box:
        reach = math.hypot(self.width, self.height) if self.degrees else max(self.width, self.height)
        return Box.around(self.x, self.y, reach, reach)

    def paint(self, view: View) -> None:
        painter, width, height = view.painter, self.width * view.scale, self.height * view.scale
        upright = painter.transform()
        painter.translate(view.point(self.x, self.y))
        painter.rotate(self.degrees if view.x_scale > 0 else -self.degrees)
        painter.drawImage(QRectF(-width / 2, -height / 2, width, height), self.texture.at(width * view.density))
        painter.setTransform(upright)


class Strokes(NamedTuple):
    """Many short straight lines of one kind. Those of one pixel's width cost the least by far."""

    starts: np.ndarray  # rows of x and y
    ends: np.ndarray
    colour: str
    width: float
    opacity: float = 1

    @property
    def bounds(self) -> Box:
        points = np.concatenate([self.starts, self.ends])
        return Box(*(points.min(0, initial=math.inf) - self.width), *(points.max(0, initial=-math.inf) + self.width))

    def paint(self, view: View) -> None:
        lines = np.concatenate([self.starts, self.ends], 1) * ((view.x_scale, view.scale) * 2) + (view.x0, view.y0) * 2
        view.painter.setPen(QPen(QColor(self.colour), self.width * view.scale, c=Qt.PenCapStyle.FlatCap))
        view.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        view.painter.drawLines(list(starmap(QLineF, lines.tolist())))
        view.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the other shapes have soft edges


class Beam(NamedTuple):
    """A glowing ray with a white core, from a point to the edge of the picture."""

    x: float
    y: float
    radians: float
    colour: str
    width: float
    opacity: float = 1

    def paint(self, view: View) -> None:
        along = QPointF(math.cos(self.radians) * math.copysign(1, view.x_scale), math.sin(self.radians))
        start, across = view.point(self.x, self.y), QPointF(-along.y(), along.x()) * (self.width * view.scale / 2)
        end = start + along * (view.area.width() + view.area.height())
        glow = QLinearGradient(start - across, start + across)
        glow.setStops(_beam_profile(self.colour))
        view.painter.setPen(Qt.PenStyle.NoPen)
        view.painter.setBrush(glow)
        view.painter.drawConvexPolygon([start - across / 3, start + across / 3, end + across, end - across])


@lru_cache(16)
def _beam_profile(colour: str) -> list[tuple[float, QColor]]:
    half = [(0, faded(colour, 0)), (0.3, faded(colour, 0.14)), (0.43, faded(colour, 0.42)), (0.47, faded(colour, 0.95))]
    return [*half, (0.5, QColor(colour).lighter(185)), *((1 - place, shade) for place, shade in reversed(half))]


class Wash(NamedTuple):
    """Dims or tints the scene, and leaves people in a pool of light."""

    colour: str
    opacity: float
    heads: tuple[Box, ...]

    def paint(self, view: View) -> None:
        size = (view.area.size() * view.density).toSize()
        view.painter.drawImage(view.area, _wash(self.colour, self.heads, size.width(), size.height(), view.x_scale < 0))


@lru_cache(3)
def _wash(colour: str, heads: tuple[Box, ...], width: int, height: int, mirrored: bool) -> QImage:
    """Made at the size it is shown in, since copying costs a fifth of scaling."""
    x, y = np.linspace(0, width / max(height, 1), 128)[:: -1 if mirrored else 1], np.linspace(0, 1, 72)[:, None]
    cover = 1 - 0.15 * y + 0 * x
    for head in heads:
        across, down = (x - head.centre[0]) / head.side, (y - head.centre[1]) / head.side
        spread = 0.62 + 0.25 * down.clip(0, 2)  # wider at the shoulders
        cover *= 1 - 0.72 * np.exp(-(((across / spread) ** 2 + (down / np.where(down < 0, 0.7, 1.7)) ** 2) ** 1.5))
    red, green, blue = QColor(colour).toTuple()[:3]  # type: ignore[index]
    image = blank(max(width, 1), max(height, 1))
    small = (cover[..., None] * (blue, green, red, 255)).astype(np.uint8)
    cv2.resize(small, (image.width(), image.height()), pixels(image))
    return image


Shape = Sprite | Strokes | Beam | Wash
