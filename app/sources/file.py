"""A video or a picture, played as if it were a camera."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from handcue.app.sources.frame import Frame, Picture
from handcue.inference.errors import HandcueError
from handcue.inference.io import media

MAX_RATE = 30  # frames a second
REPEAT_SECONDS = 0.1  # a picture that stays longer is sent again, as a camera would

Shot = tuple[float, float, Callable[[], Picture]]  # when it appears, for how long, and how to get it


def _is_plain_mjpeg(path: Path) -> bool:
    """Whether its frames can be passed on compressed: each is one whole JPEG, and needs no turning."""
    from handcue.inference.io.videos import open_video  # FFmpeg is large, and a camera does not need it

    with suppress(HandcueError, StopIteration), open_video(path) as (container, stream):  # `_decoded` names the cause
        if stream.name == "mjpeg":
            first = next(container.decode(stream))
            return "DISPLAYMATRIX" not in first.side_data and not first.interlaced_frame
    return False


def _jpegs(path: Path) -> Iterator[Shot]:
    from handcue.inference.io.videos import open_video

    with open_video(path) as (container, stream):
        tick, start = float(stream.time_base or 0), stream.start_time or 0
        for packet in container.demux(stream):
            if packet.size:
                yield ((packet.pts or 0) - start) * tick, (packet.duration or 0) * tick, partial(bytes, packet)


def _decoded(path: Path) -> Iterator[Shot]:
    return ((frame.seconds, frame.duration, frame.to_bgr) for frame in media.read_frames(path))


@dataclass(frozen=True)
class FileSource:
    """A video in a loop, at its own speed, or a picture held still."""

    path: Path
    title: str = ""
    can_freeze = False

    @property
    def name(self) -> str:
        return self.title or self.path.name

    def expected_wh(self) -> tuple[int, int]:
        """Raises HandcueError if the file cannot be played."""
        with closing(self.frames(Event())) as frames:
            return next(frames).size_wh()

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        started, shown = time.monotonic(), None
        for seconds, position, picture in self._timeline():
            while shown is not None and started + seconds - time.monotonic() > 1.5 * REPEAT_SECONDS:
                if stop.wait(REPEAT_SECONDS):
                    return
                yield Frame(shown[0], position=shown[1])
            if stop.wait(started + seconds - time.monotonic()):
                return
            started = max(started, time.monotonic() - seconds - 0.5 / MAX_RATE)  # never hurry to catch up
            shown = picture, position
            yield Frame(picture, position=position)

    def _timeline(self) -> Iterator[tuple[float, float, Picture]]:
        """Each picture with its time since the start and its time in the file. At most MAX_RATE a second."""
        if media.is_still(self.path):
            picture = Frame(media.read_picture(self.path)).bgr()  # shrunk once
            yield from ((seconds, 0, picture) for seconds in (0, math.inf))
        shots, offset = _jpegs if _is_plain_mjpeg(self.path) else _decoded, 0.0
        while True:
            span, end = -1, 0.0
            for seconds, duration, load in shots(self.path):
                end = seconds + max(duration, 1 / MAX_RATE)
                if (own_span := math.floor(seconds * (MAX_RATE + 1) + 0.01)) > span:
                    span = own_span
                    yield offset + seconds, seconds, load()
            offset += end
