"""What goes into the recognizer, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI, OFF_BY_DEFAULT

DEFAULT_THRESHOLD = 0.65  # see benchmarks/calibrate.py


@dataclass(frozen=True)
class Options:
    threshold: float = DEFAULT_THRESHOLD
    disabled: frozenset[str] = OFF_BY_DEFAULT
    emoji: Mapping[str, str] = field(default_factory=EMOJI.copy)
    everyone: bool = False  # people far behind the nearest person react too

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise ValueError(f"threshold must lie between 0 and 1, not {self.threshold}")
        if isinstance(self.disabled, str):
            raise TypeError(f"disabled must be a set of gestures, such as {{{self.disabled!r}}}, not a string")


class Ignored(StrEnum):
    """Why a hand that looks like a gesture does not fire."""

    OFF = "off"  # the gesture is switched off
    MOVING = "moving"
    CORRECTED = "corrected"  # one of the user's corrections vetoes it
    SMALL = "small"  # too few pixels to be sure of
    LOW = "low"  # an open palm at the chest is talk, not a raised hand
    FAR = "far"  # its person is far behind the nearest one
    SCENERY = "scenery"  # a picture, statue or screen


@dataclass(frozen=True)
class Person:
    id: int  # stays the same while the person is in view
    head: Box


@dataclass(frozen=True)
class Hand:
    box: Box
    gesture: str  # "none" unless a pose reaches the threshold
    emoji: str  # empty for "none", and for a gesture that is switched off
    score: float  # of the likeliest gesture, lowered by movement
    scores: Mapping[str, float]  # of every pose, moving or not
    progress: float = 0  # from 0 to 1 while a gesture is held and has yet to fire
    person: int | None = None  # a Person's id, if the hand belongs to a head in view
    ignored: Ignored | None = None
    joints: tuple[tuple[float, float], ...] = ()  # 21 points in pixels, in MediaPipe's order


@dataclass(frozen=True)
class Reaction:
    gesture: str
    emoji: str
    score: float
    seconds: float
    box: Box
    hands: int = 1
    person: int | None = None
    is_nearest: bool = True  # made by the person nearest the camera, or with no head in view


@dataclass(frozen=True)
class Result:
    hands: tuple[Hand, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    people: tuple[Person, ...] = ()  # the nearest first
