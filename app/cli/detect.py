"""`handcue detect`: reactions in pictures, videos, folders and cameras, a line each."""

import argparse
import csv
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from tqdm import tqdm

from handcue.app.cli.problems import Problems
from handcue.app.settings import SettingsFile
from handcue.app.sources.camera import Camera
from handcue.app.sources.feed import Fault, feed
from handcue.app.sources.frame import DamagedFrame
from handcue.app.sources.parse import parse_source
from handcue.app.support import home
from handcue.inference import HandcueError, Options, Reaction, Recognizer
from handcue.inference.captures.store import CaptureStore
from handcue.inference.io import media
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.parallel import map_in_order
from handcue.inference.personalization.enrolment import enrol
from handcue.inference.recordings import play

Line = str | HandcueError  # for standard output, or for standard error
Format = Callable[[str, Reaction, bool], str]  # from the input's name, a reaction, and whether it has a time

CSV_COLUMNS = ("file", "time", "gesture", "emoji", "score", "hands", "person", "x0", "y0", "x1", "y1")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_json(name: str, reaction: Reaction, is_timed: bool) -> str:
    fields = {
        "file": name,
        "gesture": reaction.gesture,
        "emoji": reaction.emoji,
        "score": round(reaction.score, 3),
        "hands": reaction.hands,
        "person": reaction.person,
        "box": [round(edge, 1) for edge in reaction.box],
    } | ({"time": round(reaction.seconds, 2)} if is_timed else {})
    # Programs on Windows often read a pipe in the system's code page, where only escapes come through whole.
    return json.dumps(fields, ensure_ascii=sys.platform == "win32" or sys.stdout.encoding.lower() != "utf-8")


def _csv_row(cells: Iterable[object]) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    safe = (f"'{one}" if isinstance(one, str) and one.startswith(FORMULA_STARTS) else one for one in cells)
    csv.writer(row := io.StringIO()).writerow(safe)
    return row.getvalue().removesuffix("\r\n")


def _as_csv(name: str, reaction: Reaction, is_timed: bool) -> str:
    time, box = round(reaction.seconds, 2) if is_timed else None, (round(edge, 1) for edge in reaction.box)
    score = round(reaction.score, 3)
    return _csv_row((name, time, reaction.gesture, reaction.emoji, score, reaction.hands, reaction.person, *box))


def _as_text(name: str, reaction: Reaction, is_timed: bool) -> str:
    when, both = f" at {reaction.seconds:.1f} s" * is_timed, ", both hands" * (reaction.hands == 2)
    return f"{name}{when}: {reaction.emoji} {reaction.gesture}{both} ({reaction.score:.2f})"


def _camera_lines(recognizer: Recognizer, camera: Camera, to_line: Format, problems: Problems) -> Iterator[Line]:
    """Until interrupted. Times count from the first frame."""
    started, last_fault = None, None
    for event in feed(camera, Event()):
        if not isinstance(event, Fault):
            started, last_fault = started or event.seconds, None
            with suppress(DamagedFrame):
                if recognizer.needs(seconds := event.seconds - started):
                    for reaction in recognizer.feed(event.bgr(), seconds).reactions:
                        yield to_line(str(camera.index), reaction, True)
        elif started is None:
            yield HandcueError(event.message)
            return
        elif event != last_fault:
            problems.tell(event.message)
            last_fault = event


def _file_lines(recognizer: Recognizer, path: Path, to_line: Format, stop: Event) -> Iterator[Line]:
    try:
        is_timed = not media.is_still(path)
        for result, _ in play(recognizer, path):
            if stop.is_set():
                return
            yield from (to_line(str(path), reaction, is_timed) for reaction in result.reactions)
    except HandcueError as error:
        yield error


def _files_lines(new_recognizer: Callable[[], Recognizer], paths: list[Path], to_line: Format) -> Iterator[Line]:
    """One file's lines come as they happen. Several files are read at once, and come in order."""
    stop = Event()  # ends the other threads' videos after Ctrl+C
    read = partial(_file_lines, to_line=to_line, stop=stop)
    try:
        if len(paths) == 1:
            yield from read(new_recognizer(), paths[0])
        else:
            for lines in map_in_order(lambda recognizer, path: list(read(recognizer, path)), paths, new_recognizer):
                yield from lines
    finally:
        stop.set()


def _inputs(arguments: list[str], problems: Problems) -> Iterator[Path | Camera]:
    for argument in arguments:
        try:
            if isinstance(source := parse_source(argument), Camera):
                yield source
            elif not (path := source.path).is_dir():
                yield path
            elif found := [file for file in media.files_in(path) if media.is_picture(file) or media.is_video(file)]:
                yield from found
            else:
                problems.add(f"{path}: no picture or video in this folder")
        except HandcueError as error:
            problems.add(str(error))


def recognizer_factory(options: Options, model: Path | None, problems: Problems) -> Callable[[], Recognizer]:
    """Makes recognizers with the window's settings, corrections and taught gestures."""
    with CaptureStore(home.captures_folder()) as store:
        personalization = enrol(store, PoseEmbedder(model), problems.tell)

    def new_recognizer() -> Recognizer:
        recognizer = Recognizer(model, options)
        recognizer.personalization = personalization
        return recognizer

    return new_recognizer


def _print(lines: Iterable[Line], problems: Problems) -> None:
    for line in lines:
        if isinstance(line, HandcueError):
            problems.add(str(line))
        else:
            with tqdm.external_write_mode():
                print(line, flush=True)


def detect(args: argparse.Namespace, problems: Problems) -> None:
    if not (arguments := args.paths + ([args.source] if args.source else [])):
        raise HandcueError("name a picture, a video, a folder or a camera's number")
    settings = SettingsFile(home.settings_path(), problems.tell).current
    options = replace(settings.options, disabled=frozenset()) if args.all_gestures else settings.options
    options = replace(options, threshold=args.threshold or options.threshold)
    model = args.model or (Path(settings.model) if settings.model else None)
    new_recognizer = recognizer_factory(options, model, problems)
    to_line = _as_json if args.json else _as_csv if args.csv else _as_text
    _print([_csv_row(CSV_COLUMNS)] if args.csv else [], problems)
    paths: list[Path] = []
    for given in _inputs(arguments, problems):
        if isinstance(given, Path):
            paths.append(given)
        else:
            _print(_files_lines(new_recognizer, paths, to_line), problems)
            paths.clear()
            _print(_camera_lines(new_recognizer(), given.set_up(settings), to_line, problems), problems)
    _print(_files_lines(new_recognizer, paths, to_line), problems)
