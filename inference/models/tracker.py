"""Turns a rough box, the finder's or the last frame's, into an exact one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import TRACKER_CONTEXT, Box, Image, cut
from handcue.inference.gestures import GESTURES, NO_HAND
from handcue.inference.models.runtime import Model


@dataclass(frozen=True)
class HandDetection:
    box: Box
    joints: np.ndarray  # 21 x 2, in pixels
    poses: dict[str, float]
    shift: float = 0  # hand sizes, from the box that the tracker started with: the further, the less exact

    @cached_property
    def likeliest(self) -> float:
        """The probability of the likeliest gesture."""
        return max(map(self.poses.__getitem__, GESTURES))


class Tracker:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "tracker")
        self.version = self._model.version

    def detect(self, frame_bgr: Image, rough: Box) -> HandDetection:
        """One pass, whether or not a hand is there."""
        window = rough.square(TRACKER_CONTEXT)
        points, scores = self._model.run(image=cut(frame_bgr, window, self._model.size)[None])
        pixels = points[0] * window.side + (window.x0, window.y0)
        poses = dict(zip(self._model.labels, scores[0].tolist(), strict=True))
        box = Box(*pixels[:2].ravel().tolist())
        shift = max(abs(new - old) for new, old in zip(box, rough, strict=True)) / max(box.side, 1)
        return HandDetection(box, pixels[2:], poses, shift)

    def follow(self, frame_bgr: Image, rough: Box, min_passes: int = 1) -> HandDetection | None:
        """The hand at or near the rough box, if there is one. Each of up to three passes starts from the last."""
        limits = CONFIG.tracking
        for done in range(1, 4):
            detection = self.detect(frame_bgr, rough)
            rough, no_hand = detection.box, detection.poses[NO_HAND]
            if no_hand > limits.surely_no_hand or rough.side < limits.min_hand_px / 2 or rough.area == 0:
                return None
            if done >= min_passes and detection.shift < limits.converged and no_hand < 0.5:
                break
        return detection if no_hand < 0.5 else None
