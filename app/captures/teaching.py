"""Teaching a gesture: the user names it, and holds it for ten captures."""

import math
from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.state import Mode, State
from handcue.inference import Hand, HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Role
from handcue.inference.captures.shown import Shown
from handcue.inference.gestures import EMOJI, NONE, title
from handcue.inference.personalization.enrolment import look_alike

CAPTURES = 10
READY_SECONDS, GAP_SECONDS = 3.0, 0.45


class Stage(Enum):
    OFF = auto()
    NAMING = auto()
    RECORDING = auto()
    CONFIRMING = auto()  # the user sees the captured hands, before any is stored


class Teaching(QObject):
    """GUI thread. Nothing is stored until all the captures are taken, and the user has seen them."""

    changed = Signal()
    hand_shown = Signal(object)  # as `Captures.hand_shown`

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

    def see(self, shown: Shown, seconds: float) -> None:
        if self.stage is not Stage.RECORDING:
            return
        if self._due is None:
            self._due = seconds + READY_SECONDS
        if seconds < self._due:
            if not self.taken:
                self._set(self.stage, f"Make the gesture. Starting in {math.ceil(self._due - seconds)}…")
        elif shown.raised != 1:
            self._set(self.stage, "Show one hand only." if shown.raised else "Show your hand to the camera, raised.")
        else:
            self.taken.append(captures.encode(shown.moment, self._library.model_version, **self._details))
            self._hands += shown.moment.hands[-1][:1]
            self._due = seconds + GAP_SECONDS
            if len(self.taken) < CAPTURES:
                self._set(self.stage, "Hold it. Slowly turn it a little, and move it nearer and farther.")
            elif near := look_alike(self._label, self._hands):
                warning = f"This is very like “{title(near)}”, and would take its place. Nothing is stored yet."
                self._set(Stage.CONFIRMING, warning)
            else:
                self._set(Stage.CONFIRMING, "Is each of these your hand, making the gesture? Nothing is stored yet.")

    def again(self) -> None:
        """Drops the captures, and takes new ones."""
        self.taken, self._hands, self._due = [], [], None
        self._set(Stage.RECORDING, "Waiting for the camera…")

    def tell(self, advice: str) -> None:
        if self.stage is Stage.RECORDING:
            self._set(self.stage, advice)

    def keep(self) -> None:
        name = title(self._label)

        def finished(_: object) -> None:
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
