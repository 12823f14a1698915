"""The 3D-CNN: names a hand's pose from four frames, and says whether it is held, passing or waving.

Each frame's features are worked out once and kept in the hand's ring, so a call costs one frame, not four.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image, letterbox, motion, to_height
from handcue.inference.models.runtime import Model
from handcue.inference.ring import FRAMES

WHOLE_FRAMES, SIX_LAYERS = "whole-frame 3D-CNN", "six-layer 3D-CNN"
MOVEMENTS = ("held", "passing", "waving")


@dataclass(frozen=True)
class Prediction:
    box: Box
    poses: dict[str, float]
    movement: dict[str, float]  # the probability of each of the MOVEMENTS
    features: np.ndarray  # of the newest frame alone: 1 x channels x 1 x rows x columns
    embeddings: tuple[np.ndarray, np.ndarray]  # from an early and from a late layer

    @property
    def held(self) -> float:
        return self.movement["held"]


class Cnn3d:
    def __init__(self, model: Model) -> None:
        self._model, self.version, self.metadata = model, model.version, model.metadata
        self.taught: dict[str, str] = json.loads(model.metadata.get("taught", "{}"))  # further classes, and their emoji
        self._labels = (*model.labels, *self.taught)
        self.weight = model.weight or CONFIG.scoring.small_weight
        self.is_hardened = model.metadata["hardened"] == "true"

    def read(
        self, frame_bgr: Image, box: Box, past: list[Prediction] | None = None, mirror: bool = False
    ) -> Prediction:
        """Without the three earlier predictions, the frame counts as held still."""
        crop = letterbox(frame_bgr, box, self._model.size)
        crop = cv2.flip(crop, 1) if mirror else crop
        if not past:
            return self._run(crop, [box] * FRAMES, None)
        boxes = [*(prediction.box for prediction in past), box]
        return self._run(crop, boxes, np.concatenate([prediction.features for prediction in past], axis=2))

    def _run(self, crop: Image, boxes: list[Box], past: np.ndarray | None) -> Prediction:
        still = np.array([past is None])
        past = np.zeros(self._model.input_shape("past"), np.float32) if past is None else past
        scores, movement, features, embedding = self._model.run(
            image=crop[None], past=past, motion=motion(boxes)[None], still=still
        )
        poses = dict(zip(self._labels, scores[0].tolist(), strict=True))
        movements = dict(zip(MOVEMENTS, movement.ravel().tolist(), strict=False))
        return Prediction(boxes[-1], poses, movements, features, (features, embedding))


class SixLayerCnn3d(Cnn3d):
    """The network of Cheng et al. It reads four crops or whole frames at once, and has no sense of movement."""

    def read(
        self, frame_bgr: Image, box: Box, past: list[Prediction] | None = None, mirror: bool = False
    ) -> Prediction:
        size, is_whole = self._model.size, self._model.kind == WHOLE_FRAMES
        small = (to_height(frame_bgr, size) if is_whole else letterbox(frame_bgr, box, size))[:, :: -1 if mirror else 1]
        frames = [prediction.features for prediction in past] if past else [small] * (FRAMES - 1)
        scores = self._model.run(image=np.stack([*frames, small])[None])[0][0]
        poses = dict(zip(self._labels, scores.tolist(), strict=True))
        return Prediction(box, poses, {"held": 1}, small, (scores, scores))


def load_cnn3d(path: Path) -> Cnn3d:
    model = Model(path, "3D-CNN", SIX_LAYERS, WHOLE_FRAMES)
    return Cnn3d(model) if model.kind == "3D-CNN" else SixLayerCnn3d(model)
