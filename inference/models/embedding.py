"""The vector by which a pose is compared with the user's own examples."""

import os
from dataclasses import replace

import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.models.cnn3d import Prediction, load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.tracker import HandDetection, Tracker


def _unit(values: np.ndarray) -> np.ndarray:
    return values.ravel() / max(np.linalg.norm(values), 1e-9)


def embed(detection: HandDetection, prediction: Prediction) -> np.ndarray:
    """A vector that lies near those of like poses. All such vectors have the same length.

    The last layer alone lumps together the poses that it has no class for; the map before it tells them apart.
    """
    early, late = prediction.embeddings
    shape = detection.joints - detection.joints.mean(0)
    return np.concatenate([_unit(early), 0.5 * _unit(np.sqrt(late)), 0.5 * _unit(shape)], dtype=np.float32)


class PoseEmbedder:
    """Loads its own networks, so it can work on another thread than a Recognizer of the same model."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths = model_paths(model)
        self._tracker, self._cnn3d = Tracker(paths["tracker"]), load_cnn3d(paths["cnn3d"])
        self.model_version = self._cnn3d.version
        self.version = f"{self._tracker.version}-{self._cnn3d.version}"  # vectors of other versions do not compare

    def embed(self, picture_bgr: Image, box: Box) -> np.ndarray:
        """The vector of the hand in a box."""
        tracker = self._tracker
        detection = tracker.follow(picture_bgr, box) or replace(tracker.detect(picture_bgr, box), box=box)
        return embed(detection, self._cnn3d.read(picture_bgr, detection.box))
