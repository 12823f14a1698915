"""The reactions in a picture or a video on disk."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from handcue.inference.io import media
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Reaction, Result
from handcue.inference.ring import GAP_SECONDS


def play(recognizer: Recognizer, video: Path) -> Iterator[tuple[Result, float]]:
    """A file of one frame is a picture under another name."""
    frames = media.read_video(video, GAP_SECONDS)
    if len(first := list(islice(frames, 2))) == 1:
        yield recognizer.look(first[0][0]), 0
        return
    recognizer.reset()
    for frame, seconds in chain(first, frames):
        yield recognizer.feed(frame, seconds), seconds


def reactions_in(recognizer: Recognizer, path: Path) -> Iterator[Reaction]:
    if media.is_picture(path):
        yield from recognizer.look(media.read_picture(path)).reactions
    else:
        for result, _ in play(recognizer, path):
            yield from result.reactions
