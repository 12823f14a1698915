"""The pipeline's recognition thread: the only one that calls the recognizer. It also makes the window's previews."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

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


def _mirrored(bgra: Image, size_wh: tuple[int, int]) -> Image:
    """Scaled and mirrored in one pass. Qt could do it as it paints, but would hold up every Python thread."""
    x, y = bgra.shape[1] / size_wh[0], bgra.shape[0] / size_wh[1]
    if x == y == 1 or x > 2.5:
        return cv2.flip(bgra if x == 1 else shrink(bgra, size_wh), 1)
    to_source = np.array([[-x, 0, bgra.shape[1] - (x + 1) / 2], [0, y, (y - 1) / 2]])
    return cv2.warpAffine(bgra, to_source, size_wh, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)


def _is_due(frame: Frame, controls: Controls) -> bool:
    if (recognizer := controls.recognizer) is None:
        return False
    return (recognizer.wants if controls.keeps_history else recognizer.needs)(frame.seconds)


class Recognition:
    def __init__(self, on_look: Callable[[Result, Moment, float], object], set_fault: Callable[[str], object]) -> None:
        self._on_look, self._set_fault = on_look, set_fault
        self._result = Result()
        self._started = self._previewed = 0.0

    @staticmethod
    def wants(frame: Frame, controls: Controls) -> bool:
        """Any thread. Waking this one for nothing would cost as much as a small network."""
        return bool(controls.view_wh) or _is_due(frame, controls)

    def look(self, frame: Frame, controls: Controls) -> None:
        """A frame that the recognizer does not want is not decoded."""
        recognizer = controls.recognizer
        if recognizer is None or controls.personalization is None:
            self._result = Result()
            return
        if controls.started != self._started:
            self._result, self._started = Result(), controls.started
            recognizer.reset()
        if not _is_due(frame, controls):
            return
        frame_bgr = frame.bgr()
        recognizer.personalization, recognizer.options = controls.personalization, controls.options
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
        mirrored = _mirrored((frame.staged or frame).bgra(), size_wh)
        silhouette = controls.background.subtract(frame.bgr()) if controls.background else None
        return Preview(mirrored, frame.size_wh(), result.hands, silhouette, result.people, frame.position_seconds)
