"""The lights go down. A fan of beams opens behind the sender, and two more sweep across from above."""

import math
from collections.abc import Iterator

from handcue.app.reactions.effects.effect import Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Beam, Shape, Sprite, Wash
from handcue.app.reactions.textures import glow

CYAN, MAGENTA, CORE = "#12e2ff", "#ff2bd1", "#f4f0ff"
SWEEP_SECONDS, FAN_BEAMS, WIDTH = 2.0, 6, 0.042


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    yield Wash("#dc0d0322", smoothstep(0, 0.5, seconds))
    (head_x, head_y), phase = stage.head.centre, math.tau * seconds / SWEEP_SECONDS
    lit = smoothstep(0.55, 0.85, seconds)
    for x, turn in ((0.08 * stage.width, 1), (0.92 * stage.width, -1)):
        aim = math.atan2(max(head_y, 0.3), head_x - x) + turn * (0.25 + 0.3 * math.sin(phase + 2))
        for spread in (-0.14, 0.14):
            yield Beam(x, -0.01, aim + spread, MAGENTA, CORE, WIDTH, lit, behind=True)
        yield Sprite(glow(MAGENTA), x, -0.01, 0.3, lit, rigid=True, behind=True)
    lit, gap = (
        smoothstep(0.2, 0.5, seconds),
        (0.42 + 0.08 * math.cos(phase / 2 + stage.seed)) * smoothstep(0.1, 0.9, seconds),
    )
    for beam in range(FAN_BEAMS):
        aim = -math.pi / 2 + 0.2 * math.sin(phase) + gap * (beam - (FAN_BEAMS - 1) / 2)
        yield Beam(head_x, stage.head.y1, aim, CYAN, CORE, WIDTH, lit, behind=True)


LASERS = Effect("Lasers", "🪩", 4.0, 2.4, _shapes, has_depth=True)
