"""“That was wrong”: takes the last reaction back, and stores its pose as one that must not fire."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.inference import Reaction, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Moment, Role
from handcue.inference.gestures import NONE, WAVE, title
from handcue.inference.personalization.personalization import CONFIDENT

CORRECTABLE_MS = 30_000  # later, the key press is more likely a slip


class Question(NamedTuple):
    """If it is dismissed or never answered, nothing happens."""

    text: str
    yes: str
    no: str
    accept: Callable[[], None]


class Corrections(QObject):
    """GUI thread."""

    withdrawn = Signal(Reaction)
    asked = Signal(Question)

    def __init__(self, library: CaptureLibrary, origin: Callable[[], dict[str, str]]) -> None:
        super().__init__()
        self._library, self._origin, self._status = library, origin, library.messages.status
        self._last: tuple[Reaction, Moment] | None = None
        self._expiry = QTimer(self, singleShot=True, interval=CORRECTABLE_MS)
        self._expiry.timeout.connect(self._forget)

    def see(self, result: Result, moment: Moment) -> None:
        for reaction in result.reactions:
            self._last = reaction, moment.about(reaction.box)
            self._expiry.start()

    def that_was_wrong(self) -> None:
        last, self._last = self._last, None
        if last is None:
            self._status.emit("No recent reaction to correct.")
            return
        reaction, moment = last
        self.withdrawn.emit(reaction)
        if moment.hand is None or not moment.hand.box.overlap(reaction.box):  # an arm that is raised out of view
            self._status.emit("Taken back. No hand was seen in it, so there is no pose to ignore from now on.")
            return
        store = partial(self._store, reaction.gesture, moment, self._library.model_version, self._origin())
        pose_score = moment.hand.scores.get(reaction.gesture, 0) if moment.hand else 0
        if max(pose_score, reaction.score) >= CONFIDENT or reaction.gesture == WAVE:  # every wave has the same pose
            name = f"“{title(reaction.gesture)}”"
            text = f"Taken back. That looked like a real {name}. If Handcue ignores it from now on, it may miss yours."
            self.asked.emit(Question(text, "Ignore this pose", "Only this time", store))
        else:
            store()

    def _forget(self) -> None:
        self._last = None

    def _store(self, gesture: str, moment: Moment, version: str, origin: dict[str, str]) -> None:
        self._library.add(
            f"the correction of “{title(gesture)}”",
            Role.CORRECTION,
            NONE,
            lambda: [captures.encode(moment, version, misfired=gesture, **origin)],
            lambda _: self._status.emit(f"That pose no longer fires “{title(gesture)}”. Ctrl+Z undoes this."),
        )
