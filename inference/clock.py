"""Checks the times that a program gives its frames."""

import math
from numbers import Integral

from handcue.inference.config import CONFIG


class Clock:
    def __init__(self) -> None:
        self.seconds = -math.inf  # of the last frame
        self._wide_steps = 0

    def runs_backwards(self, seconds: float) -> bool:
        return seconds < self.seconds - CONFIG.stream.max_gap_seconds

    def advance(self, seconds: float) -> float:
        """Returns the time since the last frame. A stamp that is slightly out of order counts as the last one's."""
        if not math.isfinite(seconds):
            raise ValueError(f"a frame's time must be finite, not {seconds}")
        limits, step = CONFIG.stream, max(seconds - self.seconds, 0)
        is_wide = step >= limits.wrong_unit_gap or (step > 0 and isinstance(seconds, Integral))
        self._wide_steps = self._wide_steps + 1 if is_wide else 0
        self.seconds = max(seconds, self.seconds)
        if self._wide_steps > 10:
            raise ValueError(
                f"the frames' times step by {step:g}, so nothing can be held: give seconds, not milliseconds or frame"
                " numbers, or use look() for pictures that are far apart"
            )
        return step
