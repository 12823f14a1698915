"""The user's own gestures, and poses that must not fire. They are matched by nearest neighbours, with no training."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from handcue.inference.results import DEFAULT_THRESHOLD

# Distances between embeddings. `benchmarks/personalization.py radii` prints what they are chosen from.
TAUGHT_RADIUS = 0.53  # under 1% of other poses come this near to a taught gesture
CORRECTED_RADIUS = 0.62  # for a pose that only just reaches the threshold
SAME_HAND_RADIUS = 0.31  # for a confident gesture: other people's hands do not come this near
CONFIDENT = 0.85  # a score from which a pose is most likely the real gesture
NEIGHBOURS = 2


class TaughtExample(NamedTuple):
    gesture: str
    emoji: str
    views: np.ndarray  # one embedding a row


class Correction(NamedTuple):
    gesture: str  # the one that misfired
    views: np.ndarray


def _by_gesture(examples: Iterable[TaughtExample | Correction]) -> dict[str, np.ndarray]:
    grouped = defaultdict(list)
    for example in examples:
        grouped[example.gesture].append(example.views)
    return {gesture: np.concatenate(views) for gesture, views in grouped.items()}


def distance(examples: np.ndarray, vector: np.ndarray) -> float:
    """The mean distance to the nearest few. All embeddings have one length, so a dot product gives it."""
    squares = 2 * (vector @ vector - np.sort(examples @ vector)[-NEIGHBOURS:])
    return float(np.sqrt(np.maximum(squares, 0)).mean())


def correction_radius(score: float) -> float:
    """The surer the networks are of a gesture, the nearer it must be to a correction to be vetoed."""
    return float(np.interp(score, (DEFAULT_THRESHOLD, CONFIDENT), (CORRECTED_RADIUS, SAME_HAND_RADIUS)))


class Personalization:
    """Immutable, so one thread can make the next while another uses this."""

    def __init__(self, taught: Collection[TaughtExample] = (), corrections: Collection[Correction] = ()) -> None:
        self.emoji = {example.gesture: example.emoji for example in taught}
        self._taught, self._corrected = _by_gesture(taught), _by_gesture(corrections)

    def __bool__(self) -> bool:
        return bool(self._taught or self._corrected)

    def apply(self, poses: dict[str, float], vector: np.ndarray, disabled: Collection[str]) -> dict[str, float]:
        """The scores, with a taught gesture in place of what the networks take it for. A vetoed gesture scores 0."""
        distances = {name: distance(known, vector) for name, known in self._taught.items() if name not in disabled}
        if distances:
            nearest = min(distances, key=distances.__getitem__)
            score = DEFAULT_THRESHOLD ** ((distances[nearest] / TAUGHT_RADIUS) ** 6)  # falls steeply past the radius
            poses = (dict.fromkeys(poses, 0.0) if score >= DEFAULT_THRESHOLD else poses) | {nearest: score}
        return {name: 0 if self._is_vetoed(name, score, vector) else score for name, score in poses.items()}

    def _is_vetoed(self, gesture: str, score: float, vector: np.ndarray) -> bool:
        if score < 0.1 or gesture not in self._corrected:
            return False
        return distance(self._corrected[gesture], vector) < correction_radius(score)
