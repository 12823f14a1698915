"""Balloons float up past the people. Near ones are larger, quicker and out of focus."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from PySide6.QtGui import QPainterPath

from handcue.app.reactions.effects.effect import Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import Texture, glossy

COLOURS = ("#f5334f", "#1f8fff", "#ffb914", "#18bf7a", "#9b4dff", "#ff5fa8", "#ff7b24")
COUNT = 20
_ALONG_STRING = np.linspace(0, 1, 9)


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
    yield Wash("#bfe3ff", 0.22 * smoothstep(0, 0.6, seconds), stage.heads)
    for number, (shift, phase) in enumerate(stage.random(COUNT, 2).tolist()):
        nearness, age = number / (COUNT - 1), seconds - 1.7 * (number * 0.755 % 1)
        size, start_x = 0.13 + 0.25 * nearness**2.2, stage.width * ((number * 0.618 + 0.06 * shift) % 1)
        y = 1 + size / 2 - (0.4 + 0.22 * nearness) * age * (1 + 0.06 * age)
        if age < 0 or y < -1.6 * size:
            continue
        swing = 2.1 * age + math.tau * phase
        x, lean = (
            stage.around_faces(start_x + 0.1 * size * math.sin(swing), y, 0.8 * size, start_x),
            0.13 * math.cos(swing),
        )
        ripple = 0.06 * _ALONG_STRING * np.sin(swing * 1.5 - 6 * _ALONG_STRING)
        across = ripple - math.sin(lean) * (0.45 + 0.6 * _ALONG_STRING)
        string = (x, y) + size * np.column_stack([across, 0.45 + _ALONG_STRING])
        yield Strokes(string[:-1], string[1:], "#f4f4f4", 0.0013, 0.85)
        blur = 0.012 if nearness < 0.25 or nearness > 0.9 else 0
        yield Sprite(
            _balloon(COLOURS[(number + stage.seed) % len(COLOURS)], blur), x, y, size, 0.96, math.degrees(lean)
        )


BALLOONS = Effect("Balloons", "🎈", 4.4, 1.9, _shapes)
