"""What an effect is, and what it is given."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from handcue.app.reactions.shapes import Shape
from handcue.inference.geometry import Box


@dataclass(frozen=True)
class Stage:
    """The picture as it was when the reaction fired. Lengths are in picture heights."""

    width: float
    heads: tuple[Box, ...]  # never empty; the sender's is first
    origin: tuple[float, float]  # a free place beside the hand
    seed: int

    def random(self, count: int, columns: int) -> np.ndarray:
        """Numbers from 0 to 1, a row for each particle. They are the same on every frame."""
        return np.random.default_rng(self.seed).random((count, columns))

    def clearance(self, x: float, y: float, size: float) -> float:
        """The gap between a disc and the nearest face. It is negative if they overlap."""
        return min(math.dist((x, y), head.centre) - 0.4 * head.side for head in self.heads) - size / 2


@dataclass(frozen=True)
class Effect:
    title: str
    icon: str  # an emoji
    seconds: float
    still_seconds: float  # the moment that "Reduce motion" shows
    shapes: Callable[[Stage, float], Iterator[Shape]]  # a pure function of the stage and the seconds since the start


def smoothstep(low: float, high: float, value: float) -> float:
    """Eases from 0 at `low` to 1 at `high`."""
    share = min(max((value - low) / (high - low), 0), 1)
    return share * share * (3 - 2 * share)


def spring(seconds: float) -> float:
    """Grows from 0 to a little past 1, and settles."""
    return 1 - math.exp(-8 * seconds) * math.cos(13 * seconds) if seconds > 0 else 0
