"""A wave: an open palm whose fingers swing from side to side."""

from collections import deque
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.models.tracker import HandDetection

MIDDLE_TIP = 12


class _Moment(NamedTuple):
    seconds: float
    tip_x: float
    y: float
    palm: float


def count_strokes(positions: list[float], min_length: float) -> int:
    """How many runs in alternating directions are at least `min_length` long."""
    strokes = direction = 0
    low = high = positions[0]
    for position in positions:
        low, high = min(low, position), max(high, position)
        turn = 1 if position - low >= min_length else -1 if high - position >= min_length else 0
        if turn:
            strokes += turn != direction
            direction, low, high = turn, position, position
    return strokes


class Wave:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque()

    def update(self, detection: HandDetection, seconds: float) -> float:
        """While the hand waves, how much it looks like a palm; else 0."""
        moments, side = self._moments, detection.box.side
        tip_x = float(detection.joints[MIDDLE_TIP, 0])
        moments.append(_Moment(seconds, tip_x, detection.box.centre[1], detection.poses["hand_raise"]))
        while seconds - moments[0].seconds > CONFIG.waving.window_seconds:
            moments.popleft()
        palms = [moment for moment in moments if moment.palm > CONFIG.waving.min_palm]
        if len(palms) < max(CONFIG.waving.palm_share * len(moments), CONFIG.waving.min_palms):
            return 0
        heights = [moment.y for moment in palms]
        if (
            count_strokes([moment.tip_x for moment in palms], CONFIG.waving.min_stroke * side)
            < CONFIG.waving.min_strokes
        ):
            return 0
        return (
            sum(moment.palm for moment in palms) / len(palms)
            if max(heights) - min(heights) < CONFIG.waving.max_rise * side
            else 0
        )
