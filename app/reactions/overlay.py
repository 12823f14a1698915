"""The reactions on show. An immutable value, which the window and the virtual camera both draw.

Boxes and points run from 0 to 1 across the unmirrored picture.
"""

from dataclasses import dataclass, replace

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.effects.effect import smoothstep
from handcue.inference.geometry import Box

MAX_BURSTS = 6
GLIDE_SECONDS = 0.4
POP_SECONDS = 0.7


@dataclass(frozen=True)
class Burst:
    """One reaction: its emoji, and an effect."""

    emoji: str
    effect: str
    started: float
    seed: int = 0
    hand: Box | None = None
    heads: tuple[Box, ...] = ()  # the sender's is first
    gesture: str = ""
    person: int | None = None

    @property
    def ends(self) -> float:
        return self.started + EFFECTS[self.effect].seconds


@dataclass(frozen=True)
class Badge:
    """A raised hand. It glides after its person's head."""

    emoji: str
    raised: float
    head: Box | None = None
    earlier_head: Box | None = None
    moved: float = 0

    def head_at(self, seconds: float) -> Box | None:
        if self.head is None or self.earlier_head is None:
            return self.head
        share = smoothstep(0, GLIDE_SECONDS, seconds - self.moved)
        return Box(*(old + share * (new - old) for old, new in zip(self.earlier_head, self.head, strict=True)))

    def is_animating(self, seconds: float) -> bool:
        return seconds < max(self.raised + POP_SECONDS, self.moved + GLIDE_SECONDS)


@dataclass(frozen=True)
class Overlay:
    bursts: tuple[Burst, ...] = ()
    badges: tuple[Badge, ...] = ()  # in the order in which the hands went up
    reduce_motion: bool = False

    def playing(self, seconds: float) -> tuple[Burst, ...]:
        return tuple(burst for burst in self.bursts if seconds < burst.ends)

    def is_visible(self, seconds: float) -> bool:
        return bool(self.badges or self.playing(seconds))

    def is_animating(self, seconds: float) -> bool:
        return bool(self.playing(seconds)) or any(badge.is_animating(seconds) for badge in self.badges)

    def with_burst(self, new: Burst) -> "Overlay":
        """One large effect plays at a time, so that effects add up neither in cost nor in flashes."""
        kept = self.playing(new.started)
        if any(old.effect != "pop" for old in kept):
            new = replace(new, effect="pop")
        elif new.effect != "pop":  # it replaces what the first of two hands sent
            kept = tuple(old for old in kept if (old.gesture, old.person) != (new.gesture, new.person))
        surplus = [old for old in kept if old.effect == "pop"][: max(len(kept) + 1 - MAX_BURSTS, 0)]
        return replace(self, bursts=(*(old for old in kept if old not in surplus), new))
