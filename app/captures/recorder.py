"""Capture mode: the background, and Space with its countdown and burst."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.doubts import Doubts, missing_gesture, sure_gesture
from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.prompts import names_a_gesture
from handcue.app.state import Mode, State
from handcue.inference import HandcueError
from handcue.inference.background import Background
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files, Moment, Role
from handcue.inference.gestures import NONE, title

BURST_GAP_SECONDS = 0.4
_NO_PICTURE = "There is no picture yet."


class Recorder(QObject):
    """GUI thread. Its clock is the time of the frames that it sees."""

    background_changed = Signal(object)  # a Background, or None
    caption = Signal(str)
    stored = Signal(object, str)  # a capture's files and label

    def __init__(self, library: CaptureLibrary, state: State, doubts: Doubts) -> None:
        super().__init__()
        self.label, self.person, self.sitting = NONE, "", f"{datetime.now():%Y-%m-%d %H:%M}"
        self.countdown_seconds, self.burst = 0, 1
        self.moment: Moment | None = None
        self._library, self._state, self._messages = library, state, library.messages
        self._doubts = doubts
        self._background: Background | None = None
        self._seconds = self._due = 0.0
        self._left = 0  # of the burst

    def origin(self) -> dict[str, str]:
        """The fields of a record that say who is before the camera. Outside capture mode, nobody is named."""
        if self._state.mode is not Mode.CAPTURING:
            return {}
        return {"person": captures.clean_name(self.person), "sitting": captures.clean_name(self.sitting)}

    def see(self, moment: Moment, seconds: float) -> None:
        self.moment, self._seconds = moment, seconds
        if self._left:
            self._step(moment)

    def take_background(self) -> None:
        if self.moment is None:
            self._messages.status.emit(_NO_PICTURE)
            return
        self._set_background(Background(self.moment.frames))
        self._messages.status.emit("Background taken" + (", but with a hand in it." if self.moment.hand else "."))

    def reset_background(self) -> None:
        self._set_background(None)
        self._messages.status.emit("Background reset.")

    def trigger(self) -> None:
        """Starts the countdown and the burst, or stops them."""
        if self._left:
            self.stop()
        elif self.moment is None:
            self._messages.status.emit(_NO_PICTURE)
        else:
            self._left, self._due = self.burst, self._seconds + self.countdown_seconds
            self._step(self.moment)

    def stop(self) -> None:
        self._left = 0
        self.caption.emit("")

    def forget_picture(self) -> None:
        self.stop()
        self.moment = None

    def clear(self) -> None:
        """Stops, and forgets the background and the picture."""
        self.forget_picture()
        self._set_background(None)

    def store(self, moment: Moment, label: str, prompt: str = "", then: Callable[[], object] = lambda: None) -> str:
        """Returns what the hand looks like, if that contradicts the label. The user is then asked."""
        background, version, origin = self._background, self._library.model_version, self.origin()
        moment = moment.best_first(label)
        scores = moment.hand.scores if moment.hand else {}
        looks_like = sure_gesture(label, scores, self._state.gestures) or (prompt and missing_gesture(label, scores))

        def make() -> list[Files]:
            silhouette = background and background.subtract(moment.frames[-1])
            mask = silhouette.mask if silhouette and not silhouette.camera_moved else None
            return [
                captures.encode(replace(moment, mask=mask), version, prompt=prompt, looks_like=looks_like, **origin)
            ]

        def finished(made: dict[Entry, Files]) -> None:
            ((entry, files),) = made.items()
            self.stored.emit(files, label)
            if looks_like:
                self._doubts.add(entry, files, looks_like, prompt)
            then()

        self._library.add(f"capturing “{label}”", Role.SAMPLE, label, make, finished)
        return looks_like

    def _set_background(self, background: Background | None) -> None:
        self._background = background
        self.background_changed.emit(background)

    def _step(self, moment: Moment) -> None:
        if self._seconds < self._due:
            if self._left == self.burst:
                self.caption.emit(f"Capturing in {math.ceil(self._due - self._seconds)}")
            return
        self._left, self._due = self._left - 1, self._seconds + BURST_GAP_SECONDS
        self.caption.emit(f"{self._left} to go" if self._left else "")
        try:
            label = captures.clean_label(self.label)
            if moment.hand is None and (label in self._state.gestures or names_a_gesture(label)):
                raise HandcueError(f"no hand was found that is being shown, so it cannot be “{label}”")
            unsure = (sure_gesture(label, hand.scores, self._state.gestures) for hand in moment.passed_over)
            if moment.hand is None and (gesture := next(filter(None, unsure), "")):
                raise HandcueError(f"“{title(gesture)}” is in view, but may be a picture. If it is your hand, move it")
            done = f"Stored as “{label}”. Ctrl+Z undoes this."
            self.store(moment, label, then=lambda: self._messages.status.emit(done))
        except HandcueError as error:
            self._messages.warning.emit(f"Not stored: {error}.")
