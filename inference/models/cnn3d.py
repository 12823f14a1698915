"""The 3D-CNN: names a hand's pose from four frames, and says whether it is held.

Each frame's features are worked out once and kept in the hand's ring, so a call costs one frame, not four.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image, letterbox, motion, to_height
from handcue.inference.models.runtime import Model
from handcue.inference.ring import FRAMES

WHOLE_FRAMES = "whole-frame 3D-CNN"


@dataclass(frozen=True)
class Prediction:
    box: Box
    poses: dict[str, float]
    held: float
    features: np.ndarray  # of the newest frame alone: 1 x channels x 1 x rows x columns
    embeddings: tuple[np.ndarray, np.ndarray]  # from an early and from a late layer


class WholeFrameCnn3d:
    """The six-layer network of Cheng et al. It reads whole frames, and has no sense of "held"."""

    def __init__(self, model: Model) -> None:
        self._model, self.version = model, model.version

    def read(
        self, frame_bgr: Image, box: Box, past: list[Prediction] | None = None, mirror: bool = False
    ) -> Prediction:
        small = to_height(frame_bgr, self._model.size)[:, :: -1 if mirror else 1]
        frames = [prediction.features for prediction in past] if past else [small] * (FRAMES - 1)
        scores = self._model.run(image=np.stack([*frames, small])[None])[0][0]
        return Prediction(box, dict(zip(self._model.labels, scores.tolist(), strict=True)), 1, small, (scores, scores))


class Cnn3d:
    def __init__(self, model: Model) -> None:
        self._model, self.version = model, model.version
        self._no_past = np.zeros(model.input_shape("past"), np.float32)

    def read(
        self, frame_bgr: Image, box: Box, past: list[Prediction] | None = None, mirror: bool = False
    ) -> Prediction:
        """Without the three earlier readings, the frame counts as held still."""
        crop = letterbox(frame_bgr, box, self._model.size)
        crop = cv2.flip(crop, 1) if mirror else crop
        past = past or [self._run(crop, [box] * FRAMES, self._no_past)] * (FRAMES - 1)
        boxes = [*(prediction.box for prediction in past), box]
        return self._run(crop, boxes, np.concatenate([prediction.features for prediction in past], axis=2))

    def _run(self, crop: Image, boxes: list[Box], past: np.ndarray) -> Prediction:
        scores, held, features, embedding = self._model.run(image=crop[None], past=past, motion=motion(boxes)[None])
        poses = dict(zip(self._model.labels, scores[0].tolist(), strict=True))
        return Prediction(boxes[-1], poses, held.item(), features, (features, embedding))


def load_cnn3d(path: Path) -> Cnn3d | WholeFrameCnn3d:
    model = Model(path, "3D-CNN", WHOLE_FRAMES)
    return WholeFrameCnn3d(model) if model.kind == WHOLE_FRAMES else Cnn3d(model)
