"""Decides when a hand's gesture fires. A pure state machine: time is passed in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.gestures import LIKE_RESTING, RAISES, TWO_HANDED, WAVE


class Evidence(NamedTuple):
    """Of one hand in one frame."""

    poses: Mapping[str, float]  # the scores of the gestures that are on
    held: float  # the best one's score, lowered by movement
    person: int | None = None
    partner: int | None = None  # the same person's other hand
    is_touching: bool = False  # a face or another hand


class Cue(NamedTuple):
    gesture: str
    hands: tuple[int, ...]


def best_gesture(poses: Mapping[str, float], threshold: float) -> str:
    """A waving hand is an open palm too, and the wave comes first."""
    return WAVE if poses.get(WAVE, 0) >= threshold else max(poses, key=poses.__getitem__, default="")


def _family(gesture: str) -> str:
    """What is spent together: a palm is not raised again by pointing up."""
    return min(RAISES) if gesture in RAISES else gesture


@dataclass
class _Hold:
    gesture: str
    seen_since: float
    still_since: float | None = None
    extra_seconds: float = 0

    @property
    def lengths(self) -> tuple[float, float]:
        """A wave's swings have taken long enough."""
        limits = CONFIG.triggering
        return (
            (0, 0) if self.gesture == WAVE else limits.raise_seconds if self.gesture in RAISES else limits.emoji_seconds
        )

    def remaining(self, seconds: float) -> float:
        still_for = -2 * CONFIG.triggering.slack_seconds if self.still_since is None else seconds - self.still_since
        return max(self.lengths[0] + self.extra_seconds - (seconds - self.seen_since), self.lengths[1] - still_for)


@dataclass
class _Hand:
    person: int | None = None
    hold: _Hold | None = None
    spent: dict[str, float] = field(default_factory=dict)  # when each family that has fired was last seen


class Trigger:
    def __init__(self) -> None:
        self._hands: dict[int, _Hand] = {}

    def interrupt(self, seconds: float) -> None:
        """After a gap in the frames: holds start again, and nothing counts as released."""
        for hand in self._hands.values():
            hand.hold, hand.spent = None, dict.fromkeys(hand.spent, seconds)

    def progress(self, key: int, seconds: float) -> float:
        hold = self._hands[key].hold if key in self._hands else None
        return (
            min(max(1 - hold.remaining(seconds) / (hold.lengths[0] + hold.extra_seconds), 0.05), 1)
            if hold and hold.lengths[0]
            else 0
        )

    def fired(self, keys: Iterable[int], seconds: float) -> tuple[set[int], set[int]]:
        """Of these hands: those that still show a gesture that fired, and those that have just stopped showing one."""
        seen = [(key, at) for key in keys for at in self._hands[key].spent.values()]
        return {key for key, at in seen if at == seconds}, {key for key, at in seen if at < seconds}

    def update(self, evidence: Mapping[int, Evidence], threshold: float, seconds: float) -> list[Cue]:
        """What fires now."""
        gone = [hand for key, hand in self._hands.items() if key not in evidence]
        for key, seen in evidence.items():
            if key not in self._hands:  # it may be one that was lost, and must not fire again
                same = (hand for hand in gone if seen.person == hand.person or None in (seen.person, hand.person))
                self._hands[key] = _Hand(spent={name: at for hand in same for name, at in hand.spent.items()})
        for key, hand in self._hands.items():
            _advance(hand, evidence.get(key) or Evidence({}, 0, hand.person), threshold, seconds)
        self._hands = {key: hand for key, hand in self._hands.items() if key in evidence or hand.spent}
        return [cue for key, seen in evidence.items() if (cue := self._fire(key, seen.partner, seconds))]

    def _fire(self, key: int, partner: int | None, seconds: float) -> Cue | None:
        hand, limits = self._hands[key], CONFIG.triggering
        if hand.hold is None or hand.hold.remaining(seconds) > limits.slack_seconds:
            return None
        gesture, other = hand.hold.gesture, _Hand() if partner is None else self._hands[partner]
        other_hold = other.hold if other.hold and other.hold.gesture == gesture else None
        is_other_ready = other_hold is not None and other_hold.remaining(seconds) <= limits.slack_seconds
        has_other_fired = _family(gesture) in other.spent
        may_wait = hand.hold.remaining(seconds) + limits.partner_seconds > limits.slack_seconds
        if gesture in TWO_HANDED and other_hold and not is_other_ready and may_wait:
            return None
        for one in (hand, other) if is_other_ready else (hand,):
            one.hold = None
            one.spent |= dict.fromkeys(
                {_family(name) for name in (gesture, *(RAISES if gesture == WAVE else ()))}, seconds
            )
        if gesture in TWO_HANDED and partner is not None and (is_other_ready or has_other_fired):
            return Cue(gesture, (key, partner))
        return None if has_other_fired else Cue(gesture, (key,))


def _advance(hand: _Hand, seen: Evidence, threshold: float, seconds: float) -> None:
    limits, hand.person = CONFIG.triggering, seen.person
    shown = {_family(name) for name, score in seen.poses.items() if score >= limits.lingering * threshold}
    spent = {name: seconds if name in shown else at for name, at in hand.spent.items()}
    hand.spent = {
        name: at for name, at in spent.items() if seconds - at < limits.release_seconds - limits.slack_seconds
    }
    gesture = best_gesture(seen.poses, threshold)
    if _family(gesture) not in shown or _family(gesture) in hand.spent:
        hand.hold = None
        return
    if hand.hold is None or hand.hold.gesture != gesture:
        hand.hold = _Hold(gesture, seconds)
    may_rest = gesture in LIKE_RESTING or (gesture != WAVE and seen.poses[gesture] < limits.sure)
    hand.hold.extra_seconds = limits.touching_seconds * (seen.is_touching and may_rest)
    if seen.held < threshold:
        hand.hold.still_since = None
    elif hand.hold.still_since is None:
        hand.hold.still_since = seconds
