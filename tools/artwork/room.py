"""The room behind the people, a little out of focus."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath

from handcue.app.reactions.textures import blank, blurred, drawing, faded, fill_radially

BOOKS = ("#35566e", "#d9d4c7", "#4f7f78", "#2c3a52", "#8f9bb0", "#c7d0c4", "#5a6f9a")


def _fill(painter: QPainter, place: QRectF, top: str, bottom: str) -> None:
    shade = QLinearGradient(place.topLeft(), place.bottomLeft())
    shade.setStops([(0, QColor(top)), (1, QColor(bottom))])
    painter.fillRect(place, shade)


def _window(painter: QPainter) -> None:
    fill_radially(painter, 0.08, 0.25, 0.6, (0, faded("#fffdf4", 0.6)), (1, faded("#fffdf4", 0)))
    _fill(painter, QRectF(-0.01, -0.01, 0.17, 0.6), "#f6f7f5", "#e6e8e6")
    for x, y in ((-0.012, -0.01), (0.072, -0.01), (-0.012, 0.29), (0.072, 0.29)):
        _fill(painter, QRectF(x, y, 0.076, 0.28), *(("#b5d9f5", "#d9ecf8") if y < 0 else ("#dceef6", "#bcd9b8")))
    _fill(painter, QRectF(0, 0.59, 0.17, 0.022), "#fbfbf9", "#cfd3d2")
    _fill(painter, QRectF(0, 0.612, 0.165, 0.05), "#30000000", "#00000000")


def _shelf(painter: QPainter, y: float, books: int, rng: np.random.Generator) -> None:
    _fill(painter, QRectF(0.8, y, 0.2, 0.07), "#48000000", "#00000000")
    _fill(painter, QRectF(0.795, y, 0.21, 0.016), "#f4f3ee", "#d5d6d2")
    x = 1.0
    for colour in rng.choice(BOOKS, books).tolist():
        width, height = rng.uniform((0.009, 0.1), (0.017, 0.15))
        x -= width + 0.001
        _fill(painter, QRectF(x, y - height, width, height), colour, QColor(colour).darker(125).name())


def _plant(painter: QPainter, x: float, y: float, rng: np.random.Generator) -> None:
    for lean, height, shade in rng.uniform((-0.055, 0.08, 90), (0.055, 0.17, 160), (26, 3)).tolist():
        root, tip = QPointF(x, y - 0.05), QPointF(x + lean, y - 0.05 - height + abs(lean))
        leaf = QPainterPath(root)
        leaf.quadTo(QPointF(x + lean / 4 - 0.012, tip.y()), tip)
        leaf.quadTo(QPointF(x + lean / 4 + 0.012, tip.y() + 0.03), root)
        painter.fillPath(leaf, QColor("#5c9e5e").darker(round(shade)))
    _fill(painter, QRectF(x - 0.02, y - 0.065, 0.04, 0.065), "#fafaf7", "#c9ccca")


def room(width: int, height: int) -> QImage:
    image, rng = blank(width, height), np.random.default_rng(4)
    with drawing(image) as painter:
        _fill(painter, QRectF(0, 0, 1, 1), "#b9c8cc", "#8fa2aa")
        _window(painter)
        _shelf(painter, 0.24, 7, rng)
        _shelf(painter, 0.5, 12, rng)
        _plant(painter, 0.85, 0.24, rng)
    return blurred(image, 0.0025)
