"""What goes into the recognizer, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI, OFF_BY_DEFAULT

DEFAULT_THRESHOLD = 0.6  # see benchmarks/calibrate.py


@dataclass(frozen=True)
class Options:
    threshold: float = DEFAULT_THRESHOLD
    disabled: frozenset[str] = OFF_BY_DEFAULT
    emoji: Mapping[str, str] = field(default_factory=EMOJI.copy)

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise ValueError(f"threshold must lie between 0 and 1, not {self.threshold}")


@dataclass(frozen=True)
class Hand:
    box: Box
    gesture: str  # "none" unless a pose reaches the threshold
    emoji: str  # empty for "none", and for a gesture that is switched off
    score: float  # of the likeliest gesture, lowered by movement
    scores: Mapping[str, float]  # of every pose, moving or not
    progress: float = 0  # from 0 to 1 while a gesture is held and has yet to fire


@dataclass(frozen=True)
class Reaction:
    gesture: str
    emoji: str
    score: float
    seconds: float
    box: Box
    hands: int = 1


@dataclass(frozen=True)
class Result:
    hands: tuple[Hand, ...] = ()
    reactions: tuple[Reaction, ...] = ()
