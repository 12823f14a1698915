"""The reactions in a picture or a video on disk."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from handcue.inference.io import media
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Reaction, Result
from handcue.inference.ring import GAP_SECONDS


def play(recognizer: Recognizer, path: Path) -> Iterator[tuple[Result, float]]:
    """The result of each frame that is looked at, and its time. A file of one frame counts as a gesture held still."""
    frames = media.read_video(path, GAP_SECONDS)
    if len(first := list(islice(frames, 2))) == 1:
        yield recognizer.look(first[0][0]), 0
        return
    recognizer.reset()
    for frame, seconds in chain(first, frames):
        yield recognizer.feed(frame, seconds), seconds


def reactions_in(recognizer: Recognizer, path: Path) -> Iterator[Reaction]:
    return (reaction for result, _ in play(recognizer, path) for reaction in result.reactions)
