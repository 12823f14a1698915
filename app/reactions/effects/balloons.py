"""Balloons float up, most behind people. Near ones are larger, quicker and out of focus, and steer round faces."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from PySide6.QtGui import QPainterPath

from handcue.app.reactions.effects.effect import Effect, Stage
from handcue.app.reactions.shapes import Shape, Sprite, Strokes
from handcue.app.reactions.textures import Texture, glossy

COLOURS = ("#f5334f", "#1f8fff", "#ffb914", "#18bf7a", "#9b4dff", "#ff5fa8", "#ff7b24")
COUNT, BEHIND = 20, 14


@cache
def _balloon(colour: str, blur: float) -> Texture:
    outline = QPainterPath()
    outline.moveTo(0.5, 0.05)
    outline.cubicTo(0.72, 0.05, 0.85, 0.22, 0.85, 0.41)
    outline.cubicTo(0.85, 0.64, 0.66, 0.86, 0.515, 0.895)
    outline.lineTo(0.54, 0.945)  # the knot
    outline.quadTo(0.5, 0.96, 0.46, 0.945)
    outline.lineTo(0.485, 0.895)
    outline.cubicTo(0.34, 0.86, 0.15, 0.64, 0.15, 0.41)
    outline.cubicTo(0.15, 0.22, 0.28, 0.05, 0.5, 0.05)
    return glossy(outline, colour, blur, (0.36, 0.22, 0.13))


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    yield from _bunch(stage, seconds, range(BEHIND), behind=True)
    yield from _bunch(stage, seconds, range(BEHIND, COUNT), behind=False)


def _bunch(stage: Stage, seconds: float, numbers: range, behind: bool) -> Iterator[Shape]:
    balloons, strings = [], []
    for number in numbers:
        shift, phase = stage.random(COUNT, 2)[number].tolist()
        nearness, age = number / (COUNT - 1), seconds - 1.9 * (number * 0.755 % 1)
        size, start_x = 0.14 + 0.26 * nearness**2.2, stage.width * ((number * 0.618 + 0.06 * shift) % 1)
        y = 1 + size / 2 - (0.38 + 0.2 * nearness) * age * (1 + 0.06 * age)
        if age > 0 and y > -1.5 * size:
            swing, lean = 2.1 * age + math.tau * phase, 0.3 * (shift - 0.5)
            x = start_x + 0.1 * size * math.sin(swing)
            x = x if behind else stage.around_faces(x, y, 0.8 * size, start_x)
            texture = _balloon(COLOURS[(number + stage.seed) % len(COLOURS)], 0 if 0.25 < nearness < 0.9 else 0.01)
            balloons.append(Sprite(texture, x, y, size, 1, math.degrees(lean), rigid=True, behind=behind))
            strings.append((x - 0.45 * size * lean, y + 0.44 * size, size, swing))
    if strings:
        yield _strings(*np.array(strings).T[..., None])._replace(behind=behind)
    yield from balloons


def _strings(x: np.ndarray, y: np.ndarray, length: np.ndarray, swing: np.ndarray) -> Strokes:
    """They trail from the knots, with a ripple that runs down them."""
    along = np.linspace(0, 1, 9)
    points = np.dstack([x + 0.07 * length * along * np.sin(1.5 * swing - 6 * along), y + length * along])
    return Strokes(points[:, :-1].reshape(-1, 2), points[:, 1:].reshape(-1, 2), "#f4f4f4", 0.0013, 0.9)


BALLOONS = Effect("Balloons", "🎈", 4.6, 2.1, _shapes, has_depth=True)
