"""What an effect is, and what it is given."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from handcue.app.reactions.shapes import Shape
from handcue.inference.geometry import Box

FACE = 0.52  # the radius of a face, in head sizes


@dataclass(frozen=True)
class Stage:
    """The picture at one moment. Lengths are in picture heights."""

    width: float
    heads: tuple[Box, ...]  # never empty; the sender's is first
    hand: tuple[float, float]  # where the reaction began
    emoji: Box  # where its emoji is now
    seed: int

    def random(self, count: int, columns: int) -> np.ndarray:
        """Numbers from 0 to 1, a row for each particle. They are the same on every frame."""
        return _random(self.seed, count, columns)

    @property
    def head(self) -> Box:
        """The sender's."""
        return self.heads[0]

    def clearance(self, x: float, y: float, width: float, height: float) -> float:
        """The gap between a rounded shape and the nearest face. It is negative if they overlap."""
        radius, gaps = min(width, height) / 2, []
        for head in self.heads:
            across, down = abs(x - head.centre[0]) - width / 2, abs(y - head.centre[1]) - height / 2
            gaps.append(math.hypot(max(across + radius, 0), max(down + radius, 0)) - radius - FACE * head.side)
        return min(gaps)

    def around_faces(self, x: float, y: float, width: float, start_x: float) -> float:
        """Steers a rising shape past each face, on the side where it started. Returns its new x."""
        for head in self.heads:
            (head_x, head_y), room = head.centre, FACE * head.side + width / 2
            side = math.tanh((start_x - head_x) / 0.03)  # not a sign, as the head may move across
            push = 1.1 * room * math.exp(-max(side * (x - head_x), 0) / room) + max(side * (head_x - x), 0)
            x += side * push * smoothstep(2.6 * room, 0.3 * room, abs(y - head_y))
        return x


@dataclass(frozen=True)
class Effect:
    title: str
    icon: str  # an emoji
    seconds: float
    still_seconds: float  # the moment that "Reduce motion" shows
    shapes: Callable[[Stage, float], Iterator[Shape]]  # a pure function of the stage and the seconds since the start
    has_depth: bool = False  # some of its shapes are behind people, so the segmenter runs while it plays


def smoothstep(start: float, end: float, value: float) -> float:
    """Eases from 0 at `start` to 1 at `end`."""
    share = min(max((value - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def spring(seconds: float) -> float:
    """Grows from 0 to a little past 1, and settles."""
    return 1 - math.exp(-8 * seconds) * math.cos(13 * seconds) if seconds > 0 else 0


def directions(radians: np.ndarray) -> np.ndarray:
    """Rows of x and y, each of length 1."""
    return np.column_stack([np.cos(radians), np.sin(radians)])


@lru_cache(32)
def _random(seed: int, count: int, columns: int) -> np.ndarray:
    numbers = np.random.default_rng(seed).random((count, columns))
    numbers.flags.writeable = False
    return numbers
