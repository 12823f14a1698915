"""The four shapes that effects are made of.

Lengths are in picture heights, from the top left of the unmirrored picture. Colours are such as "#ffcc00".
"""

import math
from itertools import starmap
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from handcue.inference.geometry import Box

EVERYWHERE = Box(-math.inf, -math.inf, math.inf, math.inf)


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
    image: QImage
    x: float  # of its centre
    y: float
    size: float  # its width
    opacity: float = 1
    degrees: float = 0

    @property
    def bounds(self) -> Box:
        reach = math.hypot(self.size, self.size * self.image.height() / self.image.width())
        return Box.around(self.x, self.y, reach, reach)

    def paint(self, view: View) -> None:
        painter, width = view.painter, self.size * view.scale
        height = width * self.image.height() / self.image.width()
        upright = painter.transform()
        painter.translate(view.point(self.x, self.y))
        painter.rotate(self.degrees if view.x_scale > 0 else -self.degrees)
        painter.drawImage(QRectF(-width / 2, -height / 2, width, height), self.image)
        painter.setTransform(upright)


class Strokes(NamedTuple):
    """Many short straight lines of one kind."""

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
        lines = np.hstack([self.starts, self.ends]) * ((view.x_scale, view.scale) * 2) + (view.x0, view.y0) * 2
        view.painter.setPen(QPen(QColor(self.colour), self.width * view.scale, c=Qt.PenCapStyle.FlatCap))
        view.painter.drawLines(list(starmap(QLineF, lines.tolist())))


class Wash(NamedTuple):
    colour: str
    opacity: float

    @property
    def bounds(self) -> Box:
        return EVERYWHERE

    def paint(self, view: View) -> None:
        view.painter.fillRect(view.area, QColor(self.colour))


Shape = Sprite | Strokes | Wash
