"""Where frames come from. A camera, a file and the demo are one kind of source."""

import itertools
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Protocol

from handcue import assets
from handcue.inference.geometry import Image, fitted, shrink
from handcue.inference.io import media

MAX_SIDE = 1920
MAX_RATE = 30  # frames a second
PICTURE_RATE = 10


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def can_freeze(self) -> bool:
        """Whether a repeated frame is a fault. No two frames of a working camera are the same."""

    def frames(self, stop: Event) -> Generator[Image, None, None]:
        """Frames as they happen, until `stop` is set. Raises HandcueError with the cause of a fault."""


def within_limit(frame_bgr: Image) -> Image:
    height, width = frame_bgr.shape[:2]
    return (
        shrink(frame_bgr, fitted((width, height), (MAX_SIDE, MAX_SIDE))) if max(height, width) > MAX_SIDE else frame_bgr
    )


@dataclass(frozen=True)
class FileSource:
    """A video in a loop, at its own speed, or a picture held still."""

    path: Path
    can_freeze = False

    @property
    def name(self) -> str:
        return "Demo" if self == DEMO else self.path.name

    def _once(self) -> Iterator[tuple[Image, float]]:
        if media.is_picture(self.path):
            picture = within_limit(media.read_picture(self.path))
            return ((picture, number / PICTURE_RATE) for number in itertools.count())
        return media.read_video(self.path, 1 / (MAX_RATE + 1))

    def check(self) -> None:
        next(self._once(), None)

    def frames(self, stop: Event) -> Generator[Image, None, None]:
        while not stop.is_set():
            started = time.monotonic() + 1 / MAX_RATE
            for frame, seconds in self._once():
                if stop.wait(started + seconds - time.monotonic()):
                    return
                started = max(started, time.monotonic() - seconds - 1 / MAX_RATE / 2)  # never hurry to catch up
                yield frame


DEMO = FileSource(assets.FOLDER / "demo.webm")
