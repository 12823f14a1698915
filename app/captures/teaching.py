"""Teaching a gesture: the user names it, and holds it for ten captures."""

import math
from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.state import Mode, State
from handcue.inference import Hand, HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Moment, Role
from handcue.inference.gestures import EMOJI, NONE, title
from handcue.inference.personalization.enrolment import look_alike

CAPTURES = 10
READY_SECONDS, GAP_SECONDS = 3.0, 0.45


class Stage(Enum):
    OFF = auto()
    NAMING = auto()
    RECORDING = auto()
    CONFIRMING = auto()  # the pose passes for another gesture


class Teaching(QObject):
    """GUI thread. Nothing is stored until all the captures are taken."""

    changed = Signal()

    def __init__(self, library: CaptureLibrary, state: State, origin: Callable[[], dict[str, str]]) -> None:
        super().__init__()
        self.stage, self.advice = Stage.OFF, ""
        self.taken: list[Files] = []  # encoded at once: as frames, they would take a hundred megabytes
        self._hands: list[Hand] = []
        self._library, self._state, self._origin = library, state, origin
        self._label = ""
        self._details: dict[str, str] = {}
        self._due: float | None = None

    def begin(self) -> None:
        self._details, self._due = self._origin(), None
        self._state.enter(Mode.TEACHING)
        self._set(Stage.NAMING, f"Handcue stores {CAPTURES} captures of you making it, on this computer only.")

    def record(self, name: str, emoji: str) -> None:
        try:
            if (label := captures.clean_label(name)) in (NONE, *EMOJI):
                raise HandcueError("give it a name that no built-in gesture has")
            if not emoji:
                raise HandcueError("give it an emoji")
        except HandcueError as error:
            self._set(Stage.NAMING, f"Not yet: {error}.")
            return
        self._label, self._details["emoji"] = label, emoji
        self._set(Stage.RECORDING, "Waiting for the camera…")

    def see(self, moment: Moment, seconds: float) -> None:
        if self.stage is not Stage.RECORDING:
            return
        if self._due is None:
            self._due = seconds + READY_SECONDS
        if seconds < self._due:
            if not self.taken:
                self._set(self.stage, f"Make the gesture. Starting in {math.ceil(self._due - seconds)}…")
        elif len(moment.hands[-1]) != 1:
            self._set(self.stage, "Show one hand only." if moment.hand else "Show your hand to the camera.")
        else:
            self.taken.append(captures.encode(moment, self._library.model_version, **self._details))
            self._hands += moment.hands[-1]
            self._due = seconds + GAP_SECONDS
            if len(self.taken) < CAPTURES:
                self._set(self.stage, "Hold it. Slowly turn it a little, and move it nearer and farther.")
            elif near := look_alike(self._label, self._hands):
                warning = f"This is very like “{title(near)}”, and would take its place. Nothing is stored yet."
                self._set(Stage.CONFIRMING, warning)
            else:
                self.keep()

    def keep(self) -> None:
        name = title(self._label)

        def finished(_: list[Files]) -> None:
            self._library.messages.status.emit(f"“{name}” is taught. Try it.")

        text = f"teaching “{name}”, with its {CAPTURES} captures"
        self._library.add(text, Role.TAUGHT, self._label, self.taken.copy, finished)
        self.end()

    def end(self) -> None:
        self.taken, self._hands = [], []
        self._state.leave(Mode.TEACHING)
        self._set(Stage.OFF, "")

    def _set(self, stage: Stage, advice: str) -> None:
        self.stage, self.advice = stage, advice
        self.changed.emit()
