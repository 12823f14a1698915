"""What was seen in one frame, as numbers alone. Reactions are decided from these, which can be stored and replayed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import msgspec

from handcue.inference.geometry import Box
from handcue.inference.results import Person

Scores = Mapping[str, float]  # a network's probability for each of its classes


class Life(StrEnum):
    ALIVE = "alive"  # it arrived, or has moved against the room
    UNKNOWN = "unknown"  # not yet
    SCENERY = "scenery"  # not for a long time: a picture or a statue


@dataclass(frozen=True, slots=True)
class HandObservation:
    """The answer of a network that was not asked is empty."""

    id: int  # stays the same while the hand is tracked, and through a short gap
    box: Box
    joints: tuple[tuple[float, float], ...]
    tracker: Scores
    cnn3d: Scores = field(default_factory=dict)
    movement: Scores = field(default_factory=dict)  # the 3D-CNN's: held, passing or waving
    verifier: tuple[Scores, ...] = ()  # of the hand, and maybe of its mirror image
    motion: Scores = field(default_factory=dict)  # the motion model's, of a hand that has lately been open
    is_on_the_spot: bool = False  # it has stayed in one place for the length of a hold
    life: Life = Life.ALIVE
    embedding: bytes = b""  # float32, while the user has taught or corrected a pose


@dataclass(frozen=True, slots=True)
class Arm:
    """It reaches the picture's top edge, by which its hand has left."""

    box: Box  # its topmost part
    is_still: bool


@dataclass(frozen=True, slots=True)
class Observation:
    seconds: float
    size_wh: tuple[int, int]
    hands: tuple[HandObservation, ...] = ()
    people: tuple[Person, ...] = ()  # the nearest first
    arms: tuple[Arm, ...] = ()


def encode(observations: Iterable[Observation]) -> bytes:
    """One line of JSON for each. It is for tests and benchmarks, and may change with any release."""
    return msgspec.json.Encoder().encode_lines(observations)


def decode(lines: bytes) -> list[Observation]:
    return msgspec.json.Decoder(Observation).decode_lines(lines)
