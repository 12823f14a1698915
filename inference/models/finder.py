"""Searches a picture, or a part of it, for hands. It is the dearest step."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.models.runtime import Model

STRIDE = 16
MIN_HEAT = 0.15
MAX_BOXES = 4
QUICK_SIZE = 112  # the square root of the most pixels that a search of a region takes
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Peak(NamedTuple):
    box: Box
    heat: float


class Finder:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "finder")

    def find(self, frame_bgr: Image, region: Box | None = None) -> list[Peak]:
        """Rough boxes, the likeliest first. A frame is scaled to the same area whatever its shape."""
        scale, step = self._model.size / math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1]), 2 * STRIDE
        left, top, right, bottom = map(int, region or (0, 0, *frame_bgr.shape[1::-1]))
        width, height = right - left, bottom - top
        if region:  # where much has changed, the user is near, and so a hand is large
            scale = min(scale, max(QUICK_SIZE / math.sqrt(width * height), scale / 2))
        small_w, small_h = (step * min(max(round(side * scale / step), 1), 24) for side in (width, height))
        heats, boxes = self._model.run(image=cv2.resize(frame_bgr[top:bottom, left:right], (small_w, small_h))[None])
        heat = heats[0]
        rows, columns = np.nonzero((heat >= MIN_HEAT) & (heat == cv2.dilate(heat, _NEIGHBOURS)))
        cell_w, cell_h = STRIDE * width / small_w, STRIDE * height / small_h
        found = []
        for peak in np.argsort(-heat[rows, columns])[:MAX_BOXES]:
            row, column = int(rows[peak]), int(columns[peak])
            dx, dy, log_w, log_h = boxes[0, :, row, column].tolist()
            x, y = left + (column + 0.5 + dx) * cell_w, top + (row + 0.5 + dy) * cell_h
            box = Box.around(x, y, math.exp(log_w) * cell_w, math.exp(log_h) * cell_h)
            found.append(Peak(box, float(heat[row, column])))
        return found
