"""How a hand has moved over the last two seconds: in a wave, in a sway, or on the spot."""

import math
from collections import deque
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.models.tracker import HandDetection

MIDDLE_TIP = 12  # a joint's number


class _Moment(NamedTuple):
    seconds: float
    tip_x: float
    x: float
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


class Movement:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque()
        self._side = 1.0

    def add(self, detection: HandDetection, seconds: float) -> None:
        tip_x, self._side = float(detection.joints[MIDDLE_TIP, 0]), detection.box.side
        self._moments.append(_Moment(seconds, tip_x, *detection.box.centre, detection.poses["hand_raise"]))
        while seconds - self._moments[0].seconds > CONFIG.movement.window_seconds:
            self._moments.popleft()

    @property
    def step(self) -> float:
        """Since the last frame, in hand sizes."""
        now, before = self._moments[-1], self._moments[-min(len(self._moments), 2)]
        return math.hypot(now.x - before.x, now.y - before.y) / self._side

    @property
    def is_on_the_spot(self) -> bool:
        """People shake a thumb or a peace sign for emphasis, and mean it."""
        limits, now = CONFIG.movement, self._moments[-1].seconds
        if now - self._moments[0].seconds < limits.spot_seconds:
            return False
        xs, ys = zip(
            *((one.x, one.y) for one in self._moments if now - one.seconds <= limits.spot_seconds), strict=True
        )
        return max(max(xs) - min(xs), max(ys) - min(ys)) < limits.spot_size * self._side

    @property
    def is_swaying(self) -> bool:
        """Too much for a raised hand, if not yet enough for a wave."""
        since = self._moments[-1].seconds - CONFIG.movement.sway_seconds
        return self._makes([moment for moment in self._moments if moment.seconds >= since], CONFIG.movement.sways)

    @property
    def wave_score(self) -> float:
        """While the hand waves, how much it looks like a palm; else 0."""
        limits = CONFIG.movement
        palms = [moment for moment in self._moments if moment.palm > limits.min_palm]
        if len(palms) < max(limits.palm_share * len(self._moments), limits.min_palms):
            return 0
        heights = [moment.y for moment in palms]
        if max(heights) - min(heights) > limits.max_rise * self._side:
            return 0
        return sum(moment.palm for moment in palms) / len(palms) if self._makes(palms, limits.strokes) else 0

    def _makes(self, moments: list[_Moment], strokes: tuple[tuple[int, float], ...]) -> bool:
        places = [moment.tip_x / self._side for moment in moments]
        return any(count_strokes(places, length) >= count for count, length in strokes)
