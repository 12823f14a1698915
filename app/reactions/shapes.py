"""The four shapes that effects are made of.

Lengths are in picture heights, from the top left of the unmirrored picture. Colours are such as "#ffcc00".
A shape lies in front of people, unless it is `behind` them.
"""

import math
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QTransform

from handcue.app.reactions.textures import Texture, blank, faded
from handcue.inference.geometry import Box

SMALL_PICTURE_PX = 600  # below this height, edges are always smoothed


class View:
    """Where shapes land on a painter. Mirroring moves them with the picture, but flips no sprite."""

    def __init__(self, painter: QPainter, area: QRectF, mirrored: bool) -> None:
        self.painter, self.area, self.scale = painter, area, area.height()
        self.facing = -1 if mirrored else 1
        self.density = abs(painter.deviceTransform().m22())  # device pixels to one of the painter's
        left = area.right() if mirrored else area.left()
        self.to_pixels = QTransform(self.facing * self.scale, 0, 0, self.scale, left, area.top())

    def point(self, x: float, y: float) -> QPointF:
        return self.to_pixels.map(QPointF(x, y))


class Sprite(NamedTuple):
    texture: Texture
    x: float  # of its centre
    y: float
    width: float
    opacity: float = 1
    degrees: float = 0
    rigid: bool = False  # it keeps its width and angle, so it is scaled once and then copied, at a fifth of the cost
    behind: bool = False

    @property
    def height(self) -> float:
        return self.width * self.texture.tallness

    @property
    def bounds(self) -> Box:
        reach = math.hypot(self.width, self.height) if self.degrees else max(self.width, self.height)
        return Box.around(self.x, self.y, reach, reach)

    def paint(self, view: View) -> None:
        centre, degrees = view.point(self.x, self.y), self.degrees * view.facing
        if self.rigid:
            image = _transformed(self.texture, round(self.width * view.scale * view.density), degrees, view.density)
            corner = centre * view.density - QPointF(image.width(), image.height()) / 2
            view.painter.drawImage(QPointF(corner.toPoint()) / view.density, image)
        else:
            _draw(view.painter, self.texture, centre, self.width * view.scale, degrees, view.density)


def _draw(painter: QPainter, texture: Texture, centre: QPointF, width: float, degrees: float, density: float) -> None:
    upright, height = painter.transform(), width * texture.tallness
    painter.translate(centre)
    painter.rotate(degrees)
    painter.drawImage(QRectF(-width / 2, -height / 2, width, height), texture.at(width * density))
    painter.setTransform(upright)


@lru_cache(96)
def _transformed(texture: Texture, width_px: int, degrees: float, density: float) -> QImage:
    size = QTransform().rotate(degrees).mapRect(QRectF(0, 0, width_px, width_px * texture.tallness)).size()
    image = blank(math.ceil(size.width()) + 1, math.ceil(size.height()) + 1)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        _draw(painter, texture, QRectF(image.rect()).center(), width_px, degrees, 1)
    image.setDevicePixelRatio(density)
    return image


class Strokes(NamedTuple):
    """Many short straight lines of one kind."""

    starts: np.ndarray  # rows of x and y
    ends: np.ndarray
    colour: str
    width: float
    opacity: float = 1
    quick: bool = False  # too quick for the eye to miss smooth edges, which cost three times as much
    behind: bool = False

    @property
    def bounds(self) -> Box:
        points = np.concatenate([self.starts, self.ends])
        return Box(*(points.min(0, initial=math.inf) - self.width), *(points.max(0, initial=-math.inf) + self.width))

    def paint(self, view: View) -> None:
        painter = view.painter
        painter.save()
        painter.setTransform(view.to_pixels, combine=True)
        painter.setPen(_pen(self.colour, self.width))
        if not self.quick or view.scale * view.density < SMALL_PICTURE_PX:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.drawLines(list(starmap(QLineF, np.concatenate([self.starts, self.ends], 1).tolist())))
        painter.restore()


@lru_cache(64)
def _pen(colour: str, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap)


class Beam(NamedTuple):
    """A glowing ray with a bright core, from a point to the edge of the picture."""

    x: float
    y: float
    radians: float
    colour: str
    core: str
    width: float
    opacity: float = 1
    behind: bool = False

    def paint(self, view: View) -> None:
        along = QPointF(math.cos(self.radians) * view.facing, math.sin(self.radians))
        start, across = view.point(self.x, self.y), QPointF(-along.y(), along.x()) * (self.width * view.scale / 2)
        end = start + along * (view.area.width() + view.area.height())
        glow = QLinearGradient(start - across, start + across)
        glow.setStops(_beam_profile(self.colour, self.core))
        view.painter.setPen(Qt.PenStyle.NoPen)
        view.painter.setBrush(glow)
        view.painter.drawConvexPolygon([start - across, start + across, end + across, end - across])


@lru_cache(16)
def _beam_profile(colour: str, core: str) -> list[tuple[float, QColor]]:
    half = [(0, faded(colour, 0)), (0.25, faded(colour, 0.15)), (0.38, faded(colour, 0.4)), (0.45, faded(colour, 0.95))]
    return [*half, (0.5, QColor(core)), *((1 - place, shade) for place, shade in reversed(half))]


class Wash(NamedTuple):
    """Dims the room."""

    colour: str  # with its strength first, such as "#cc000020"
    opacity: float = 1
    behind: bool = True

    def paint(self, view: View) -> None:
        view.painter.fillRect(view.area, QColor(self.colour))


Shape = Sprite | Strokes | Beam | Wash
