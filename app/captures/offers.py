"""Reactions and near misses, from the camera or from a recording, that wait in memory to be kept or dropped."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.library import CaptureLibrary, Model
from handcue.app.captures.near_misses import NearMisses
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import Options, Recognizer, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import MAX_LABEL, Files, Moment, Role
from handcue.inference.config import CONFIG
from handcue.inference.io import media

MAX_OFFERS = 100
STEP_SECONDS = 2  # of a recording, that are searched between two reports


@dataclass(frozen=True, eq=False)
class Offer:
    files: Files
    person: str = ""
    seconds: float | None = None  # into its recording


class Offers(QObject):
    """GUI thread."""

    changed = Signal()

    def __init__(self, library: CaptureLibrary) -> None:
        super().__init__()
        self.waiting: list[Offer] = []
        self.is_searching, self.progress = False, ""
        self._library, self._tasks = library, TaskQueue()
        self._tasks.failed.connect(library.messages.warning)

    def keep(self, offer: Offer, label: str, person: str) -> None:
        label = captures.clean_label(label)
        record = captures.amended(offer.files[captures.RECORD], person=captures.clean_name(person))
        self._library.add(f"keeping “{label}”", Role.SAMPLE, label, lambda: [offer.files | {captures.RECORD: record}])
        self.drop(offer)

    def drop(self, offer: Offer) -> None:
        self.waiting = [other for other in self.waiting if other is not offer]
        self.changed.emit()

    def close(self) -> None:
        self._tasks.close()


class CameraOffers(Offers):
    """The newest push the oldest out."""

    def __init__(self, library: CaptureLibrary, origin: Callable[[], dict[str, str]]) -> None:
        super().__init__(library)
        self._origin = origin
        self._near_misses: NearMisses | None = None

    def set_collecting(self, collecting: bool) -> None:
        self._near_misses = NearMisses() if collecting else None

    def see(self, result: Result, moment: Moment, threshold: float, seconds: float) -> None:
        for found, _ in self._near_misses.update(result, moment, threshold, seconds) if self._near_misses else ():
            origin = self._origin()
            encode = partial(captures.encode, found, self._library.model_version, **origin)
            self._tasks.run(encode, partial(self._add, origin.get("person", "")))

    def _add(self, person: str, files: Files) -> None:
        self.waiting = [*self.waiting, Offer(files, person)][-MAX_OFFERS:]
        self.changed.emit()


def mine(path: Path, model: Model, options: Options) -> Generator[tuple[list[Offer], float], None, None]:
    """Goes through a recording a little at a time. Yields what it found, and how far it has come in seconds."""
    recognizer, near_misses = Recognizer(model, replace(options, everyone=True)), NearMisses()
    sitting = captures.clean_name(path.name.encode(errors="replace").decode()[: MAX_LABEL // 2])

    def offers(found: list[tuple[Moment, float]]) -> list[Offer]:
        version = recognizer.model_version
        return [Offer(captures.encode(moment, version, sitting=sitting), seconds=at) for moment, at in found]

    seconds = reported = 0.0
    for frame, seconds in media.read_video(path, CONFIG.stream.gap_seconds):
        result = recognizer.feed(frame, seconds)
        found = near_misses.update(result, Moment(*recognizer.history()), options.threshold, seconds)
        if found or seconds - reported >= STEP_SECONDS:
            yield offers(found), (reported := seconds)
    yield offers(near_misses.over_by(math.inf)), seconds


def clock(seconds: float) -> str:
    return str(timedelta(seconds=int(seconds))).removeprefix("0:")


class RecordingOffers(Offers):
    """Loses none: while too many wait, the search rests."""

    def __init__(self, library: CaptureLibrary, options: Callable[[], Options]) -> None:
        super().__init__(library)
        self._options = options
        self._search: Generator[tuple[list[Offer], float], None, None] | None = None
        self._name, self._found, self._is_resting = "", 0, False
        self._tasks.failed.connect(self._on_failed)
        self.changed.connect(self._resume)

    def search(self, path: Path) -> None:
        """Drops what is left of the last recording."""
        self.waiting, self._name, self._found = [], path.name, 0
        self._search = mine(path, self._library.model, self._options())
        self.is_searching, self._is_resting, self.progress = True, True, f"Searching {path.name}…"
        self.changed.emit()

    def close(self) -> None:
        super().close()
        if self._search:
            self._search.close()

    def _resume(self) -> None:
        if self._is_resting and (search := self._search) and len(self.waiting) < MAX_OFFERS:
            self._is_resting = False
            self._tasks.run(lambda: next(search, None), partial(self._on_step, search))

    def _on_step(self, search: object, step: tuple[list[Offer], float] | None) -> None:
        if search is not self._search:
            return
        if step:
            self.waiting, self._found = self.waiting + step[0], self._found + len(step[0])
            self.progress = f"Searching {self._name}: {self._found} found in the first {clock(step[1])}."
        else:
            self.progress = f"{self._name} is searched: {self._found} found."
        self.is_searching = self._is_resting = step is not None
        self.changed.emit()

    def _on_failed(self, message: str) -> None:
        self.is_searching, self.progress = False, message
        self.changed.emit()
