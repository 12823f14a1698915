"""Draws a `Overlay`. The one renderer, for the window and for the virtual camera."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from handcue.app.reactions.overlay import Burst, Overlay
from handcue.inference.geometry import Image

BADGE_XY, BADGE_SIZE = (0.2, 0.15), 0.2  # away from the sides, which meeting apps crop
FOLLOWERS, CROWD = 5, 22


class Particle(NamedTuple):
    x: float
    y: float
    size: float  # as a share of the picture's shorter side
    opacity: float


def _scatter(number: int) -> float:
    """From 0 to 1, evenly but in no visible order."""
    return number * 0.6180339887 % 1


def _fade(age: float) -> float:
    return max(min(age / 0.06, (1 - age) / 0.25, 1), 0)


def _pop(age: float) -> float:
    """Grows past its size, and settles."""
    return 1 - math.exp(-age * 16) * math.cos(age * 22)


def particles(burst: Burst, age: float, reduce_motion: bool) -> Iterator[Particle]:
    x, y = (0.5, 0.72) if burst.hands == 2 else (min(max(burst.xy[0], 0.1), 0.9), min(max(burst.xy[1], 0.3), 0.85))
    size = 0.42 if burst.hands == 2 else 0.25
    if reduce_motion:
        yield Particle(x, y, size, _fade(age))
        return
    for number in range(1, 1 + (CROWD if burst.hands == 2 else FOLLOWERS)):
        own_age = (age - 0.35 * _scatter(7 * number)) / 0.65
        sway = 0.015 * math.sin(own_age * 7 + number)
        if burst.hands == 2:
            height = 1.1 - 1.2 * own_age
            place = _scatter(number) + sway, 1 - height if burst.gesture == "thumb_down" else height
        else:
            place = x + (_scatter(number) - 0.5) * 0.4 * own_age * (2 - own_age) + sway, y - 0.55 * own_age
        yield Particle(*place, 0.08 + 0.07 * _scatter(3 * number), _fade(own_age))
    yield Particle(x, y - min(0.35, y - 0.14) * age * (2 - age), size * _pop(age), _fade(age))


def _square(particle: Particle, area: QRectF, mirrored: bool) -> QRectF:
    side, x = particle.size * min(area.width(), area.height()), 1 - particle.x if mirrored else particle.x
    square = QRectF(0, 0, side, side)
    square.moveCenter(area.topLeft() + QPointF(x * area.width(), particle.y * area.height()))
    return square


def paint_overlay(painter: QPainter, area: QRectF, show: Overlay, seconds: float, mirrored: bool) -> None:
    """Mirroring moves the emoji with the picture, but does not flip them."""
    painter.save()
    painter.setClipRect(area)
    painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
    if show.badge:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(20, 24, 32, 200))
        painter.drawEllipse(_square(Particle(*BADGE_XY, BADGE_SIZE, 1), area, mirrored))
        painter.drawImage(_square(Particle(*BADGE_XY, 0.72 * BADGE_SIZE, 1), area, mirrored), show.badge)
    for burst in show.playing(seconds):
        for particle in particles(burst, burst.age(seconds), show.reduce_motion):
            if particle.opacity > 0:
                painter.setOpacity(particle.opacity)
                painter.drawImage(_square(particle, area, mirrored), burst.sprite)
    painter.restore()


def paint_on_frame(canvas_bgr: Image, show: Overlay, seconds: float) -> None:
    if show.badge or show.playing(seconds):
        height, width = canvas_bgr.shape[:2]
        image = QImage(canvas_bgr.data, width, height, 3 * width, QImage.Format.Format_BGR888)
        with QPainter(image) as painter:
            paint_overlay(painter, QRectF(image.rect()), show, seconds, mirrored=False)
