"""From the networks' probabilities to one score for each gesture."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.gestures import GESTURES, NO_HAND, NONE, RAISES, SWING, WAVE
from handcue.inference.observation import HandObservation, Scores
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Options

if TYPE_CHECKING:
    from handcue.inference.models.cnn3d import Cnn3d
    from handcue.inference.models.verifier import Verifier

RING_KNUCKLE, LITTLE_KNUCKLE = 13, 17  # joints' numbers
_CLASSES = (NO_HAND, *GESTURES, NONE)
_FLOOR = 1e-6  # for a class that a network does not have


def fused(opinions: Iterable[tuple[Scores, float]]) -> dict[str, float]:
    """The weighted geometric mean, scaled to sum to 1. A network that is sure against a pose can veto it."""
    given = [(poses, weight) for poses, weight in opinions if poses]
    total, means = sum(weight for _, weight in given), [1.0] * len(_CLASSES)
    for poses, weight in given:
        power = weight / total
        means = [mean * (poses.get(name) or _FLOOR) ** power for name, mean in zip(_CLASSES, means, strict=True)]
    scale = sum(means)
    return {name: mean / scale for name, mean in zip(_CLASSES, means, strict=True)}


@dataclass(frozen=True)
class Fusion:
    """How much say each network has, as its file states it."""

    cnn3d_weight: float = CONFIG.scoring.small_weight
    verifier_weight: float = CONFIG.scoring.verifier_weight
    is_hardened: bool = False
    taught: tuple[str, ...] = ()  # further classes, which only the 3D-CNN knows

    @classmethod
    def of(cls, cnn3d: "Cnn3d", verifier: "Verifier") -> "Fusion":
        return cls(cnn3d.weight, verifier.weight, cnn3d.is_hardened, tuple(cnn3d.taught))

    def mean(self, tracker: Scores, cnn3d: Scores, verifier: Sequence[Scores] = ()) -> dict[str, float]:
        verdicts = [(answer, self.verifier_weight / len(verifier)) for answer in verifier]
        return fused([(tracker, CONFIG.scoring.small_weight), (cnn3d, self.cnn3d_weight), *verdicts])

    def scores(
        self, tracker: Scores, cnn3d: Scores, verifier: Sequence[Scores] = (), disabled: Collection[str] = ()
    ) -> dict[str, float]:
        """Of each pose, built in or taught."""
        if not cnn3d:
            return {name: tracker[name] for name in GESTURES}
        scores = self.mean(tracker, cnn3d, verifier)
        if self.is_hardened:  # a larger weight would also overrule the verifier's doubts
            scores = {name: min(scores[name], CONFIG.scoring.veto_ratio * cnn3d[name]) for name in GESTURES}
        taught = {name: cnn3d[name] for name in self.taught}
        rest = 1 - sum(score for name, score in taught.items() if name not in disabled)
        return {name: scores[name] * rest for name in GESTURES} | taught


@dataclass(frozen=True, slots=True)
class ScoredHand:
    seen: HandObservation
    poses: Scores  # with the wave
    is_corrected: bool = False  # one of the user's corrections vetoed its gesture

    @property
    def is_swinging(self) -> bool:
        return self.seen.motion.get(SWING, 0) + self.seen.motion.get(WAVE, 0) > 0.5

    @property
    def stillness(self) -> float:
        """A slow wave is still at each turn, so the motion model is heard too."""
        return 0 if self.is_swinging else self.seen.movement.get("held", 0)

    def held_score(self, gesture: str) -> float:
        """A pose's score, lowered by movement. People shake a thumb or a peace sign for emphasis, and mean it."""
        if gesture == WAVE:
            return self.poses[WAVE]
        if gesture in RAISES:
            return self.poses[gesture] * self.stillness
        return self.poses[gesture] * max(self.seen.movement.get("held", 0), self.seen.is_on_the_spot)


def _may_hide_little_finger(hand: HandObservation, frame_width: int) -> bool:
    x, half_a_finger = hand.joints[LITTLE_KNUCKLE][0], math.dist(*hand.joints[RING_KNUCKLE::4]) / 2
    return min(x, frame_width - x) < half_a_finger


def score(
    hand: HandObservation, frame_width: int, fusion: Fusion, options: Options, own: Personalization
) -> ScoredHand:
    poses = fusion.scores(hand.tracker, hand.cnn3d, hand.verifier, options.disabled)
    poses[WAVE] = hand.motion.get(WAVE, 0)
    if _may_hide_little_finger(hand, frame_width):  # so one finger may be half of a rock sign
        poses["finger_raise"] = 0
    if not (own and hand.embedding):
        return ScoredHand(hand, poses)
    own_poses = own.apply(poses, np.frombuffer(hand.embedding, np.float32), options.disabled)
    return ScoredHand(hand, own_poses, max(own_poses.values()) < options.threshold <= max(poses.values()))
