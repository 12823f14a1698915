"""Gives each tracked hand a score for every gesture. Each network runs only when its answer could change something."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from handcue.inference.attention import Attention
from handcue.inference.config import CONFIG
from handcue.inference.decision.movement import Movement
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import GESTURES, NO_HAND, NONE, RAISES, WAVE
from handcue.inference.models.cnn3d import Cnn3d, Prediction
from handcue.inference.models.embedding import embed
from handcue.inference.models.tracker import HandDetection
from handcue.inference.models.verifier import Verifier
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Options
from handcue.inference.ring import Ring
from handcue.inference.tracking.tracks import Track

Scores = dict[str, float]
LITTLE_KNUCKLE = 17  # a joint's number
_CLASSES = (NO_HAND, *GESTURES, NONE)
_FLOOR = 1e-6  # for a class that a network does not have


@dataclass(frozen=True)
class ScoredHand:
    id: int
    detection: HandDetection
    poses: Scores
    held: float  # the probability that the hand is still
    is_swaying: bool = False
    is_on_the_spot: bool = False
    is_corrected: bool = False  # one of the user's corrections vetoed its gesture

    def held_score(self, gesture: str) -> float:
        """A pose's score, lowered by movement."""
        if gesture == WAVE:
            return self.poses[WAVE]
        if gesture in RAISES:
            return 0 if self.is_swaying and gesture == "hand_raise" else self.poses[gesture] * self.held
        return self.poses[gesture] * max(self.held, self.is_on_the_spot)


class _Look(NamedTuple):
    """What a hand was like when a network was asked about it, and until when the answer lasts."""

    box: Box
    rough: Mapping[str, float]  # the smaller networks' probabilities
    expires: float

    def fits(self, box: Box, rough: Mapping[str, float], most_change: float, most_distance: float) -> bool:
        is_near = math.dist(box.centre, self.box.centre) < most_distance * box.side
        return is_near and sum(abs(rough[name] - score) for name, score in self.rough.items()) < most_change


@dataclass
class _History:
    ring: Ring[Prediction] = field(default_factory=Ring)
    movement: Movement = field(default_factory=Movement)
    read: _Look | None = None  # by the 3D-CNN
    verified: _Look | None = None
    answers: list[Scores] = field(default_factory=list)  # the verifier's
    still_since: float = math.inf

    def is_swaying_palm(self, detection: HandDetection) -> bool:
        """And it was a palm too when the 3D-CNN last read it, so that this pose still holds."""
        palms = (detection.poses, self.read.rough if self.read else detection.poses)
        return all(poses["hand_raise"] > CONFIG.scoring.palm for poses in palms) and self.movement.is_swaying

    def prediction_lasts(self, track: Track, seconds: float, can_fire: bool) -> bool:
        """Whether the 3D-CNN need not be asked again. More is let pass for a hand that cannot fire as it is."""
        limits, read, detection = CONFIG.scoring, self.read, track.detection
        if not self.ring or read is None:
            return False
        is_held = self.ring.newest.held > limits.surely_held
        if is_held and track.seconds < seconds:  # the tracker found it unchanged
            return True
        if can_fire:
            distance, expires = limits.reading_distance, read.expires if is_held else -math.inf
        else:
            distance, expires = math.inf, read.expires + limits.overdue_seconds * is_held
        return seconds < expires and read.fits(detection.box, detection.poses, limits.reading_change, distance)


Opinion = tuple[Mapping[str, float], float]  # a network's probabilities, and its weight


def fused(opinions: list[Opinion]) -> Scores:
    """The weighted geometric mean, scaled to sum to 1. A network that is sure against a pose can veto it."""
    total, means = sum(weight for _, weight in opinions), [1.0] * len(_CLASSES)
    for poses, weight in opinions:
        power = weight / total
        means = [mean * (poses.get(name) or _FLOOR) ** power for name, mean in zip(_CLASSES, means, strict=True)]
    scale = sum(means)
    return {name: mean / scale for name, mean in zip(_CLASSES, means, strict=True)}


def _best(poses: Mapping[str, float], options: Options) -> float:
    return max((poses[name] for name in GESTURES if name not in options.disabled), default=0)


def _may_hide_little_finger(detection: HandDetection, frame_width: int) -> bool:
    x = detection.joints[LITTLE_KNUCKLE, 0]
    return bool(min(x, frame_width - x) < CONFIG.scoring.edge * detection.box.side)


class Scorer:
    def __init__(self, cnn3d: Cnn3d, verifier: Verifier) -> None:
        self._cnn3d, self._verifier = cnn3d, verifier
        self._histories: WeakKeyDictionary[Track, _History] = WeakKeyDictionary()

    def score(
        self,
        frame_bgr: Image,
        track: Track,
        seconds: float,
        options: Options,
        own: Personalization,
        attention: Attention | None,
    ) -> ScoredHand:
        """Without `attention`, the frame is a picture."""
        if (history := self._histories.get(track)) is None:
            history = self._histories[track] = _History(still_since=math.inf if attention else -math.inf)
        detection, movement = track.detection, history.movement
        movement.add(detection, seconds)
        any_pose_counts = bool(own.emoji or self._cnn3d.taught)
        if detection.likeliest < CONFIG.scoring.hopeless and not any_pose_counts:
            history.ring.clear()
            history.still_since = math.inf
            return ScoredHand(track.id, detection, {name: detection.poses[name] for name in GESTURES} | {WAVE: 0}, 0)
        is_spent = attention is not None and track.id in attention.spent
        is_quiet = attention is not None and track.id in attention.quiet
        prediction = self._predict(frame_bgr, track, history, seconds, any_pose_counts or not (is_spent or is_quiet))
        opinions: list[Opinion] = [
            (detection.poses, CONFIG.scoring.tracker_weight),
            (prediction.poses, self._cnn3d.weight),
        ]
        scores = self._verified(frame_bgr, history, opinions, seconds, options, is_spent)
        if self._cnn3d.is_hardened:  # a larger weight would also overrule the verifier's doubts
            scores = {name: min(scores[name], CONFIG.scoring.veto_ratio * prediction.poses[name]) for name in GESTURES}
        taught = {name: prediction.poses[name] for name in self._cnn3d.taught}
        rest = 1 - sum(score for name, score in taught.items() if name not in options.disabled)
        poses = {name: scores[name] * rest for name in GESTURES} | taught | {WAVE: movement.wave_score}
        poses["ok"] **= CONFIG.scoring.ok_power
        if _may_hide_little_finger(detection, frame_bgr.shape[1]):  # so one finger may be half of a rock sign
            poses["finger_raise"] = 0
        own_poses = own.apply(poses, embed(detection, prediction), options.disabled) if own else poses
        is_corrected = max(own_poses.values()) < options.threshold <= max(poses.values())
        return ScoredHand(
            track.id, detection, own_poses, prediction.held, movement.is_swaying, movement.is_on_the_spot, is_corrected
        )

    def _predict(self, frame_bgr: Image, track: Track, history: _History, seconds: float, can_fire: bool) -> Prediction:
        ring, box, poses = history.ring, track.detection.box, track.detection.poses
        is_fast = history.movement.step > CONFIG.scoring.fast
        if ring and (is_fast or history.is_swaying_palm(track.detection)):
            prediction = replace(ring.newest, box=box, held=0)
        elif history.prediction_lasts(track, seconds, can_fire):
            prediction = replace(ring.newest, box=box)
        else:
            prediction = self._cnn3d.read(frame_bgr, box, ring.before(seconds) if ring else None)
            prediction = replace(prediction, held=0) if is_fast else prediction
            history.read = _Look(box, poses, seconds + CONFIG.scoring.reading_seconds)
        ring.push(prediction, seconds)
        return prediction

    def _verified(
        self,
        frame_bgr: Image,
        history: _History,
        opinions: list[Opinion],
        seconds: float,
        options: Options,
        is_spent: bool,
    ) -> Scores:
        """The smaller networks' scores, with the verifier's whenever the hand is still enough to fire."""
        limits, prediction, rough = CONFIG.scoring, history.ring.newest, fused(opinions)
        box, last = prediction.box, history.verified
        if last and not last.fits(box, rough, limits.verdict_change, limits.verdict_distance):
            history.verified, history.answers = None, []

        def with_answers(answers: list[Scores]) -> Scores:
            return fused(opinions + [(answer, self._verifier.weight / len(answers)) for answer in answers])

        is_still = prediction.held >= options.threshold or history.movement.is_on_the_spot
        history.still_since = min(history.still_since, seconds) if is_still else math.inf
        is_due = not history.verified or (seconds >= history.verified.expires and not is_spent)
        is_settled = seconds - history.still_since >= limits.settled_seconds
        if is_due and is_settled and _best(rough, options) >= limits.hopeless:
            answers = [self._verifier.read(frame_bgr, box).poses]
            if doubts := limits.doubtful[0] < _best(with_answers(answers), options) < limits.doubtful[1]:
                answers += [self._verifier.read(frame_bgr, box, mirror=True).poses, *history.answers[:2]]
            is_close = _best(with_answers(answers), options) >= limits.close_score
            lasts = limits.doubt_seconds[not is_close] if doubts else limits.verdict_seconds
            history.verified, history.answers = _Look(box, rough, seconds + lasts), answers
        return with_answers(history.answers) if history.answers else rough
