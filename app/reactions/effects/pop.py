"""A ring of sparks around the emoji."""

from collections.abc import Iterator

import numpy as np

from handcue.app.reactions.effects.effect import Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Shape, Strokes


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    angles = np.linspace(0, 2 * np.pi, 10, endpoint=False) + stage.seed
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    inner, outer = (0.09 + 0.09 * smoothstep(start, 0.55, seconds) for start in (0.2, -0.1))
    if seconds < 0.55:
        yield Strokes(stage.origin + inner * outward, stage.origin + outer * outward, "#ffd75e", 0.007)


POP = Effect("Pop", "💥", 2.4, 1, _shapes)
