"""The pipeline's recognition thread: the only one that calls the recognizer. It also makes the window's previews."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2

from handcue.app.pipeline.controls import Controls
from handcue.app.sources.frame import MAX_SIDE, Frame
from handcue.app.support.errors import explain
from handcue.inference import Hand, Result
from handcue.inference.background import Silhouette
from handcue.inference.captures.capture import Moment
from handcue.inference.geometry import Image, fitted, shrink
from handcue.inference.results import Person

SPARING_SECONDS = 0.05  # previews at least this far apart are every second frame


@dataclass(frozen=True)
class Preview:
    mirrored_bgra: Image  # at the view's size
    frame_wh: tuple[int, int]
    hands: tuple[Hand, ...]
    silhouette: Silhouette | None
    people: tuple[Person, ...] = ()
    position_seconds: float = 0  # in a file that loops


class Recognition:
    def __init__(self, on_look: Callable[[Result, Moment, float], object], set_fault: Callable[[str], object]) -> None:
        self._on_look, self._set_fault = on_look, set_fault
        self._result = Result()
        self._started = self._previewed = 0.0

    def look(self, frame: Frame, controls: Controls) -> None:
        """A frame that the recognizer does not want is not decoded."""
        recognizer = controls.recognizer
        if recognizer is None or controls.personalization is None:
            self._result = Result()
            return
        if controls.started != self._started:
            self._result, self._started = Result(), controls.started
            recognizer.reset()
        if not recognizer.wants(frame.seconds):
            return
        frame_bgr = frame.bgr()
        recognizer.options, recognizer.personalization = controls.options, controls.personalization
        try:
            self._result = recognizer.feed(frame_bgr, frame.seconds)
        except Exception as error:
            self._result = Result()
            recognizer.reset()
            self._set_fault(f"Gestures are not recognised. {explain(error)}")
        else:
            self._set_fault("")
            self._on_look(self._result, Moment(*recognizer.history()), frame.seconds)

    def preview(self, frame: Frame, controls: Controls) -> Preview | None:
        """With the hands of the last look. None if the window does not need this frame."""
        is_smooth = controls.previews_every_frame or controls.overlay.is_animating(frame.seconds)
        if controls.view_wh is None or not (is_smooth or frame.seconds - self._previewed > SPARING_SECONDS):
            return None
        self._previewed, result, (width, height) = frame.seconds, self._result, controls.view_wh
        size_wh = fitted(frame.size_wh(), (min(width, MAX_SIDE), min(height, MAX_SIDE)))
        mirrored = cv2.cvtColor(shrink(frame.bgr(), size_wh), cv2.COLOR_BGR2BGRA)
        cv2.flip(mirrored, 1, mirrored)
        silhouette = controls.background.subtract(frame.bgr()) if controls.background else None
        return Preview(mirrored, frame.size_wh(), result.hands, silhouette, result.people, frame.position_seconds)
