"""`handcue detect`: reactions in pictures, videos, folders and cameras, a line each."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from threading import Event

from handcue.app.cli.problems import Problems
from handcue.app.sources.camera import Camera
from handcue.app.sources.feed import Fault, feed
from handcue.inference import HandcueError, Reaction, Recognizer
from handcue.inference.io import media
from handcue.inference.recordings import reactions_in


def _line(name: str, reaction: Reaction, timed: bool, as_json: bool) -> str:
    if as_json:
        fields = {"file": name, "gesture": reaction.gesture, "emoji": reaction.emoji, "score": round(reaction.score, 3)}
        line = {**fields, "hands": reaction.hands} | ({"time": round(reaction.seconds, 2)} if timed else {})
        return json.dumps(line, ensure_ascii=sys.stdout.encoding.lower() != "utf-8")
    when, both = f" at {reaction.seconds:.1f} s" * timed, ", both hands" * (reaction.hands == 2)
    return f"{name}{when}: {reaction.emoji} {reaction.gesture}{both} ({reaction.score:.2f})"


def _watch(recognizer: Recognizer, camera: Camera, problems: Problems) -> Iterator[Reaction]:
    """Until interrupted. Times count from the first frame."""
    started, last = None, None
    recognizer.reset()
    for event in feed(camera, Event()):
        if not isinstance(event, Fault):
            started, last = started or event.seconds, None
            yield from recognizer.feed(event.bgr, event.seconds - started).reactions
        elif started is None:
            raise HandcueError(event.message)
        elif event != last:
            problems.tell(event.message)
            last = event


def _inputs(arguments: list[str], problems: Problems) -> Iterator[Path | Camera]:
    for argument in arguments:
        path = Path(argument)
        if argument.isdecimal() and not path.exists():
            yield Camera(int(argument))
        elif not path.is_dir():
            yield path
        elif found := [file for file in media.files_in(path) if media.is_picture(file) or media.is_video(file)]:
            yield from found
        else:
            problems.add(f"{path}: no picture or video in this folder")


def detect(recognizer: Recognizer, arguments: list[str], as_json: bool, problems: Problems) -> None:
    for given in _inputs(arguments, problems):
        if isinstance(given, Camera):
            name, timed, reactions = str(given.index), True, _watch(recognizer, given, problems)
        else:
            name, timed, reactions = str(given), not media.is_picture(given), reactions_in(recognizer, given)
        try:
            for reaction in reactions:
                print(_line(name, reaction, timed, as_json), flush=True)
        except HandcueError as error:
            problems.add(str(error))
