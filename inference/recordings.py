"""The reactions in a picture or a video on disk."""

from collections.abc import Iterator
from pathlib import Path

from handcue.inference import media
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Reaction, Result
from handcue.inference.ring import GAP_SECONDS


def play(recognizer: Recognizer, video: Path) -> Iterator[tuple[Result, float]]:
    recognizer.reset()
    for frame, seconds in media.read_video(video, GAP_SECONDS):
        yield recognizer.feed(frame, seconds), seconds


def reactions_in(recognizer: Recognizer, path: Path) -> Iterator[Reaction]:
    if media.is_picture(path):
        yield from recognizer.look(media.read_picture(path)).reactions
    else:
        for result, _ in play(recognizer, path):
            yield from result.reactions
