"""The motion model: says from a hand's joints over the last seconds whether it waves. It sees no pixels."""

from pathlib import Path

import numpy as np

from handcue.inference.geometry import Box
from handcue.inference.gestures import NONE, SWING, WAVE
from handcue.inference.models.runtime import Model
from handcue.inference.ring import GAP_SECONDS

MOTIONS = (NONE, SWING, WAVE)
STEPS = 32  # in a trail, GAP_SECONDS apart
JOINTS = [0, 4, 5, 8, 9, 12, 13, 16, 17, 20]  # the wrist, the thumb's tip, and each finger's knuckle and tip


class Trail:
    """One hand's joints at each step, oldest first. A step at which it was not seen repeats a seen one, and says so."""

    def __init__(self) -> None:
        self.joints, self.seen = np.zeros((STEPS, len(JOINTS), 2), np.float32), np.zeros(STEPS, np.float32)
        self._seconds: float | None = None

    def add(self, joints: np.ndarray, seconds: float) -> None:
        if self._seconds is None:
            self.joints[:] = joints[JOINTS]
        else:
            steps = min(max(round((seconds - self._seconds) / GAP_SECONDS), 1), STEPS)
            self.joints[:-steps], self.seen[:-steps] = self.joints[steps:], self.seen[steps:]
            self.joints[-steps:], self.seen[-steps:] = self.joints[-1], 0
        self.joints[-1], self.seen[-1], self._seconds = joints[JOINTS], 1, seconds


class MotionModel:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "motion")

    def read(self, trail: Trail, head: Box | None) -> dict[str, float]:
        """The probability of each motion. People wave near their head's height, and talk with their hands below it."""
        y = trail.joints.item(-1, JOINTS.index(9), 1)  # of the middle finger's knuckle
        below = np.array([(1, (y - head.centre[1]) / head.side) if head else (0, 0)], np.float32)
        (scores,) = self._model.run(joints=trail.joints[None], seen=trail.seen[None], below=below)
        return dict(zip(self._model.labels, scores[0].tolist(), strict=True))
