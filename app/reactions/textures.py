"""Small pictures with alpha, and the means to draw them. Any thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QRadialGradient


class Texture:
    """A picture with its mipmaps, so that it stays smooth when it is drawn small."""

    def __init__(self, image: QImage) -> None:
        self.tallness = image.height() / image.width()
        self._levels = [image]
        while (image := self._levels[-1]).width() > 24:
            self._levels.append(image.scaledToWidth(image.width() // 2, Qt.TransformationMode.SmoothTransformation))

    def at(self, width_px: float) -> QImage:
        return next((image for image in self._levels if image.width() < 2 * width_px), self._levels[-1])


def blank(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def pixels(image: QImage) -> np.ndarray:
    """A writable view, height x width x BGRA, that is valid while the image lives."""
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


@contextmanager
def drawing(image: QImage) -> Iterator[QPainter]:
    """A smooth painter with no pen, for which the image spans 0 to 1 both ways."""
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.scale(image.width(), image.height())
        yield painter


def blurred(image: QImage, share: float) -> QImage:
    """A copy, blurred by a share of its width."""
    copy, side = image.copy(), 2 * round(share * image.width()) + 1
    view = pixels(copy)
    for _ in range(2):
        cv2.blur(view, (side, side), view)
    return copy


def faded(colour: str, opacity: float) -> QColor:
    shade = QColor(colour)
    shade.setAlphaF(opacity)
    return shade


def fill_radially(painter: QPainter, x: float, y: float, radius: float, *stops: tuple[float, QColor]) -> None:
    gradient = QRadialGradient(x, y, radius)
    gradient.setStops(stops)
    painter.fillRect(QRectF(0, 0, 1, 1), gradient)


def glossy(outline: QPainterPath, colour: str, blur: float, *highlights: tuple[float, float, float]) -> Texture:
    """An inflated shape, lit from the top left. A highlight is x, y and radius."""
    image, base = blank(256, 256), QColor(colour)
    with drawing(image) as painter:
        painter.fillPath(outline, base)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        fill_radially(painter, 0.4, 0.32, 0.62, (0, base.lighter(135)), (0.45, base), (1, base.darker(175)))
        fill_radially(painter, 0.42, 0.36, 0.6, (0.72, faded(colour, 0)), (1, faded(base.lighter(150).name(), 0.7)))
        for x, y, radius in highlights:
            fill_radially(
                painter, x, y, radius, *((at, faded("white", a)) for at, a in ((0.15, 0.9), (0.4, 0.3), (1, 0)))
            )
    return Texture(blurred(image, blur))


@cache
def glow(colour: str) -> Texture:
    image = blank(128, 128)
    with drawing(image) as painter:
        halo = ((at, faded(colour, opacity)) for at, opacity in ((0.22, 0.8), (0.5, 0.25), (1, 0)))
        fill_radially(painter, 0.5, 0.5, 0.5, (0.08, QColor("white")), *halo)
    return Texture(image)


@cache
def haze(colour: str) -> Texture:
    image = blank(128, 128)
    with drawing(image) as painter:
        fill_radially(
            painter, 0.5, 0.5, 0.5, *((at / 8, faded(colour, 0.5 * (1 - (at / 8) ** 2) ** 2)) for at in range(9))
        )
    return Texture(image)


@cache
def sparkle(colour: str) -> Texture:
    """A star of four points."""
    image, star = blank(96, 96), QPainterPath()
    star.moveTo(0.5, 0)
    for x, y in ((1, 0.5), (0.5, 1), (0, 0.5), (0.5, 0)):
        star.quadTo(0.5, 0.5, x, y)
    with drawing(image) as painter:
        fill_radially(painter, 0.5, 0.5, 0.45, (0, faded(colour, 0.7)), (1, faded(colour, 0)))
        painter.fillPath(star, QColor(colour).lighter(135))
    return Texture(image)
