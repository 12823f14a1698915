"""Says when and where the finder is worth running: where the picture changed, away from the known hands."""

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image

GRID_WH = (48, 32)
CHANGED_LEVELS = 16
MARGIN = 4  # cells around a change, so that the finder sees a whole hand
GAPS = (0.2, 0.4, 1.0)  # seconds between searches, by the number of known hands
WHOLE_GAP = 3.0  # a hand that was missed and then kept still is found after all
_PATCH = np.ones((2, 2), np.uint8)


def thumbnail(image_bgr: Image, size_wh: tuple[int, int]) -> Image:
    """Reads only four pixels for each of its own."""
    return cv2.cvtColor(cv2.resize(image_bgr, size_wh), cv2.COLOR_BGR2GRAY)


class Lookout:
    def __init__(self) -> None:
        self._searched_picture = np.zeros(GRID_WH[::-1], np.uint8)
        self._searched = self._searched_whole = float("-inf")
        self._wanted: list[Box] = []

    def insist(self, near: Box | None = None) -> None:
        """Do not wait for the next search, and take in this place whether or not it changed."""
        self._searched = float("-inf")
        self._wanted += [near] if near else []

    def region(self, frame_bgr: Image, hands: list[Box], seconds: float) -> Box | None:
        """Where to search now, if anywhere."""
        if seconds - self._searched + 0.04 < GAPS[len(hands)]:
            return None
        height, width = frame_bgr.shape[:2]
        whole, picture = Box(0, 0, width, height), thumbnail(frame_bgr, GRID_WH)
        if seconds - self._searched_whole >= WHOLE_GAP:
            self._searched = self._searched_whole = seconds
            self._searched_picture, self._wanted = picture, []
            return whole
        cell_w, cell_h = width / GRID_WH[0], height / GRID_WH[1]
        changed = cv2.threshold(cv2.absdiff(picture, self._searched_picture), CHANGED_LEVELS, 1, cv2.THRESH_BINARY)[1]
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _PATCH)  # noise and trembling edges are thinner
        for boxes, value in (([hand.square(1.3) for hand in hands], 0), (self._wanted, 1)):
            for x0, y0, x1, y1 in boxes:
                corners = (int(x0 / cell_w), int(y0 / cell_h)), (int(x1 / cell_w), int(y1 / cell_h))
                cv2.rectangle(changed, *corners, (value,), cv2.FILLED)
        x, y, columns, rows = cv2.boundingRect(changed)
        self._wanted = []
        if not columns:
            return None
        self._searched = seconds
        cells = slice(max(y - MARGIN, 0), y + rows + MARGIN), slice(max(x - MARGIN, 0), x + columns + MARGIN)
        self._searched_picture[cells] = picture[cells]
        region = Box(cells[1].start * cell_w, cells[0].start * cell_h, cells[1].stop * cell_w, cells[0].stop * cell_h)
        return region if (region := region.intersection(whole)).width >= 2 and region.height >= 2 else whole
