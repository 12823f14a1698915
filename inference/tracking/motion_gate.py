"""Says when and where the finder is worth running: where the picture changed, away from the known hands."""

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.tracking.room import Room, beyond

_PATCH, _NEIGHBOURS = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


class MotionGate:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._remember(np.zeros((*CONFIG.gate.grid_wh[::-1], 3), np.uint8), float("-inf"))
        self._searched_whole = float("-inf")
        self._wanted: list[Box] = []

    def request(self, near: Box) -> None:
        """Do not wait for the next search, and take in this place whether or not it changed."""
        self._searched = float("-inf")
        self._wanted.append(near)

    def request_whole(self) -> None:
        self._searched_whole = float("-inf")

    def wants_whole(self) -> bool:
        seconds, small = self._room.now
        if seconds - self._searched_whole < CONFIG.gate.whole_seconds:
            return False
        self._searched_whole, self._wanted = seconds, []
        self._remember(cv2.resize(small, CONFIG.gate.grid_wh), seconds)
        return True

    def region(self, hands: list[Box]) -> Box | None:
        """Where to search now, if anywhere."""
        gate, (seconds, small) = CONFIG.gate, self._room.now
        waited = seconds + CONFIG.stream.slack_seconds - self._searched
        if waited < gate.search_seconds[min(len(hands), len(gate.search_seconds) - 1)]:
            return None
        width, height = self._room.size_wh
        picture, cell_w, cell_h = cv2.resize(small, gate.grid_wh), width / gate.grid_wh[0], height / gate.grid_wh[1]

        def masked(changed: Image) -> Image:
            for boxes, value in (([hand.square(1.3) for hand in hands], 0), (self._wanted, 1)):
                for x0, y0, x1, y1 in boxes:
                    corners = (int(x0 / cell_w), int(y0 / cell_h)), (int(x1 / cell_w), int(y1 / cell_h))
                    cv2.rectangle(changed, *corners, (value,), cv2.FILLED)
            return changed

        if waited < gate.sway_seconds:
            unlike_neighbours = cv2.max(cv2.subtract(picture, self._lightest), cv2.subtract(self._darkest, picture))
            if cv2.countNonZero(masked(beyond(unlike_neighbours, gate.new_levels))) < gate.new_cells:
                return None
        changed = beyond(cv2.absdiff(picture, self._picture), gate.changed_levels)
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _PATCH)  # noise and trembling edges are thinner
        x, y, columns, rows = cv2.boundingRect(masked(changed))
        self._wanted, margin = [], gate.margin_cells
        if not columns:
            return None
        x0, y0, x1, y1 = max(x - margin, 0), max(y - margin, 0), x + columns + margin, y + rows + margin
        self._picture[y0:y1, x0:x1] = picture[y0:y1, x0:x1]
        self._remember(self._picture, seconds)
        whole = Box(0, 0, width, height)
        region = Box(x0 * cell_w, y0 * cell_h, x1 * cell_w, y1 * cell_h).intersection(whole)
        return region if min(region.width, region.height) >= 2 else whole

    def _remember(self, picture: Image, seconds: float) -> None:
        """The picture as it was last searched."""
        self._picture: Image = picture
        self._searched = seconds
        self._darkest, self._lightest = cv2.erode(picture, _NEIGHBOURS), cv2.dilate(picture, _NEIGHBOURS)
