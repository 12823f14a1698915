"""Two cannons fire paper, which the air brakes, and which tumbles down behind people and before them."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from handcue.app.reactions.effects.effect import Effect, Stage, directions
from handcue.app.reactions.shapes import Shape, Sprite, Strokes
from handcue.app.reactions.textures import Texture, blank, blurred, drawing

COLOURS = ("#ff3d71", "#ffc72e", "#1fd18b", "#2e9bff", "#a35cff", "#ff8a2b")
FAR, MIDDLE, NEAR = 25, 9, 1  # pieces of each colour
DRAG = 3.6


@cache
def _out_of_focus(colour: str) -> Texture:
    image = blank(64, 64)
    with drawing(image) as painter:
        painter.fillRect(QRectF(0.16, 0.31, 0.68, 0.38), QColor(colour))
    return Texture(blurred(image, 0.05))


def _flight(stage: Stage, seconds: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each piece's place, angle and tumble. It is flat to the camera when the tumble is 1 or -1."""
    each = FAR + MIDDLE + NEAR
    side, across, up, delay, phase, spin = stage.random(len(COLOURS) * each, 6).T
    nearness = np.arange(len(side)) % each / each
    age = (seconds - 0.45 * delay**3).clip(0)
    braked = 1 - np.exp(-DRAG * age)
    x = -0.05 + (0.04 + 0.52 * across) * stage.width * braked + 0.03 * braked * np.sin(age * (2 + 2 * spin) + 7 * phase)
    y = 1.08 - (0.4 + 1.0 * up**0.7) * braked + (0.2 + 0.14 * nearness + 0.06 * spin) * (age - braked / DRAG)
    places = np.column_stack([np.where(side < 0.5, x, stage.width - x), y])
    return places, math.tau * phase + age * 7 * (spin - 0.5), np.cos(age * (5 + 4 * up) + 40 * phase)


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    places, angles, tumble = _flight(stage, seconds)
    edges = directions(angles) * (0.15 + 0.85 * np.abs(tumble))[:, None]
    for first, count, width, darkness in ((0, FAR, 0.013, 112), (FAR, MIDDLE, 0.019, 100)):
        starts, ends = places - 0.8 * width * edges, places + 0.8 * width * edges
        for number, colour in enumerate(COLOURS):
            start = number * (FAR + MIDDLE + NEAR) + first
            some = slice(start, start + count)
            shade = QColor(colour).darker(darkness).name()
            yield Strokes(starts[some], ends[some], shade, width, quick=True, behind=first < FAR)
    for number, colour in enumerate(COLOURS, 1):
        for piece in range(number * (FAR + MIDDLE + NEAR) - NEAR, number * (FAR + MIDDLE + NEAR)):
            x, y = places[piece].tolist()
            yield Sprite(_out_of_focus(colour), x, y, 0.085, 0.92, math.degrees(angles[piece]))


CONFETTI = Effect("Confetti", "🎉", 4.2, 1.5, _shapes, has_depth=True)
