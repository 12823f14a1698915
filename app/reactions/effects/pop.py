"""A ring of sparks around the emoji, and a few stars."""

import math
from collections.abc import Iterator

import numpy as np

from handcue.app.reactions.effects.effect import Effect, Stage, directions, smoothstep
from handcue.app.reactions.shapes import Shape, Sprite, Strokes
from handcue.app.reactions.textures import sparkle

GOLD = "#ffcf4d"


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    (x, y), side = stage.emoji.centre, stage.emoji.side
    if seconds < 0.6:
        outward = side * directions(np.linspace(0, math.tau, 12, endpoint=False) + stage.seed)
        inner, outer = (0.37 + 0.32 * smoothstep(start, 0.6, seconds) for start in (0.1, -0.25))
        yield Strokes((x, y) + inner * outward, (x, y) + outer * outward, GOLD, 0.006)
    for number, (turn, size) in enumerate(stage.random(5, 2).tolist()):
        age, angle = (seconds - 0.5 - 0.18 * number) / 1.1, 2.4 * number + turn
        if 0 < age < 1:
            place = x + 0.5 * side * math.cos(angle), y + side * (0.42 * math.sin(angle) - 0.1 * age)
            yield Sprite(sparkle(GOLD), *place, (0.035 + 0.025 * size) * math.sin(math.pi * age))


POP = Effect("Pop", "💥", 2.4, 1, _shapes)
