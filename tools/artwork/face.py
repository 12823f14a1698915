"""Paints the features that move on a clay head. Lengths are in centimetres from between the eyes, with y down."""

import math
from typing import NamedTuple

from figure import Figure
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen, QRadialGradient, QTransform

from handcue.app.reactions.textures import faded


class Expression(NamedTuple):
    smile: float  # from -1 to 1
    eyes_open: float
    gaze: float  # sideways, from -1 to 1


def _lens(left: tuple[float, float], right: tuple[float, float], top: float, bottom: float) -> QPainterPath:
    """Two curves between two corners, pulled to the heights `top` and `bottom`."""
    path, inset = QPainterPath(QPointF(*left)), (right[0] - left[0]) / 4
    path.cubicTo(left[0] + inset, top, right[0] - inset, top, *right)
    path.cubicTo(right[0] - inset, bottom, left[0] + inset, bottom, *left)
    return path


def _smudge(painter: QPainter, x: float, y: float, width: float, height: float, colour: QColor) -> None:
    gradient = QRadialGradient(0.5, 0.5, 0.5)
    gradient.setCoordinateMode(QRadialGradient.CoordinateMode.ObjectMode)
    gradient.setStops([(0.15, colour), (1, faded(colour.name(), 0))])
    painter.fillRect(QRectF(x - width / 2, y - height / 2, width, height), gradient)


def _eye(painter: QPainter, figure: Figure, expression: Expression, side: int) -> None:
    """Drawn on the right, for a painter that is mirrored when `side` is -1."""
    inner, outer, bottom = (1.65, 0.22), (4.55, 0), 0.8 - 0.28 * max(expression.smile, 0)
    top = bottom - (bottom + 0.95) * expression.eyes_open
    _smudge(painter, 3.1, -0.3, 4.6, 3, faded(QColor(figure.lips).darker(190).name(), 0.35))
    painter.fillPath(_lens((1.6, -0.1), (4.7, -0.25), -1.55, -1.42), faded(figure.hair, 0.28))  # the lid's crease
    white, iris = QLinearGradient(0, -0.8, 0, 0.3), QPointF(3.05 + 0.5 * side * expression.gaze, -0.08)
    white.setStops([(0, QColor("#a89890")), (1, QColor("#efe8e2"))])
    painter.fillPath(opening := _lens(inner, outer, top, bottom), white)
    colours = QRadialGradient(iris, 0.74)
    colours.setStops(
        [(at, QColor(shade)) for at, shade in ((0.4, "#0b0706"), (0.5, "#5c3820"), (0.8, "#472a18"), (1, "#1c110b"))]
    )
    for centre, radius, brush in ((iris, 0.74, colours), (iris + QPointF(-0.24 * side, -0.24), 0.15, QColor("white"))):
        disc = QPainterPath()
        disc.addEllipse(centre, radius, radius)
        painter.fillPath(_clipped(disc, opening), brush)
    lashes = 0.36 if figure.has_long_hair else 0.22
    painter.fillPath(_lens(inner, (outer[0] + lashes, outer[1] - 0.05), top - lashes, top + 0.05), QColor("#1d120e"))
    worry, thickness = max(-expression.smile, 0), 0.6 * figure.build**3
    lift = -2.15 - 0.15 * expression.smile
    brow = _lens((1.25, -1.75 - 0.7 * worry), (5.2, -1.55), lift - thickness, lift)
    painter.setPen(QPen(faded(figure.hair, 0.4), 0.18, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(faded(figure.hair, 0.85))
    painter.drawPath(brow)


def _clipped(path: QPainterPath, window: QPainterPath) -> QPainterPath:
    """Qt flattens curves to whole units when it intersects them, so this is done at a hundred times the size."""
    large = QTransform.fromScale(100, 100)
    return large.inverted()[0].map(large.map(path).intersected(large.map(window)))


def _mouth(painter: QPainter, figure: Figure, smile: float) -> None:
    half, corner, parted = 2.3 + 0.6 * smile, 6.0 - 0.7 * math.tanh(2 * smile), 2.1 * max(smile - 0.45, 0)
    corners, line, lips = ((-half, corner), (half, corner)), 6.1 + 0.1 * smile, QColor(figure.lips)
    _smudge(painter, 0, 7.4 + 0.75 * parted, 3.6, 1.2, faded(lips.darker(220).name(), 0.3))
    for x, y in corners:
        _smudge(painter, x, y, 1, 1.2, faded(lips.darker(200).name(), 0.4))
    painter.fillPath(_lens(*corners, line, line + parted + 1.1), lips)
    painter.fillPath(_lens(*corners, line - 0.7, line + 0.05), lips.darker(118))
    painter.fillPath(_lens(*corners, line - 0.06, line + 0.1 + parted), lips.darker(300))
    painter.fillPath(
        _lens((0.3 - half, corner + 0.15), (half - 0.3, corner + 0.15), line, line + 0.8 * parted),
        faded("#f3ede6", min(4 * parted, 1)),
    )
    _smudge(painter, -0.3, 6.55 + 0.75 * parted, 2, 0.45, faded("white", 0.22))


def paint_face(painter: QPainter, figure: Figure, expression: Expression) -> None:
    for side in (1, -1):
        painter.save()
        painter.scale(side, 1)
        _smudge(painter, 3.8, 3, 4.6, 3.8, faded(figure.lips, 0.24))
        _smudge(painter, 0.8, 3.95, 0.95, 0.5, faded(QColor(figure.lips).darker(300).name(), 0.7))  # nostril
        _eye(painter, figure, expression, side)
        painter.restore()
    _mouth(painter, figure, expression.smile)
