"""The motion model: says from a hand's joints over the last seconds whether it waves. It sees no pixels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from handcue.inference.geometry import Box
from handcue.inference.gestures import NONE, WAVE
from handcue.inference.models.runtime import Model
from handcue.inference.ring import GAP_SECONDS

SWING = "swing"  # to and fro, but not yet for long enough to be a wave
MOTIONS = (NONE, SWING, WAVE)
STEPS = 24  # in a trail, GAP_SECONDS apart
JOINTS = [0, 4, 5, 8, 9, 12, 13, 16, 17, 20]  # the wrist, the thumb's tip, and each finger's knuckle and tip


class Trail:
    """One hand's joints at each step, oldest first. A step at which it was not seen repeats a seen one, and says so."""

    def __init__(self, joints: Sequence[tuple[float, float]], seconds: float) -> None:
        self.joints = np.tile(np.array(joints, np.float32)[JOINTS], (STEPS, 1, 1))
        self.seen = np.zeros(STEPS, np.float32)
        self.seen[-1], self.seconds = 1, seconds

    def add(self, joints: Sequence[tuple[float, float]], seconds: float) -> None:
        steps = min(max(round((seconds - self.seconds) / GAP_SECONDS), 1), STEPS)
        self.joints[:-steps], self.seen[:-steps] = self.joints[steps:], self.seen[steps:]
        self.joints[-steps:], self.seen[-steps:] = self.joints[-1], 0
        self.joints[-1], self.seen[-1], self.seconds = [joints[number] for number in JOINTS], 1, seconds


def depth_below(head: Box | None, y: float) -> tuple[float, float]:
    """Whether a head is known, and how many of its sizes a height lies below its centre."""
    return (1, (y - head.centre[1]) / head.side) if head else (0, 0)


class MotionModel:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "motion")

    def read(self, trail: Trail, head: Box | None) -> dict[str, float]:
        """The probability of each motion."""
        below = np.array([depth_below(head, trail.joints.item(-1, JOINTS.index(9), 1))], np.float32)
        (scores,) = self._model.run(joints=trail.joints[None], seen=trail.seen[None], below=below)
        return dict(zip(self._model.labels, scores[0].tolist(), strict=True))
