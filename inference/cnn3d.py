"""The 3D-CNN: names a hand's pose from four frames, and says whether it is held.

Each frame's features are worked out once and kept in the hand's ring, so a call costs one frame, not four.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from handcue.inference.geometry import Box, Image, letterbox, motion
from handcue.inference.ring import FRAMES
from handcue.inference.runtime import Model


@dataclass(frozen=True)
class Reading:
    box: Box
    poses: dict[str, float]
    held: float
    features: np.ndarray  # of the newest frame alone: 1 x channels x 1 x rows x columns
    embedding: np.ndarray


class Cnn3d:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "3D-CNN")
        self._no_past = np.zeros(self._model.input_shape("past"), np.float32)
        self.version = self._model.version

    def read(self, frame_bgr: Image, box: Box, past: list[Reading] | None = None) -> Reading:
        """Without the three earlier readings, the frame counts as held still."""
        crop = letterbox(frame_bgr, box, self._model.size)
        past = past or [self._run(crop, [box] * FRAMES, self._no_past)] * (FRAMES - 1)
        boxes = [*(reading.box for reading in past), box]
        return self._run(crop, boxes, np.concatenate([reading.features for reading in past], axis=2))

    def _run(self, crop: Image, boxes: list[Box], past: np.ndarray) -> Reading:
        scores, held, features, embedding = self._model.run(image=crop[None], past=past, motion=motion(boxes)[None])
        poses = dict(zip(self._model.labels, scores[0].tolist(), strict=True))
        return Reading(boxes[-1], poses, held.item(), features, embedding[0])
