"""Searches the whole picture for hands. It is the dearest step, so `Lookout` says when it is worth running."""

import math
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image, shrink
from handcue.inference.runtime import Model

STRIDE = 16
MIN_HEAT = 0.15
MAX_BOXES = 4


class Finder:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, "finder")

    def find(self, frame_bgr: Image) -> list[Box]:
        """Rough boxes, the likeliest first. The picture is searched at the same area whatever its shape."""
        height, width = frame_bgr.shape[:2]
        scale, step = self._model.size / math.sqrt(height * width), 2 * STRIDE
        small_w, small_h = (step * min(max(round(side * scale / step), 1), 24) for side in (width, height))
        heats, boxes = self._model.run(image=shrink(frame_bgr, (small_w, small_h))[None])
        heat = heats[0]
        rows, columns = np.nonzero((heat >= MIN_HEAT) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
        cell_w, cell_h = STRIDE * width / small_w, STRIDE * height / small_h
        found = []
        for peak in np.argsort(-heat[rows, columns])[:MAX_BOXES]:
            row, column = int(rows[peak]), int(columns[peak])
            dx, dy, log_w, log_h = boxes[0, :, row, column].tolist()
            x, y = (column + 0.5 + dx) * cell_w, (row + 0.5 + dy) * cell_h
            found.append(Box.around(x, y, math.exp(log_w) * cell_w, math.exp(log_h) * cell_h))
        return found


class Lookout:
    """Asks for a search often while something moves away from the known hands, and seldom otherwise."""

    THUMBNAIL_WH = (48, 32)
    CHANGED_LEVELS, CHANGED_CELLS = 14, 3
    ALERT_SECONDS = 0.5
    GAPS = (0.2, 0.4, 1.0)  # seconds between searches while alert, by the number of known hands
    CALM_GAP = 1.0

    def __init__(self) -> None:
        self._thumbnail: Image | None = None
        self._searched = self._changed = float("-inf")

    def insist(self) -> None:
        self._searched = float("-inf")

    def wants_search(self, frame_bgr: Image, hands: list[Box], seconds: float) -> bool:
        waited = seconds - self._searched + 0.04
        if waited < self.GAPS[len(hands)]:
            return False
        thumbnail = cv2.cvtColor(shrink(frame_bgr, self.THUMBNAIL_WH), cv2.COLOR_BGR2GRAY)
        if self._has_changed(thumbnail, hands, frame_bgr.shape):
            self._changed = seconds
        if seconds - self._changed > self.ALERT_SECONDS and waited < self.CALM_GAP:
            return False
        self._thumbnail, self._searched = thumbnail, seconds
        return True

    def _has_changed(self, thumbnail: Image, hands: list[Box], frame_shape: tuple[int, ...]) -> bool:
        if self._thumbnail is None:
            return True
        change = cv2.absdiff(thumbnail, self._thumbnail)
        to_x, to_y = self.THUMBNAIL_WH[0] / frame_shape[1], self.THUMBNAIL_WH[1] / frame_shape[0]
        for hand in hands:
            x0, y0, x1, y1 = hand.square(1.3)
            cv2.rectangle(change, (int(x0 * to_x), int(y0 * to_y)), (int(x1 * to_x), int(y1 * to_y)), (0,), -1)
        return bool(np.count_nonzero(change > self.CHANGED_LEVELS) >= self.CHANGED_CELLS)
