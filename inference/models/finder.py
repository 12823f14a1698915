"""Searches a picture, or a part of it, for hands. It is the costliest step, so it runs seldom."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.models.runtime import Model

_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Peak(NamedTuple):
    box: Box
    confidence: float


class Finder:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "finder")
        self._stride = self._model.stride

    def find(self, frame_bgr: Image, region: Box | None = None) -> list[Peak]:
        """Rough boxes, the likeliest first. A frame is scaled to the same area whatever its shape."""
        scale, step = self._model.size / math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1]), 2 * self._stride
        left, top, right, bottom = map(int, region or (0, 0, *frame_bgr.shape[1::-1]))
        width, height = right - left, bottom - top
        if region:  # where much has changed, the user is near, and so a hand is large
            scale = min(scale, max(CONFIG.finding.region_px / math.sqrt(width * height), scale / 2))
        small_w, small_h = (
            step * min(max(round(side * scale / step), 1), CONFIG.finding.max_side_px // step)
            for side in (width, height)
        )
        heats, boxes = self._model.run(image=cv2.resize(frame_bgr[top:bottom, left:right], (small_w, small_h))[None])
        heat = heats.reshape(-1, *heats.shape[-2:])[0]
        rows, columns = np.nonzero((heat >= CONFIG.finding.min_confidence) & (heat == cv2.dilate(heat, _NEIGHBOURS)))
        cell_w, cell_h = self._stride * width / small_w, self._stride * height / small_h
        found = []
        for peak in np.argsort(-heat[rows, columns])[: CONFIG.finding.max_boxes]:
            row, column = int(rows[peak]), int(columns[peak])
            dx, dy, log_w, log_h = boxes[0, :4, row, column].tolist()
            x, y = left + (column + 0.5 + dx) * cell_w, top + (row + 0.5 + dy) * cell_h
            box = Box.around(x, y, math.exp(log_w) * cell_w, math.exp(log_h) * cell_h)
            found.append(Peak(box, float(heat[row, column])))
        return found
