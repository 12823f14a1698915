"""The way of a frame: tracks, 3D-CNN, the user's lessons, trigger."""

import math
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from handcue.inference.decision.trigger import Cue, Evidence, Trigger
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import EMOJI, GESTURES, NONE, TWO_HANDED, WAVE
from handcue.inference.models.cnn3d import Prediction, load_cnn3d
from handcue.inference.models.runtime import model_path
from handcue.inference.personalization.personalization import Personalization, describe
from handcue.inference.results import Hand, Options, Reaction, Result
from handcue.inference.ring import Pace
from handcue.inference.tracking.tracks import Locator, Track, Tracks

MAX_GAP_SECONDS = 0.6  # frames further apart than this say nothing of what was held between them
SECOND_PALM = 0.5
# Two open palms are talk, unless they leave room for a head between them and are held this much longer.
PALMS_APART, TWO_PALMS_SECONDS = 2, 1.0
RESTING_BELOW = 0.7  # a hand wholly below this share of the picture is lying on a desk or a lap
HOPELESS = 0.06  # below this from the tracker, no answer of the 3D-CNN can keep a gesture alive
DOUBTFUL = (0.3, 0.93)  # a score between these is averaged with that of the hand in a mirror
SETTLED = 0.9  # a resting hand that was read as held so surely is not read again


@dataclass(frozen=True)
class _Seen:
    """One hand in one frame."""

    box: Box
    poses: dict[str, float]
    held: float
    extra_seconds: float = 0

    def evidence(self, gesture: str) -> Evidence:
        pose = self.poses[gesture]
        return Evidence(pose, pose if gesture == WAVE else pose * self.held, self.extra_seconds)


def _check(frame_bgr: Image) -> None:
    if not isinstance(frame_bgr, np.ndarray):
        raise TypeError(f"a frame must be a numpy array, not {type(frame_bgr).__name__}")
    if frame_bgr.dtype != np.uint8 or frame_bgr.shape[2:] != (3,) or frame_bgr.size == 0:
        raise ValueError(f"a frame must be uint8 and height x width x 3, not {frame_bgr.dtype} {frame_bgr.shape}")


def _agreed(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    """Both networks must agree on a pose: its score is their geometric mean."""
    return {name: math.sqrt(first[name] * second.get(name, 0)) for name in GESTURES}


def _supporters(seen: list[_Seen], height: int) -> dict[Cue, _Seen]:
    """For each cue, the hand that it rests on: the better one, or for two hands the weaker."""
    by_gesture = defaultdict(list)
    for hand in (hand for hand in seen if hand.box.y0 < RESTING_BELOW * height):
        for gesture, pose in hand.poses.items():
            if pose > 0.1:
                by_gesture[gesture].append(hand)
    supporters = {}
    for gesture, hands in by_gesture.items():
        hands.sort(key=lambda hand: -hand.evidence(gesture).held)
        supporters[Cue(gesture)] = hands[0]
        if len(hands) == 2 and gesture in TWO_HANDED:
            supporters[Cue(gesture, 2)] = hands[1]
        elif len(hands) == 2 and gesture == "hand_raise" and min(h.poses[gesture] for h in hands) > SECOND_PALM:
            first, second = (hand.box for hand in hands)
            are_apart = math.dist(first.centre, second.centre) >= PALMS_APART * max(first.side, second.side)
            supporters[Cue(gesture)] = replace(
                hands[0], held=hands[0].held * are_apart, extra_seconds=TWO_PALMS_SECONDS
            )
    return supporters


class Recognizer:
    """Turns one stream of frames into reactions. Use it from one thread at a time."""

    def __init__(self, model: str | os.PathLike[str] | None = None, options: Options | None = None) -> None:
        """`model` is a 3D-CNN's file, or a folder made by `handcue train`. What it lacks is the shipped one."""
        given = None if model is None else Path(model)
        folder = given if given and given.is_dir() and any(given.glob("*.onnx")) else None
        self._cnn3d = load_cnn3d(given if given and not folder else model_path(folder, "cnn3d"))
        self._locator = Locator(folder)
        self.model_version = self._cnn3d.version
        self.options = options or Options()
        self.lessons = Personalization()
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far."""
        self._trigger = Trigger()
        self._restart(float("-inf"), ())

    def _restart(self, seconds: float, shape: tuple[int, ...]) -> None:
        self._tracks, self._pace = Tracks(self._locator), Pace()
        self._seconds, self._shape, self._result = seconds, shape, Result()
        self._trigger.interrupt(seconds)

    def feed(self, frame_bgr: Image, seconds: float) -> Result:
        """Take the next frame. Ten a second are looked at; the others get the last hands, and no reaction."""
        _check(frame_bgr)
        if not math.isfinite(seconds):
            raise ValueError(f"a frame's time must be finite, not {seconds}")
        if seconds < self._seconds:
            self.reset()
        if seconds - self._seconds > MAX_GAP_SECONDS or frame_bgr.shape != self._shape:
            self._restart(seconds, frame_bgr.shape)
        self._seconds = seconds
        if not self._pace.is_due(seconds):
            return self._result
        tracks = self._tracks.update(frame_bgr, seconds)
        seen = [
            self._weigh(
                frame_bgr, track, self._read(frame_bgr, track, seconds), track.wave.update(track.detection, seconds)
            )
            for track in tracks
        ]
        supporters = _supporters(seen, len(frame_bgr))
        evidence = {cue: hand.evidence(cue.gesture) for cue, hand in supporters.items()}
        fired = self._trigger.update(evidence, self.options.threshold, seconds)
        hands = tuple(self._hand(hand, seconds) for hand in seen)
        for track, hand in zip(tracks, hands, strict=True):
            track.is_firing_soon = hand.progress > 0
        if len(hands) == 1 and hands[0].progress > 0.5 >= max((h.progress for h in self._result.hands), default=0):
            self._tracks.motion_gate.insist()  # a second hand that is arriving would change what this one means
        self._result = Result(hands)
        return Result(hands, self._reactions(fired, supporters, seconds))

    def look(self, picture_bgr: Image) -> Result:
        """One picture, as a gesture held still. The stream is left as it is."""
        _check(picture_bgr)
        tracks = self._locator.tracks(picture_bgr)
        seen = [self._weigh(picture_bgr, track, self._cnn3d.read(picture_bgr, track.detection.box)) for track in tracks]
        supporters = _supporters(seen, len(picture_bgr))
        held = [cue for cue, hand in supporters.items() if hand.evidence(cue.gesture).held >= self.options.threshold]
        fired = [cue for cue in held if cue.hands == 2 or Cue(cue.gesture, 2) not in held]
        return Result(tuple(self._hand(hand) for hand in seen), self._reactions(fired, supporters, 0))

    def describe(self, picture_bgr: Image, box: Box) -> np.ndarray:
        """The vector by which `Personalization` knows the pose of the hand in a box."""
        tracker = self._locator.tracker
        detection = tracker.follow(picture_bgr, box) or replace(tracker.sight(picture_bgr, box), box=box)
        return describe(detection, self._cnn3d.read(picture_bgr, detection.box))

    def _read(self, frame_bgr: Image, track: Track, seconds: float) -> Prediction | None:
        """The 3D-CNN runs only when its answer could change something."""
        ring, detection = track.ring, track.detection
        if detection.likeliest < HOPELESS and not self.lessons.emoji:
            ring.clear()
            return None
        if ring and track.seconds < seconds and ring.newest.held > SETTLED:
            prediction = ring.newest
        else:
            prediction = self._cnn3d.read(frame_bgr, detection.box, ring.before(seconds) if ring else None)
        ring.push(prediction, seconds)
        return prediction

    def _weigh(self, frame_bgr: Image, track: Track, prediction: Prediction | None, wave: float = 0) -> _Seen:
        detection = track.detection
        poses = _agreed(detection.poses, (prediction or detection).poses)
        best = max((score for name, score in poses.items() if name not in self.options.disabled), default=0)
        if track.in_mirror is None and DOUBTFUL[0] < best < DOUBTFUL[1]:
            tracked = self._locator.tracker.poses_in_mirror(frame_bgr, detection.box)
            track.in_mirror = _agreed(tracked, self._cnn3d.read(frame_bgr, detection.box, mirror=True).poses)
        if track.in_mirror:
            poses = {name: (poses[name] + track.in_mirror[name]) / 2 for name in GESTURES}
        poses[WAVE] = wave
        if self.lessons and prediction:
            poses = self.lessons.apply(poses, describe(detection, prediction), self.options.disabled)
        return _Seen(detection.box, poses, prediction.held if prediction else 0)

    def _emoji(self, gesture: str) -> str:
        if gesture == NONE or gesture in self.options.disabled:
            return ""
        return self.options.emoji.get(gesture) or EMOJI.get(gesture) or self.lessons.emoji.get(gesture, "")

    def _hand(self, seen: _Seen, seconds: float | None = None) -> Hand:
        threshold = self.options.threshold
        best = WAVE if seen.poses[WAVE] >= threshold else max(seen.poses, key=seen.poses.__getitem__)
        gesture = best if seen.poses[best] >= threshold else NONE
        emoji = self._emoji(gesture)
        progress = self._trigger.progress(gesture, seconds) if emoji and seconds is not None else 0
        return Hand(seen.box, gesture, emoji, seen.evidence(best).held, seen.poses, progress)

    def _reactions(self, fired: list[Cue], supporters: dict[Cue, _Seen], seconds: float) -> tuple[Reaction, ...]:
        return tuple(
            Reaction(cue.gesture, emoji, hand.evidence(cue.gesture).held, seconds, hand.box, cue.hands)
            for cue in fired
            if (emoji := self._emoji(cue.gesture)) and (hand := supporters[cue])
        )
