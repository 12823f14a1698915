"""The lights go down, and fans of beams sweep the room. A beam dims before it reaches a face."""

import math
from collections.abc import Iterator

from handcue.app.reactions.effects.effect import FACE, Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Beam, Shape, Sprite, Wash
from handcue.app.reactions.textures import glow

# Each projector on the left has a twin on the right: its place across and down, aim in degrees, beams and colour.
PROJECTORS = ((0.1, 1.01, -68, 3, "#12e2ff"), (0.1, -0.01, 66, 2, "#ff2bd1"))
SWEEP_SECONDS, CORE = 2.0, "#f4f0ff"


def _spares_faces(stage: Stage, x: float, y: float, radians: float) -> float:
    """From 0 for a beam through a face to 1 for one well clear."""
    shares = []
    for head in stage.heads:
        across, down = head.centre[0] - x, head.centre[1] - y
        ahead = max(across * math.cos(radians) + down * math.sin(radians), 0)
        miss = math.hypot(across - ahead * math.cos(radians), down - ahead * math.sin(radians))
        shares.append(smoothstep(FACE, 1.5 * FACE, miss / head.side))
    return min(shares)


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    yield Wash("#e60d0322", stage.heads, smoothstep(0, 0.5, seconds))
    for number, (across, y, aim, beams, colour) in enumerate(PROJECTORS):
        lit = smoothstep(0.2, 0.5, seconds - 0.35 * number)
        phase = math.tau * seconds / SWEEP_SECONDS + 2 * number
        spread = (16 + 5 * math.cos(phase / 2 + stage.seed)) * smoothstep(0.2, 0.9, seconds - 0.35 * number)
        for x, is_twin in ((across * stage.width, False), ((1 - across) * stage.width, True)):
            for beam in range(beams):
                degrees = aim + 17 * math.sin(phase) + spread * (beam - (beams - 1) / 2)
                radians = math.radians(180 - degrees if is_twin else degrees)
                yield Beam(x, y, radians, colour, CORE, 0.042, lit * _spares_faces(stage, x, y, radians))
            yield Sprite(glow(colour), x, y, 0.3, lit, rigid=True)


LASERS = Effect("Lasers", "🪩", 4.0, 2.4, _shapes)
