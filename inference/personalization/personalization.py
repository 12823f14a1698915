"""The user's own gestures, and poses that must not fire. They are matched by nearest neighbours, with no training."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from handcue.inference.results import DEFAULT_THRESHOLD

# `benchmarks/personalization.py radii` prints what these are chosen from. A radius is a distance between embeddings.
TAUGHT_RADIUS = 0.62  # most hands in a taught pose lie within it, and well under 0.5% of other poses
CORRECTED_RADIUS = 0.78  # for a pose that only just fires; under 0.5% of true gestures come this near to a negative
SAME_HAND_RADIUS = 0.46  # for one that scores SURE; a poster stays within it, and 1% of other people's hands come in
CONFIDENT = 0.8  # nearly all true gestures score more, so correcting such a pose needs the user's consent
SURE = 0.95  # most true gestures score more
NEIGHBOURS = 2


class TaughtExample(NamedTuple):
    gesture: str
    emoji: str
    views: np.ndarray  # one embedding a row


class Correction(NamedTuple):
    gesture: str  # the one that misfired
    score: float  # with which it did
    views: np.ndarray


def _by_gesture(arrays: Iterable[tuple[str, np.ndarray]]) -> dict[str, np.ndarray]:
    grouped = defaultdict(list)
    for gesture, rows in arrays:
        grouped[gesture].append(rows)
    return {gesture: np.concatenate(rows) for gesture, rows in grouped.items()}


def distance(examples: np.ndarray, vector: np.ndarray, radii: np.ndarray | float = 1) -> float:
    """The mean distance to the nearest few, in radii. All embeddings have one length, so a dot product gives it."""
    distances = np.sqrt(np.maximum(2 * (vector @ vector - examples @ vector), 0)) / radii
    return float(np.sort(distances)[:NEIGHBOURS].mean())


def _radius(score: float) -> float:
    """The more a pose looks like the real gesture, the less a correction may reach from it, or to it."""
    return float(np.interp(score, (DEFAULT_THRESHOLD, SURE), (CORRECTED_RADIUS, SAME_HAND_RADIUS)))


class Personalization:
    """Immutable, so one thread can make the next while another uses this."""

    def __init__(self, taught: Collection[TaughtExample] = (), corrections: Collection[Correction] = ()) -> None:
        self.emoji = {example.gesture: example.emoji for example in taught}
        self._taught = _by_gesture((one.gesture, one.views) for one in taught)
        self._corrected = _by_gesture((one.gesture, one.views) for one in corrections)
        self._radii = _by_gesture((one.gesture, np.full(len(one.views), _radius(one.score))) for one in corrections)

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
        return distance(self._corrected[gesture], vector, np.minimum(self._radii[gesture], _radius(score))) < 1
