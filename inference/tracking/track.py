"""One hand over time."""

import itertools
import math
from collections import deque
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.models.tracker import HandDetection
from handcue.inference.observation import Life


class _Point(NamedTuple):
    seconds: float
    x: float
    y: float


class Track:
    _ids = itertools.count()

    def __init__(self, detection: HandDetection, seconds: float) -> None:
        self.id, self.life, self._open_at = next(self._ids), Life.ALIVE, -math.inf
        self._path: deque[_Point] = deque()
        self.move(detection, seconds)

    def move(self, detection: HandDetection, seconds: float) -> "Track":
        self.detection, self.seconds = detection, seconds
        self._path.append(_Point(seconds, *detection.box.centre))
        if detection.poses["hand_raise"] >= CONFIG.scoring.open_palm:
            self._open_at = seconds
        while seconds - self._path[0].seconds > CONFIG.tracking.remembered_seconds:
            self._path.popleft()
        return self

    @property
    def was_open(self) -> bool:
        """It has lately looked like a palm. A waving hand is sharp only at its turns."""
        return self.seconds - self._open_at <= CONFIG.tracking.remembered_seconds

    @property
    def is_on_the_spot(self) -> bool:
        """It was seen in one place, with no gap, for longer than a hold."""
        limit, xs, ys, later = CONFIG.scoring.spot_size * self.detection.box.side, [], [], self.seconds
        for seconds, x, y in reversed(self._path):
            if later - seconds > CONFIG.triggering.emoji_seconds:
                break
            xs.append(x)
            ys.append(y)
            if self.seconds - (later := seconds) > CONFIG.triggering.emoji_seconds + CONFIG.stream.slack_seconds:
                return max(xs) - min(xs) < limit and max(ys) - min(ys) < limit
        return False

    @property
    def is_falling(self) -> bool:
        highest = min(point.y for point in self._path)
        return self._path[-1].y - highest > CONFIG.scoring.spot_size * self.detection.box.side
