"""A source made dependable: faults become messages, and it is opened again until it works."""

import time
from collections.abc import Iterator
from contextlib import closing
from threading import Event
from typing import NamedTuple

import numpy as np

from handcue.app.sources.source import Source, within_limit
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image

FROZEN_SECONDS = 2.0
RETRY_SECONDS = 1.0


class Frame(NamedTuple):
    bgr: Image
    seconds: float  # on the monotonic clock


class Fault(NamedTuple):
    message: str


def feed(source: Source, stop: Event) -> Iterator[Frame | Fault]:
    """A camera's repeated frames are dropped, so a frozen picture can fire nothing."""
    last = np.empty(0)
    while not stop.is_set():
        try:
            with closing(source.frames(stop)) as frames:
                changed = None
                for frame in frames:
                    now, sample = time.monotonic(), frame[::7, ::7]
                    changed = changed or now
                    if not (source.can_freeze and np.array_equal(sample, last)):
                        last, changed = sample, now
                        yield Frame(within_limit(frame), now)
                    elif now - changed > FROZEN_SECONDS:
                        raise HandcueError(f"{source.name} is frozen. It may be unplugged, or its shutter closed.")
        except HandcueError as error:
            yield Fault(str(error))
        stop.wait(RETRY_SECONDS)
