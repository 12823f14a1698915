"""What the user taught: poses that must not fire, and gestures of their own. Nearest neighbours, with no training."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from handcue.inference.models.cnn3d import Prediction
from handcue.inference.models.tracker import HandDetection
from handcue.inference.results import DEFAULT_THRESHOLD

TAUGHT_WITHIN = 0.53  # on the training data, under 1% of other poses come this near
# A correction reaches far among scores like the misfire's, and less far among surer ones: those are the true gesture.
CORRECTED_WITHIN, SURER_WITHIN = 0.62, 0.31
NEIGHBOURS = 2


@dataclass(frozen=True)
class Lesson:
    gesture: str  # the one that misfired, or the one that is taught
    vectors: np.ndarray  # one row for each view of the hand
    emoji: str = ""  # empty for a correction
    score: float = 0  # of a correction: how sure the misfire was


def _unit(values: np.ndarray) -> np.ndarray:
    return values.ravel() / max(np.linalg.norm(values), 1e-9)


def describe(detection: HandDetection, prediction: Prediction) -> np.ndarray:
    """A vector that lies near those of like poses.

    The last layer alone lumps together the poses that it has no class for; the map before it tells them apart.
    """
    early, late = prediction.embeddings
    shape = detection.joints - detection.joints.mean(0)
    return np.concatenate([_unit(early), 0.5 * _unit(np.sqrt(late)), 0.5 * _unit(shape)], dtype=np.float32)


def _stacked(lessons: Iterable[Lesson]) -> dict[str, np.ndarray]:
    grouped = defaultdict(list)
    for lesson in lessons:
        grouped[lesson.gesture].append(lesson.vectors)
    return {gesture: np.concatenate(vectors) for gesture, vectors in grouped.items()}


def distance(examples: np.ndarray, vector: np.ndarray) -> float:
    """To the nearest few. All vectors have one length, so a dot product gives it."""
    squares = 2 * (vector @ vector - np.sort(examples @ vector)[-NEIGHBOURS:])
    return float(np.sqrt(np.maximum(squares, 0)).mean())


class Personalization:
    """Immutable, so one thread can make the next while another uses this."""

    def __init__(self, lessons: Collection[Lesson] = ()) -> None:
        self.emoji = {lesson.gesture: lesson.emoji for lesson in lessons if lesson.emoji}
        self._taught = _stacked(lesson for lesson in lessons if lesson.emoji)
        self._corrected = _stacked(lesson for lesson in lessons if not lesson.emoji)
        self._surest = {lesson.gesture: lesson.score for lesson in sorted(lessons, key=lambda lesson: lesson.score)}

    def __bool__(self) -> bool:
        return bool(self._taught or self._corrected)

    def apply(self, poses: dict[str, float], vector: np.ndarray, disabled: Collection[str]) -> dict[str, float]:
        """The scores, with a taught gesture in place of what the networks take it for, less what was corrected."""
        distances = {name: distance(known, vector) for name, known in self._taught.items() if name not in disabled}
        if distances:
            nearest = min(distances, key=distances.__getitem__)
            score = DEFAULT_THRESHOLD ** ((distances[nearest] / TAUGHT_WITHIN) ** 6)
            poses = (dict.fromkeys(poses, 0.0) if score >= DEFAULT_THRESHOLD else poses) | {nearest: score}
        return {name: 0 if self._is_corrected(name, score, vector) else score for name, score in poses.items()}

    def _is_corrected(self, gesture: str, score: float, vector: np.ndarray) -> bool:
        if score < 0.1 or gesture not in self._corrected:
            return False
        doubt = 1 - self._surest[gesture]
        reach = np.interp(score, (1 - 0.8 * doubt, 1 - 0.4 * doubt), (CORRECTED_WITHIN, SURER_WITHIN))
        return distance(self._corrected[gesture], vector) < float(reach)
