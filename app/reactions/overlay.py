"""The reactions on show. An immutable value, which the window and the virtual camera both draw.

Boxes and points run from 0 to 1 across the unmirrored picture.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from handcue.app.reactions.effects import EFFECTS
from handcue.inference.geometry import Box

MAX_BURSTS = 6
FADE_OUT_SECONDS = 0.5
SHORTEST_SECONDS = 1.2  # a large effect plays for this long before another may replace it, so that none can flash
GLIDE_SECONDS = 0.4
POP_SECONDS = 0.7
FLIGHT_SECONDS = 0.9  # by then, an emoji has flown from the hand to the body
STEADY = 0.15  # a head that moves by less than this many head sizes is not followed


def distance(old: Box, new: Box) -> float:
    """In head sizes."""
    return math.hypot((new.centre[0] - old.centre[0]) / old.width, (new.centre[1] - old.centre[1]) / old.height)


@dataclass(frozen=True)
class Head:
    """A person's head, which glides from where it was to where it was last seen."""

    box: Box
    person: int | None = None
    earlier: Box | None = None
    moved: float = -math.inf

    def at(self, seconds: float) -> Box:
        if self.earlier is None:
            return self.box
        share = (
            1 - (1 - min(max(seconds - self.moved, 0) / GLIDE_SECONDS, 1)) ** 2
        )  # no slow start: it may be under way
        return Box(*(old + share * (new - old) for old, new in zip(self.earlier, self.box, strict=True)))

    def seen(self, box: Box, person: int | None, seconds: float) -> "Head":
        if distance(self.box, box) > STEADY or abs(box.height / self.box.height - 1) > STEADY:
            return Head(box, person, self.at(seconds), seconds)
        return replace(self, person=person)


@dataclass(frozen=True)
class Burst:
    """One reaction: its emoji, and an effect."""

    emoji: str
    effect: str
    started: float
    seed: int = 0
    hand: Box | None = None
    heads: tuple[Head, ...] = ()  # the sender's is first
    gesture: str = ""
    person: int | None = None
    cut_at: float = math.inf  # when another effect has replaced it

    @property
    def is_large(self) -> bool:
        return self.effect != "pop"

    @property
    def ends(self) -> float:
        return min(self.started + EFFECTS[self.effect].seconds, self.cut_at)

    def following(self, heads: Mapping[int, Box], seconds: float) -> "Burst":
        """`heads` are by person. One who is out of view stays where they were."""
        now = (
            old if old.person is None else old.seen(heads.get(old.person, old.box), old.person, seconds)
            for old in self.heads
        )
        return replace(self, heads=tuple(now))


@dataclass(frozen=True)
class Badge:
    """A raised hand."""

    emoji: str
    raised: float
    head: Head | None = None
    hand: Box | None = None  # from which it flies

    def is_animating(self, seconds: float) -> bool:
        return seconds < max(self.raised + FLIGHT_SECONDS, self.head.moved + GLIDE_SECONDS if self.head else -math.inf)


@dataclass(frozen=True)
class Overlay:
    bursts: tuple[Burst, ...] = ()
    badges: tuple[Badge, ...] = ()  # in the order in which the hands went up
    reduce_motion: bool = False

    def playing(self, seconds: float) -> tuple[Burst, ...]:
        return tuple(burst for burst in self.bursts if seconds < burst.ends)

    def has_depth(self, seconds: float) -> bool:
        return any(EFFECTS[burst.effect].has_depth for burst in self.playing(seconds))

    def is_visible(self, seconds: float) -> bool:
        return bool(self.badges or self.playing(seconds))

    def is_animating(self, seconds: float) -> bool:
        return bool(self.playing(seconds)) or any(badge.is_animating(seconds) for badge in self.badges)

    def with_burst(self, new: Burst) -> "Overlay":
        """A large effect replaces the one before it, and what the first of two hands sent."""
        kept = list(self.playing(new.started))
        if any(old.is_large and new.started - old.started < SHORTEST_SECONDS for old in kept):
            new = replace(new, effect="pop")
        if new.is_large:
            cut_at = new.started + FADE_OUT_SECONDS
            kept = [old for old in kept if old.is_large or (old.gesture, old.person) != (new.gesture, new.person)]
            kept = [replace(old, cut_at=min(old.cut_at, cut_at)) if old.is_large else old for old in kept]
        if len(kept) >= MAX_BURSTS:
            kept.remove(next(old for old in kept if not old.is_large))
        return replace(self, bursts=(*kept, new))
