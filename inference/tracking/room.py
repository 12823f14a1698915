"""The last seconds of the picture, in small: what has changed in it, and whether the camera moved or the scene did."""

import math
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image

SIZE_WH = (2 * CONFIG.gate.grid_wh[0], 2 * CONFIG.gate.grid_wh[1])
_TAPER = cv2.createHanningWindow(SIZE_WH, cv2.CV_32F)
_SUM, _NEIGHBOURS = np.ones((1, 3)), np.ones((3, 3), np.uint8)


def beyond(difference: Image, levels: int) -> Image:
    """Not zero where any colour differs by more."""
    return cv2.transform(cv2.threshold(difference, levels, 1, cv2.THRESH_BINARY)[1], _SUM)


def _agreement(then: Image, now: Image) -> float:
    """How well the two pictures' details agree, at the best shift and whatever their brightness."""
    greys = (cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) for small in (then, now))
    return cv2.phaseCorrelate(*((grey - np.float32(grey.mean())) * _TAPER for grey in greys))[1]


class View(NamedTuple):
    seconds: float
    small: Image

    def corners(self) -> np.ndarray:
        """The columns and rows of the places at which any movement of the camera would show."""
        found = cv2.goodFeaturesToTrack(cv2.cvtColor(self.small, cv2.COLOR_BGR2GRAY), 60, 0.03, 6)
        return np.zeros((0, 2), int) if found is None else found[:, 0].astype(int)


class Room:
    def __init__(self) -> None:
        self._views: deque[View] = deque()
        self.size_wh = SIZE_WH  # of the frames
        self.is_one_picture = True  # every frame so far was the same, as no camera's are
        self.renewed_at = -math.inf  # when a wholly new picture last came

    @property
    def now(self) -> View:
        return self._views[-1]

    def before(self, seconds: float) -> View:
        """The view that is nearest to so long ago."""
        return min(self._views, key=lambda view: abs(self.now.seconds - seconds - view.seconds))

    def update(self, frame_bgr: Image, seconds: float) -> None:
        small, self.size_wh = cv2.resize(frame_bgr, SIZE_WH), (frame_bgr.shape[1], frame_bgr.shape[0])
        self._views.append(View(seconds, small))
        if len(self._views) > 1:
            change = cv2.norm(small, self._views[-2].small, cv2.NORM_L1) / small.size
            self.is_one_picture &= change == 0
            if change > CONFIG.gate.changed_levels / 4 and self._is_new(self._views[-2]):
                self.renewed_at = seconds
        while seconds - self._views[0].seconds > CONFIG.tracking.remembered_seconds:
            self._views.popleft()

    def _is_new(self, last: View) -> bool:
        """It is not the last picture moved, partly covered, or lit: light shows what was there all along."""
        is_dark = max(cv2.mean(last.small)) < CONFIG.gate.changed_levels
        is_after_a_gap = self.now.seconds - last.seconds > CONFIG.stream.max_gap_seconds
        if is_dark or is_after_a_gap or _agreement(last.small, self.now.small) >= CONFIG.scenery.same_picture:
            return False
        return not self._keeps(self.now.corners(), last)

    def changed(self, since: View) -> Image:
        """For each cell, true or false."""
        return beyond(cv2.absdiff(self.now.small, since.small), CONFIG.gate.changed_levels) > 0

    def stood_still(self, since: View) -> bool:
        """Whether the camera did. People move in the room, so it is enough that some of its corners are unchanged."""
        return self._keeps(since.corners(), since)

    def _keeps(self, corners: np.ndarray, since: View) -> bool:
        columns, rows = corners.T
        changed = cv2.dilate(self.changed(since).view(np.uint8), _NEIGHBOURS)[rows, columns]
        return bool(changed.sum() <= CONFIG.scenery.most * len(changed))

    @property
    def cell_wh(self) -> tuple[float, float]:
        return self.size_wh[0] / SIZE_WH[0], self.size_wh[1] / SIZE_WH[1]

    def cells(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns that a box of the frame covers."""
        x0, y0, x1, y1 = (max(round(edge / size), 0) for edge, size in zip(box, self.cell_wh * 2, strict=True))
        return slice(y0, y1), slice(x0, x1)
