"""The segmenter: which pixels are people, their hands included."""

import math
from pathlib import Path

import numpy as np

from handcue.inference.geometry import Image, shrink
from handcue.inference.models.runtime import Model, model_path

STEP = 32  # each side of the network's input is a multiple of this


class Segmenter:
    def __init__(self, path: Path | None = None) -> None:
        self._model = Model(path or model_path(None, "segmenter"), "segmenter")

    def logits(self, frame_bgr: Image) -> np.ndarray:
        """A small map of the whole frame, above 0 on a person."""
        stretch = min(max(math.sqrt(frame_bgr.shape[1] / frame_bgr.shape[0]), 0.5), 2)
        width, height = (STEP * round(self._model.size * times / STEP) for times in (stretch, 1 / stretch))
        return self._model.run(image=shrink(frame_bgr, (width, height))[None])[0][0]
