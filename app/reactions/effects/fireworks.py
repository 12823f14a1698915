"""Night falls. Rockets climb behind the sender, and burst into sparks that slow down and sink."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPen, QRadialGradient

from handcue.app.reactions.effects.effect import Effect, Stage, directions, smoothstep
from handcue.app.reactions.shapes import Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import Texture, blank, blurred, drawing, faded, fill_radially, glow

COLOURS = ("#ffb62e", "#ff4f8b", "#39c5ff", "#ff7a33", "#b678ff")
SHELLS, GAP_SECONDS, CLIMB_SECONDS, BURN_SECONDS = 7, 0.4, 0.45, 1.5
SPARKS, DRAG, GRAVITY = 56, 4.5, 0.04

# Points spread evenly over a ball, as the camera sees them.
_order = np.arange(SPARKS)
_turn, _pace = np.random.default_rng(1).normal((0, 1), (0.07, 0.06), (SPARKS, 2)).T
_BALL = (
    directions(_order * 2.39996 + _turn) * (np.sqrt(1 - (0.97 * _order / SPARKS) ** 2) * _pace / _pace.max())[:, None]
)


@cache
def _trails(colour: str) -> Texture:
    """The glowing trails of one shell. They keep their shape as it grows, so one picture serves."""
    rays, image, ink = blank(384, 384), blank(384, 384), QRadialGradient(0.5, 0.5, 0.47)
    ink.setStops([(0.05, faded("#fff2cf", 0.8)), (0.4, QColor(colour)), (0.9, QColor(colour).lighter(160))])
    with drawing(rays) as painter:
        for start, width in ((0.12, 0.003), (0.5, 0.005), (0.8, 0.008)):
            painter.setPen(QPen(ink, width))
            painter.drawLines([QLineF(*(0.5 + 0.47 * start * tip), *(0.5 + 0.47 * tip)) for tip in _BALL])
    with drawing(image) as painter:
        fill_radially(
            painter, 0.5, 0.5, 0.5, (0, faded(colour, 0.55)), (0.4, faded(colour, 0.18)), (1, faded(colour, 0))
        )
        for layer in (blurred(rays, 0.012), blurred(rays, 0.004), rays):
            painter.drawImage(QRectF(0, 0, 1, 1), layer)
    return Texture(image)


def _place(stage: Stage, number: int) -> tuple[float, float, float]:
    """The centre and radius of a shell: on alternate sides of the head, and so near that some of it is hidden."""
    (away, size), (head_x, _) = stage.random(SHELLS, 2)[number].tolist(), stage.head.centre
    x = head_x + (-1) ** number * (0.5 * stage.head.width + 0.08 + 0.2 * stage.width * away)
    return min(max(x, 0.1), stage.width - 0.1), 0.16 + 0.36 * (number * 0.38 % 1), 0.28 + 0.08 * size


def _rocket(x: float, y: float, share: float) -> Iterator[Shape]:
    head, tail = ((x + 0.06 * left, y + (1.05 - y) * left**2) for left in (1 - share, 1.25 - share))
    yield Strokes(np.array([head]), np.array([tail]), "#ffd9a0", 0.0013, 0.8)
    yield Sprite(glow("#ffc36b"), *head, 0.04, rigid=True)


def _shell(x: float, y: float, radius: float, colour: str, age: float) -> Iterator[Shape]:
    reach, sunk = radius * (1 - math.exp(-DRAG * age)), y + GRAVITY * age**2
    yield Sprite(_trails(colour), x, sunk, reach / 0.47, smoothstep(0.85, 0.4, age))
    yield Sprite(glow(colour), x, y, 0.3, smoothstep(0.35, 0, age), rigid=True)
    tips = (x, sunk) + _BALL * (reach + 0.012 * age)
    motion = _BALL * (radius * DRAG * math.exp(-DRAG * age) + 0.05) + (0, 2 * GRAVITY * age)
    alive = (_order * 0.618 % 1 > smoothstep(0.8, BURN_SECONDS, age)).nonzero()  # they burn out one by one
    tips, motion, light = tips[alive], motion[alive], smoothstep(BURN_SECONDS, 1.1, age)
    if age > 0.45:
        yield Strokes(tips, tips - 0.5 * motion, colour, 0.0013, light * smoothstep(0.45, 0.75, age))
        yield Strokes(tips, tips - 0.07 * motion, QColor(colour).lighter(160).name(), 0.005, light, quick=True)


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    yield Wash("#d8040618", smoothstep(0, 0.5, seconds))
    for number in range(SHELLS):
        age = seconds - CLIMB_SECONDS - number * GAP_SECONDS
        if -CLIMB_SECONDS < age < BURN_SECONDS:
            x, y, radius = _place(stage, number)
            colour = COLOURS[(number + stage.seed) % len(COLOURS)]
            shapes = _rocket(x, y, 1 + age / CLIMB_SECONDS) if age < 0 else _shell(x, y, radius, colour, age)
            yield from (shape._replace(behind=True) for shape in shapes)


FIREWORKS = Effect("Fireworks", "🎆", 4.4, 1.66, _shapes, has_depth=True)
