"""Clouds close in, and it pours behind people. There is no lightning, which would flash."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from handcue.app.reactions.effects.effect import Effect, Stage, smoothstep
from handcue.app.reactions.shapes import Shape, Sprite, Strokes, Wash
from handcue.app.reactions.textures import Texture, blank, pixels

WIND = 0.16  # sideways for each unit of fall
# From far to near: the number of drops, their speed, length, width and opacity.
SHEETS = ((130, 1.3, 0.07, 0.0013, 0.6), (24, 2.1, 0.085, 0.0025, 0.6), (4, 3.2, 0.17, 0.006, 0.25))
WATER = "#cfe2ff"


@cache
def _cloud(seed: int) -> Texture:
    """Fractal noise in a soft oval, lit from above."""
    rng, size_wh = np.random.default_rng(seed), (256, 112)
    noise = sum(
        cv2.resize(rng.normal(0, cells**-1.0, (cells, 2 * cells)), size_wh, interpolation=cv2.INTER_CUBIC)
        for cells in (3, 6, 12, 24)
    )
    oval = 1 - np.linspace(-1, 1, size_wh[0]) ** 2 - np.linspace(-1, 1, size_wh[1])[:, None] ** 2
    density = oval.clip(0) * (1 + 0.55 * noise)
    soft = cv2.GaussianBlur(density, (0, 0), 3)
    light = (0.42 + 0.5 * (soft - np.roll(soft, -9, 0)) + 0.15 * noise).clip(0, 1)[..., None]
    alpha, image = (1.5 * density).clip(0, 1)[..., None] ** 1.5, blank(*size_wh)
    pixels(image)[:] = alpha * ((52, 40, 32, 255) + light * (125, 118, 110, 0))
    return Texture(image)


def _shapes(stage: Stage, seconds: float) -> Iterator[Shape]:
    gathered, fall = smoothstep(0, 0.8, seconds), np.array([WIND, 1])
    yield Wash("#b80f1928", gathered)
    for count, speed, length, width, opacity in SHEETS:
        across, phase, pace = stage.random(count, 3).T
        laps, share = np.divmod((seconds - 0.2) * speed * (0.85 + 0.3 * pace) / 1.2 - phase, 1)
        x = (across + 0.618 * laps) % 1 * (stage.width + WIND) - WIND
        drops = (np.column_stack([x, 0 * x]) + 1.2 * share[:, None] * fall)[laps >= 0]
        yield Strokes(drops, drops - length * fall, WATER, width, opacity, quick=True, behind=True)
    count = round(1.8 * stage.width) + 1
    for number in (*range(0, count, 2), *range(1, count, 2)):
        x, drift = stage.width * (number + 0.5) / count, 0.012 * seconds * (-1) ** number
        y = 0.08 - 0.04 * (number % 2) - 0.2 * (1 - gathered)
        yield Sprite(_cloud(number % 3), x + drift, y, 0.8, rigid=True, behind=True)
    over_sender = stage.head.centre[0], max(stage.head.y0 - 0.5 * stage.head.height, 0.1) - 0.4 * (1 - gathered)
    yield Sprite(_cloud(3), *over_sender, 0.8, gathered, rigid=True, behind=True)


RAIN = Effect("Rain", "🌧️", 4.0, 2.2, _shapes, has_depth=True)
