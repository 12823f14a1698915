"""Hearts stream from the hand, swell and float away, in a rosy light."""

import math
from collections.abc import Iterator
from functools import cache

from PySide6.QtGui import QPainterPath

from handcue.app.reactions.effects.effect import Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Shape, Sprite
from handcue.app.reactions.textures import Texture, glossy, haze, sparkle

COLOURS = ("#ff2452", "#ff4d88", "#f01440", "#ff7aa8")
COUNT, STREAM_SECONDS, LIFE_SECONDS = 24, 1.9, 2.0


@cache
def _heart(colour: str, blur: float) -> Texture:
    outline = QPainterPath()
    outline.moveTo(0.5, 0.27)
    outline.cubicTo(0.6, 0.05, 0.93, 0.1, 0.93, 0.39)
    outline.cubicTo(0.93, 0.62, 0.66, 0.79, 0.5, 0.9)
    outline.cubicTo(0.34, 0.79, 0.07, 0.62, 0.07, 0.39)
    outline.cubicTo(0.07, 0.1, 0.4, 0.05, 0.5, 0.27)
    return glossy(outline, colour, blur, (0.26, 0.29, 0.13), (0.67, 0.27, 0.07))


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    start_x, start_y = stage.hand
    dip = 0.7 * smoothstep(0.6, 0.15, start_y)  # from a high hand they spill downwards first, to stay in the picture
    yield Sprite(
        haze("#ff5c93"), start_x, start_y, min(0.7, 0.1 + 2.4 * stage.clearance(start_x, start_y, 0, 0)), rigid=True
    )
    for number, (pace, phase) in enumerate(stage.random(COUNT, 2).tolist()):
        nearness, age = number / (COUNT - 1), seconds - 0.1 - STREAM_SECONDS * (number * 0.755 % 1)
        if not 0 < age < LIFE_SECONDS:
            continue
        size, grown = 0.07 + 0.17 * nearness**2, smoothstep(-0.05, 0.3, age)
        aim, thrown = 4.4 * (number * 0.618 % 1 - 0.5), (0.24 + 0.26 * pace) * (1 - math.exp(-2.6 * age))
        y = start_y + thrown * (dip - 0.7 * math.cos(aim)) - (0.05 + 0.06 * nearness) * age**2
        sway = 0.018 * math.sin(3 * age + math.tau * phase)
        x = stage.around_faces(start_x + thrown * math.sin(aim) + sway, y, size, start_x)
        texture = _heart(COLOURS[number % len(COLOURS)], 0.02 if nearness < 0.3 else 0)
        opacity = smoothstep(LIFE_SECONDS, LIFE_SECONDS - 0.4, age)
        yield Sprite(texture, x, y, size * grown, opacity, 10 * aim, rigid=grown == 1)
        if number % 2:
            twinkle = 0.045 * math.sin(math.pi * age / LIFE_SECONDS) ** 2
            yield Sprite(sparkle("#ffc2d6"), x + 0.09 * math.cos(7 * phase), y + 0.1, twinkle)


HEARTS = Effect("Hearts", "💕", 4.0, 1.8, _shapes)
