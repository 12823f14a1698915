"""The way of a frame: tracking finds the hands, scoring names their poses, and the decision fires reactions."""

import os
import warnings
from difflib import get_close_matches

import numpy as np

from handcue.inference.attention import Attention
from handcue.inference.clock import Clock
from handcue.inference.config import CONFIG
from handcue.inference.decision.decider import Decider
from handcue.inference.decision.scenery import Scenery
from handcue.inference.decision.scoring import ScoredHand, Scorer
from handcue.inference.decision.trigger import Trigger
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verifier
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Hand, Options, Result
from handcue.inference.ring import GAP_SECONDS, Pace, Ring
from handcue.inference.tracking.people import People
from handcue.inference.tracking.tracks import Locator, Scene, Tracks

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

    def __init__(self, model: str | os.PathLike[str] | None = None, options: Options | None = None) -> None:
        """`model` is a 3D-CNN's file, or a folder made by `handcue train`. What it lacks is the shipped one."""
        paths, self._locator = model_paths(model), Locator(model)
        cnn3d = load_cnn3d(paths["cnn3d"])
        self._scorer = Scorer(cnn3d, Verifier(paths["verifier"]))
        self.model, self.model_version = model, cnn3d.version
        self.taught = cnn3d.taught  # gestures that the model was fine-tuned to know, and their emoji
        self.personalization = Personalization()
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
        self._clock, self._trigger, self._people = Clock(), Trigger(), People()
        self._shape: tuple[int, ...] = ()
        self._restart()

    def _restart(self) -> None:
        """After a gap, or a change of the frames' size."""
        self._tracks, self._pace, self._attention = Tracks(self._locator, self._people), Pace(), Attention()
        self._frames: Ring[tuple[Image, tuple[Hand, ...]]] = Ring()
        self._result, self._is_resting = Result(), False
        self._trigger.interrupt(self._clock.seconds)

    def wants(self, seconds: float) -> bool:
        """Whether `feed` would look at a frame of this time. The others need not be decoded."""
        return self._clock.runs_backwards(seconds) or self._pace.wants(seconds)

    def needs(self, seconds: float) -> bool:
        """Like `wants`, but false for a frame that would only go into the history, as no gesture is under way."""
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
            self._shape, self._scenery, self._people = frame_bgr.shape, Scenery(frame_bgr), People()
            self._restart()
        elif gap > CONFIG.stream.max_gap_seconds:
            self._restart()
        if (is_needed := self.needs(seconds)) and self._is_resting:
            self._pace.skip()
        if not self._pace.is_due(seconds):
            return self._result
        result = self._recognize(frame_bgr, seconds) if is_needed else self._result
        self._is_resting = is_needed and self._attention.may_rest
        self._frames.push((frame_bgr, result.hands), seconds)
        return result

    def _recognize(self, frame_bgr: Image, seconds: float) -> Result:
        scene = self._tracks.update(frame_bgr, seconds, self._attention)
        hands, emoji = self._score(frame_bgr, scene, seconds, self._attention), self._emoji()
        posed = {hand.id: hand.detection.box for hand in hands if max(hand.poses.values()) >= self.options.threshold}
        scenery = self._scenery.among(posed, frame_bgr, seconds, self._attention.watched)
        result = Decider(hands, scenery, scene.people, self.options, emoji).decide(self._trigger, seconds)

        by_id = {hand.id: shown for hand, shown in zip(hands, result.hands, strict=True)}
        self._attention = self._attention.after(by_id, emoji, *self._trigger.fired(by_id, seconds))
        self._result = Result(result.hands, (), result.people)
        return result

    def look(self, picture_bgr: Image) -> Result:
        """One picture, as a gesture held still. The stream is left as it is."""
        _check(picture_bgr)
        scene = self._locator.scene(picture_bgr)
        hands = self._score(picture_bgr, scene, 0, None)
        return Decider(hands, (), scene.people, self.options, self._emoji()).decide(None, 0)

    def _score(self, frame_bgr: Image, scene: Scene, seconds: float, attention: Attention | None) -> list[ScoredHand]:
        return [
            self._scorer.score(frame_bgr, one, seconds, self.options, self.personalization, attention)
            for one in scene.tracks
        ]

    def _emoji(self) -> dict[str, str]:
        """Of the gestures that are on."""
        options, known = self.options, self.taught | self.personalization.emoji | EMOJI
        return {name: options.emoji.get(name) or emoji for name, emoji in known.items() if name not in options.disabled}
