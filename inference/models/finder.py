"""Searches a picture, or a part of it, for hands and heads. It is a costly step, so it runs seldom."""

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


class Found(NamedTuple):
    """Rough boxes, the likeliest first."""

    hands: list[Peak]
    heads: list[Peak]


def _peaks(heat: np.ndarray, boxes: np.ndarray, area: Box, min_confidence: float) -> list[Peak]:
    """The heat map's local maxima. `boxes` holds each cell's offset and log size, in cells."""
    if heat.max() < min_confidence:
        return []
    rows, columns = np.nonzero((heat >= min_confidence) & (heat == cv2.dilate(heat, _NEIGHBOURS)))
    cell_w, cell_h, found = area.width / heat.shape[1], area.height / heat.shape[0], []
    for peak in np.argsort(-heat[rows, columns])[: CONFIG.tracking.max_hands]:
        row, column = int(rows[peak]), int(columns[peak])
        dx, dy, log_w, log_h = boxes[:, row, column].tolist()
        x, y = area.x0 + (column + 0.5 + dx) * cell_w, area.y0 + (row + 0.5 + dy) * cell_h
        found.append(
            Peak(Box.around(x, y, math.exp(log_w) * cell_w, math.exp(log_h) * cell_h), float(heat[row, column]))
        )
    return found


class Finder:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "finder")
        self._stride = int(self._model.metadata["stride"])  # input pixels for each cell of its output

    def scale(self, frame_bgr: Image) -> float:
        """At the usual zoom, a frame is searched at the same area whatever its size and shape."""
        return self._model.size / math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1])

    def find(self, frame_bgr: Image, region: Box | None = None, zoom: float = 1) -> Found:
        left, top, right, bottom = map(int, region or (0, 0, *frame_bgr.shape[1::-1]))
        area, scale, step = Box(left, top, right, bottom), zoom * self.scale(frame_bgr), 2 * self._stride
        most = CONFIG.finding.max_side_px // step
        small_w, small_h = (step * min(max(round(side * scale / step), 1), most) for side in (area.width, area.height))
        heats, boxes = self._model.run(image=cv2.resize(frame_bgr[top:bottom, left:right], (small_w, small_h))[None])
        return Found(
            _peaks(heats[0, 0], boxes[0, :4], area, CONFIG.finding.min_confidence),
            _peaks(heats[0, 1], boxes[0, 4:], area, CONFIG.finding.head_confidence),
        )
