"""Frames with their times, and the choice of those that a steady reader would see."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from handcue.inference.geometry import Image

MAX_REPEAT_SECONDS = 60  # so that a tiny file which claims to last for years is still read at once


@dataclass(frozen=True)
class Frame:
    seconds: float  # since the first frame
    duration: float  # as the file states it; a frame stays on screen until the next one all the same
    to_bgr: Callable[[], Image]


def _repeats(frame: Frame, last_seconds: float, until: float, gap: float) -> Iterator[tuple[Image, float]]:
    to_bgr = cache(frame.to_bgr)
    for number in range(1, math.ceil(min(until - last_seconds, MAX_REPEAT_SECONDS) / gap - 0.5)):
        yield to_bgr(), last_seconds + number * gap


def resample(frames: Iterable[Frame], gap_seconds: float) -> Iterator[tuple[Image, float]]:
    """One picture for each span of `gap_seconds`. A frame that stays on screen repeats; others are skipped."""
    on_screen, last_seconds, last_span = None, 0.0, -1
    for frame in frames:
        if (span := math.floor(frame.seconds / gap_seconds + 0.01)) > last_span:
            if on_screen:
                yield from _repeats(on_screen, last_seconds, frame.seconds, gap_seconds)
            yield frame.to_bgr(), frame.seconds
            last_seconds, last_span = frame.seconds, span
        on_screen = frame
    if on_screen:
        yield from _repeats(on_screen, last_seconds, on_screen.seconds + on_screen.duration, gap_seconds)
