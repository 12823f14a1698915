"""The reactions on show. An immutable value, which the window and the virtual camera both draw."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QImage

SECONDS = {1: 2.4, 2: 3.2}  # by the number of hands


@dataclass(frozen=True)
class Burst:
    gesture: str
    sprite: QImage
    xy: tuple[float, float]  # from 0 to 1, in the unmirrored picture
    started: float
    hands: int = 1

    def age(self, seconds: float) -> float:
        """From 0 to 1."""
        return max(seconds - self.started, 0) / SECONDS[self.hands]


@dataclass(frozen=True)
class Overlay:
    bursts: tuple[Burst, ...] = ()
    badge: QImage | None = None
    reduce_motion: bool = False

    def playing(self, seconds: float) -> tuple[Burst, ...]:
        return tuple(burst for burst in self.bursts if burst.age(seconds) < 1)

    def with_burst(self, new: Burst) -> "Overlay":
        """The effect of two hands replaces the single ones."""
        kept = (old for old in self.playing(new.started) if new.hands == 1 or old.gesture != new.gesture)
        return replace(self, bursts=(*kept, new))
