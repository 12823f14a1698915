"""The way of a frame: the observer says what is in it, and the decision fires reactions from that alone."""

import os
import warnings
from difflib import get_close_matches

import numpy as np

from handcue.inference.clock import Clock
from handcue.inference.config import CONFIG
from handcue.inference.decision.decider import Rules, decide
from handcue.inference.decision.trigger import Trigger
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI, GESTURES
from handcue.inference.observation import Observation
from handcue.inference.observer import Observer, Wanted
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Hand, Options, Result
from handcue.inference.ring import GAP_SECONDS, Pace, Ring

_UNKNOWN = "Options names an unknown gesture"
# The app's own options come from stored settings, which may still name a taught gesture that was deleted.
warnings.filterwarnings("ignore", _UNKNOWN, module=r"handcue\.")


def _check(frame_bgr: Image) -> None:
    if not isinstance(frame_bgr, np.ndarray):
        raise TypeError(f"a frame must be a numpy array, not {type(frame_bgr).__name__}")
    if frame_bgr.dtype != np.uint8 or frame_bgr.shape[2:] != (3,) or frame_bgr.size == 0:
        raise ValueError(f"a frame must be uint8 and height x width x 3, not {frame_bgr.dtype} {frame_bgr.shape}")


class Recognizer:
    """Turns one stream of frames into reactions. Use it from one thread at a time."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        options: Options | None = None,
        captures: str | os.PathLike[str] | None = None,
    ) -> None:
        """`model` is a 3D-CNN's file, or a folder made by `handcue train`. What it lacks is the shipped one.

        `captures` is a folder of captures, whose corrections and taught gestures then apply.
        """
        self._observer = Observer(model)
        self.model, self.model_version = model, self._observer.cnn3d.version
        self.taught = self._observer.cnn3d.taught  # gestures that the model was fine-tuned to know, and their emoji
        self.personalization = Personalization()
        if captures is not None:
            from handcue.inference.personalization.enrolment import load_personalization  # the store is slow to load

            self.personalization = load_personalization(captures, model)
        self._options = self._checked(options or Options())
        self.reset()

    @property
    def options(self) -> Options:
        return self._options

    @options.setter
    def options(self, options: Options) -> None:
        if options is not self._options:
            self._options = self._checked(options)

    def _checked(self, options: Options) -> Options:
        """Only a warning, as the name may be that of a gesture which is taught later."""
        known = [*EMOJI, *self.taught, *self.personalization.emoji]
        for name in sorted({*options.disabled, *options.emoji}.difference(known)):
            close = get_close_matches(name.lower(), known, 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The gestures are {', '.join(known)}."
            warnings.warn(f"{_UNKNOWN}, {name!r}, which has no effect. {hint}", stacklevel=3)
        return options

    def reset(self) -> None:
        """Forget the stream so far."""
        self._clock, self._trigger = Clock(), Trigger()
        self._shape: tuple[int, ...] = ()
        self._restart()

    def _restart(self) -> None:
        """After a gap, or a change of the frames' size."""
        self._frames: Ring[tuple[Image, tuple[Hand, ...]]] = Ring()
        self._pace, self._result, self._is_resting = Pace(), Result(), False
        self.observation: Observation | None = None  # of the last frame that was looked at
        self._observer.interrupt()
        self._trigger.interrupt(self._clock.seconds)

    def wants(self, seconds: float) -> bool:
        """Whether `feed` would look at a frame of this time. The others need not be decoded."""
        return self._clock.runs_backwards(seconds) or self._pace.wants(seconds)

    def needs(self, seconds: float) -> bool:
        """Like `wants`, but false for a frame that would only go into the history, as no hand is in view."""
        return self._clock.runs_backwards(seconds) or self._pace.wants(seconds - GAP_SECONDS * self._is_resting)

    def history(self) -> tuple[tuple[Image, ...], tuple[tuple[Hand, ...], ...]]:
        """The four frames that were last looked at, oldest first, and the hands in each. Empty before any frame."""
        recent = self._frames.last_four()
        return tuple(frame for frame, _ in recent), tuple(hands for _, hands in recent)

    def feed(self, frame_bgr: Image, seconds: float) -> Result:
        """Take the next frame. Ten a second are looked at; the others get the last hands, and no reaction."""
        _check(frame_bgr)
        if self._clock.runs_backwards(seconds):
            self.reset()
        gap, seconds = self._clock.advance(seconds), self._clock.seconds
        if frame_bgr.shape != self._shape:
            self._shape = frame_bgr.shape
            self._observer.reset()
            self._restart()
        elif gap > CONFIG.stream.max_gap_seconds:
            self._restart()
        if (is_needed := self.needs(seconds)) and self._is_resting:
            self._pace.skip()
        if not self._pace.is_due(seconds):
            return self._result
        result, self._is_resting = self._result, False
        if is_needed:
            self.observation = seen = self._observer.observe(frame_bgr, seconds, self._wanted())
            result = decide(seen, self._rules(), self._trigger)
            self._is_resting = not (seen.hands or seen.arms or self._result.hands)
            self._result = Result(result.hands, (), result.people)
        self._frames.push((frame_bgr, result.hands), seconds)
        return result

    def look(self, picture_bgr: Image) -> Result:
        """One picture, as a gesture held still. The stream is left as it is."""
        _check(picture_bgr)
        return decide(self._observer.observe_picture(picture_bgr, self._wanted()), self._rules(), None)

    def _wanted(self) -> Wanted:
        return Wanted([name for name in GESTURES if name not in self.options.disabled], bool(self.personalization))

    def _rules(self) -> Rules:
        return Rules(self.options, self.personalization, self._observer.fusion, self.taught)
