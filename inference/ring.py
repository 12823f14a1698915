"""Four frames, spaced by time rather than by the camera's rate."""

from collections import deque
from typing import Generic, TypeVar

from handcue.inference.config import CONFIG

FRAMES = 4
GAP_SECONDS = CONFIG.stream.gap_seconds

T = TypeVar("T")


class Pace:
    """Picks one frame in each GAP_SECONDS, with some slack for a camera whose frames come unevenly."""

    def __init__(self) -> None:
        self._due = float("-inf")

    def wants(self, seconds: float) -> bool:
        return seconds >= self._due - CONFIG.stream.slack_seconds

    def skip(self) -> None:
        """As if the frame that is due had been taken."""
        self._due += GAP_SECONDS

    def is_due(self, seconds: float) -> bool:
        """Like `wants`, but takes the frame."""
        if not self.wants(seconds):
            return False
        late = seconds > self._due + GAP_SECONDS / 2
        self._due = seconds + GAP_SECONDS * 0.9 if late else self._due + GAP_SECONDS
        return True


class Ring(Generic[T]):
    def __init__(self) -> None:
        self._entries: deque[tuple[float, T]] = deque(maxlen=FRAMES)

    def __bool__(self) -> bool:
        return bool(self._entries)

    @property
    def newest(self) -> T:
        return self._entries[-1][1]

    def forget(self, before: float) -> None:
        while self._entries and self._entries[0][0] < before:
            self._entries.popleft()

    def push(self, value: T, seconds: float) -> None:
        self._entries.append((seconds, value))

    def before(self, seconds: float) -> list[T]:
        """The entries nearest to three, two and one gaps before a time. Where frames are lacking, one repeats."""
        return [self._nearest(seconds - gaps * GAP_SECONDS) for gaps in range(FRAMES - 1, 0, -1)]

    def last_four(self) -> list[T]:
        return [*self.before(self._entries[-1][0]), self.newest] if self else []

    def _nearest(self, seconds: float) -> T:
        return min(self._entries, key=lambda entry: abs(entry[0] - seconds))[1]
