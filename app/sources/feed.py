"""A source made dependable: faults become messages, and it is opened again until it works."""

from collections.abc import Iterator
from contextlib import closing
from threading import Event
from typing import NamedTuple

from handcue.app.sources.frame import Frame
from handcue.app.sources.source import Source
from handcue.app.support.errors import explain
from handcue.inference.errors import HandcueError

FROZEN_SECONDS = 2.0
RETRY_SECONDS = 1.0
MAX_DAMAGED = 60  # frames in a row


class Fault(NamedTuple):
    message: str


def feed(source: Source, stop: Event) -> Iterator[Frame | Fault]:
    """A camera's repeated frames are dropped, so a frozen picture can fire nothing."""
    last = None
    while not stop.is_set():
        try:
            with closing(source.frames(stop)) as frames:
                changed = None
                for frame in _until_damaged(frames, source.name):
                    fingerprint = frame.fingerprint() if source.can_freeze else None
                    changed = changed or frame.seconds
                    if fingerprint is None or fingerprint != last:
                        last, changed = fingerprint, frame.seconds
                        yield frame
                    elif frame.seconds - changed > FROZEN_SECONDS:
                        raise HandcueError(f"{source.name} is frozen. It may be unplugged, or its shutter closed.")
        except Exception as error:
            yield Fault(explain(error))
        stop.wait(RETRY_SECONDS)


def _until_damaged(frames: Iterator[Frame], name: str) -> Iterator[Frame]:
    """Frames are decoded later, and not all of them, so each is judged when the next arrives."""
    previous, in_a_row = None, 0
    for frame in frames:
        if previous and previous.is_damaged is not None:
            in_a_row = in_a_row + 1 if previous.is_damaged else 0
        if in_a_row >= MAX_DAMAGED:
            raise HandcueError(f"{name} sends only damaged frames. Try another resolution, cable or port.")
        yield (previous := frame)
