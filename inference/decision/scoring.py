"""Gives each tracked hand a score for every gesture, from the networks and the user's own examples."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from handcue.inference.config import CONFIG
from handcue.inference.decision.wave import Wave
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import GESTURES, WAVE
from handcue.inference.models.cnn3d import Cnn3d, Prediction
from handcue.inference.models.embedding import embed
from handcue.inference.models.tracker import HandDetection, Tracker
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.ring import Ring
from handcue.inference.tracking.tracks import Track


@dataclass(frozen=True)
class ScoredHand:
    box: Box
    poses: dict[str, float]
    held: float  # the probability that the hand is still


@dataclass
class _History:
    ring: Ring[Prediction] = field(default_factory=Ring)
    wave: Wave = field(default_factory=Wave)
    mirrored: tuple[HandDetection, dict[str, float]] | None = None  # the scores of one detection's mirror image


def _agreed(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    """Both networks must agree on a pose: its score is their geometric mean."""
    return {name: math.sqrt(first[name] * second.get(name, 0)) for name in GESTURES}


class Scorer:
    def __init__(self, tracker: Tracker, cnn3d: Cnn3d) -> None:
        self._tracker, self._cnn3d = tracker, cnn3d
        self._histories: WeakKeyDictionary[Track, _History] = WeakKeyDictionary()

    def score(
        self, frame_bgr: Image, track: Track, seconds: float, own: Personalization, disabled: Collection[str]
    ) -> ScoredHand:
        history, detection = self._histories.setdefault(track, _History()), track.detection
        prediction = self._predict(frame_bgr, track, history.ring, seconds, bool(own.emoji))
        poses = _agreed(detection.poses, (prediction or detection).poses)
        best = max((score for name, score in poses.items() if name not in disabled), default=0)
        if history.mirrored and history.mirrored[0] is not detection:
            history.mirrored = None
        if history.mirrored is None and CONFIG.scoring.doubtful[0] < best < CONFIG.scoring.doubtful[1]:
            tracked = self._tracker.poses_in_mirror(frame_bgr, detection.box)
            history.mirrored = (
                detection,
                _agreed(tracked, self._cnn3d.read(frame_bgr, detection.box, mirror=True).poses),
            )
        if history.mirrored:
            poses = {name: (poses[name] + history.mirrored[1][name]) / 2 for name in GESTURES}
        poses[WAVE] = history.wave.update(detection, seconds)
        if own and prediction:
            poses = own.apply(poses, embed(detection, prediction), disabled)
        return ScoredHand(detection.box, poses, prediction.held if prediction else 0)

    def _predict(
        self, frame_bgr: Image, track: Track, ring: Ring[Prediction], seconds: float, any_pose_counts: bool
    ) -> Prediction | None:
        """The 3D-CNN runs only when its answer could change something."""
        if track.detection.likeliest < CONFIG.scoring.hopeless and not any_pose_counts:
            ring.clear()
            return None
        if ring and track.seconds < seconds and ring.newest.held > CONFIG.scoring.surely_held:
            prediction = ring.newest
        else:
            prediction = self._cnn3d.read(frame_bgr, track.detection.box, ring.before(seconds) if ring else None)
        ring.push(prediction, seconds)
        return prediction
