"""The way of a frame: tracking finds the hands, scoring names their poses, and the decision fires reactions."""

import math
import os

import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.decision.decider import decide
from handcue.inference.decision.scoring import Scorer
from handcue.inference.decision.trigger import Trigger
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import EMOJI
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.models.runtime import model_paths
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Hand, Options, Result
from handcue.inference.ring import Pace, Ring
from handcue.inference.tracking.tracks import Attention, Locator, Track, Tracks


def _check(frame_bgr: Image) -> None:
    if not isinstance(frame_bgr, np.ndarray):
        raise TypeError(f"a frame must be a numpy array, not {type(frame_bgr).__name__}")
    if frame_bgr.dtype != np.uint8 or frame_bgr.shape[2:] != (3,) or frame_bgr.size == 0:
        raise ValueError(f"a frame must be uint8 and height x width x 3, not {frame_bgr.dtype} {frame_bgr.shape}")


class Recognizer:
    """Turns one stream of frames into reactions. Use it from one thread at a time."""

    def __init__(self, model: str | os.PathLike[str] | None = None, options: Options | None = None) -> None:
        """`model` is a 3D-CNN's file, or a folder made by `handcue train`. What it lacks is the shipped one."""
        cnn3d, self._locator = load_cnn3d(model_paths(model)["cnn3d"]), Locator(model)
        self._scorer = Scorer(self._locator.tracker, cnn3d)
        self.model, self.model_version = model, cnn3d.version
        self.options = options or Options()
        self.personalization = Personalization()
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far."""
        self._trigger = Trigger()
        self._restart(float("-inf"), ())

    def _restart(self, seconds: float, shape: tuple[int, ...]) -> None:
        self._tracks, self._pace, self._attention = Tracks(self._locator), Pace(), Attention()
        self._seconds, self._shape, self._result = seconds, shape, Result()
        self._frames: Ring[tuple[Image, tuple[Hand, ...]]] = Ring()
        self._trigger.interrupt(seconds)

    def wants(self, seconds: float) -> bool:
        """Whether `feed` would look at a frame of this time. The others need not be decoded."""
        return seconds < self._seconds or self._pace.wants(seconds)

    def history(self) -> tuple[tuple[Image, ...], tuple[tuple[Hand, ...], ...]]:
        """The four frames that were last looked at, oldest first, and the hands in each. Empty before any frame."""
        recent = self._frames.last_four()
        return tuple(frame for frame, _ in recent), tuple(hands for _, hands in recent)

    def feed(self, frame_bgr: Image, seconds: float) -> Result:
        """Take the next frame. Ten a second are looked at; the others get the last hands, and no reaction."""
        _check(frame_bgr)
        if not math.isfinite(seconds):
            raise ValueError(f"a frame's time must be finite, not {seconds}")
        if seconds < self._seconds:
            self.reset()
        if seconds - self._seconds > CONFIG.stream.max_gap_seconds or frame_bgr.shape != self._shape:
            self._restart(seconds, frame_bgr.shape)
        self._seconds = seconds
        if not self._pace.is_due(seconds):
            return self._result
        tracks = self._tracks.update(frame_bgr, seconds, self._attention)
        result = self._decide(frame_bgr, tracks, self._trigger, seconds)
        hands, before = result.hands, max((hand.progress for hand in self._result.hands), default=0)
        watched = frozenset(track for track, hand in zip(tracks, hands, strict=True) if hand.progress)
        self._attention = Attention(watched, search_now=len(hands) == 1 and hands[0].progress > 0.5 >= before)
        self._result = Result(hands)
        self._frames.push((frame_bgr, hands), seconds)
        return result

    def look(self, picture_bgr: Image) -> Result:
        """One picture, as a gesture held still. The stream is left as it is."""
        _check(picture_bgr)
        return self._decide(picture_bgr, self._locator.tracks(picture_bgr), None, 0)

    @property
    def lessons(self) -> Personalization:
        return self.personalization

    @lessons.setter
    def lessons(self, personalization: Personalization) -> None:
        self.personalization = personalization

    def describe(self, picture_bgr: Image, box: Box) -> np.ndarray:
        return PoseEmbedder(self.model).embed(picture_bgr, box)

    def _decide(self, frame_bgr: Image, tracks: list[Track], trigger: Trigger | None, seconds: float) -> Result:
        options = self.options
        hands = [
            self._scorer.score(frame_bgr, track, seconds, self.personalization, options.disabled) for track in tracks
        ]
        known = {**self.personalization.emoji, **EMOJI}
        emoji = {name: options.emoji.get(name) or known[name] for name in known if name not in options.disabled}
        return decide(hands, len(frame_bgr), options.threshold, emoji, trigger, seconds)
