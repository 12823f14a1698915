"""The verifier: a larger network that sees a hand with its surroundings, and says whether a pose is really shown."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import VERIFIER_CONTEXT, Box, Image, cut
from handcue.inference.models.runtime import Model


class Verdict(NamedTuple):
    poses: dict[str, float]
    embedding: np.ndarray


class Verifier:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "verifier")
        self.weight = self._model.weight or CONFIG.scoring.verifier_weight

    def read(self, frame_bgr: Image, box: Box, mirror: bool = False) -> Verdict:
        crop = cut(frame_bgr, box.square(VERIFIER_CONTEXT), self._model.size)
        scores, embedding = self._model.run(image=(cv2.flip(crop, 1) if mirror else crop)[None])
        return Verdict(dict(zip(self._model.labels, scores[0].tolist(), strict=True)), embedding[0])
