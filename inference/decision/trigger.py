"""Decides when a gesture fires. A pure state machine: time is passed in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.gestures import LIKE_RESTING, RAISES, TWO_HANDED, WAVE


class Evidence(NamedTuple):
    """Of one hand, or one raised arm, in one frame."""

    poses: Mapping[str, float]  # the scores of the gestures that are on
    held: float  # the best one's score, lowered by movement
    person: int | None = None
    partner: int | None = None  # the same person's other hand
    is_touching: bool = False  # a face or another hand
    is_swinging: bool = False
    is_confirmed: bool = True  # until it is known to be alive and the verifier has seen it, a full hold waits


class Cue(NamedTuple):
    gesture: str
    hands: tuple[int, ...]


def best_gesture(poses: Mapping[str, float], threshold: float) -> str:
    """A waving hand is an open palm too, and the wave comes first."""
    return WAVE if poses.get(WAVE, 0) >= threshold else max(poses, key=poses.__getitem__, default="")


def _family(gesture: str) -> str:
    """What is spent together: a palm is not raised again by pointing up."""
    return "hand_raise" if gesture in RAISES else gesture


@dataclass
class _Hold:
    gesture: str
    seen_since: float
    held_since: float = math.inf
    extra_seconds: float = 0

    @property
    def length(self) -> float:
        """A wave's swings have taken long enough, so it only needs to be seen twice."""
        if self.gesture == WAVE:
            return CONFIG.stream.gap_seconds
        limits = CONFIG.triggering
        return (limits.raise_seconds if self.gesture in RAISES else limits.emoji_seconds) + self.extra_seconds

    def remaining(self, seconds: float) -> float:
        held_length = min(CONFIG.triggering.held_seconds, self.length)
        return max(self.seen_since + self.length, min(self.held_since, seconds) + held_length) - seconds


@dataclass
class _Spent:
    """A gesture that has fired, and cannot fire again until it has not been seen for `release_seconds`."""

    family: str
    person: int | None
    hands: set[int]
    release_seconds: float
    seen_at: float

    def takes_in(self, key: int, evidence: Mapping[int, Evidence]) -> bool:
        """Whether a hand that shows the gesture is only going on with it."""
        seen, lost = evidence[key], self.hands - evidence.keys()
        if key in self.hands:
            return True
        is_found_again = lost and (seen.person == self.person or None in (seen.person, self.person))
        is_same_person = seen.partner in self.hands or seen.person == self.person is not None
        if is_found_again or (is_same_person and self.family not in TWO_HANDED):
            self.hands = (self.hands - lost) | {key}
        return key in self.hands


class Trigger:
    def __init__(self) -> None:
        self._holds: dict[int, _Hold] = {}
        self._spent: list[_Spent] = []

    def interrupt(self, seconds: float) -> None:
        """After a gap in the frames: holds start again, and nothing counts as released."""
        self._holds = {}
        for spent in self._spent:
            spent.seen_at = seconds

    def progress(self, key: int, seconds: float) -> float:
        hold = self._holds.get(key)
        return min(max(1 - hold.remaining(seconds) / hold.length, 0.05), 1) if hold else 0

    def update(self, evidence: Mapping[int, Evidence], threshold: float, seconds: float) -> list[Cue]:
        """What fires now."""
        slack = CONFIG.stream.slack_seconds
        holds = {key: self._advance(key, evidence, threshold, seconds) for key in evidence}
        for key, hold in self._holds.items():  # a waving hand is blurred, so the wave may be seen only now and then
            is_recent = hold.gesture == WAVE and seconds - hold.seen_since < CONFIG.stream.max_gap_seconds
            holds[key] = hold if is_recent else holds.get(key)
        self._holds = {key: hold for key, hold in holds.items() if hold}
        self._spent = [one for one in self._spent if seconds - one.seen_at < one.release_seconds - slack]
        cues = (self._fire(key, evidence, threshold, seconds) for key in evidence if key in self._holds)
        return [cue for cue in cues if cue]

    def _advance(self, key: int, evidence: Mapping[int, Evidence], threshold: float, seconds: float) -> _Hold | None:
        limits, seen = CONFIG.triggering, evidence[key]
        shown = {_family(name) for name, score in seen.poses.items() if score >= limits.lingering * threshold}
        going_on = shown | {WAVE, "hand_raise"} if seen.is_swinging or WAVE in shown else shown
        for spent in self._spent:
            if spent.family in going_on and spent.takes_in(key, evidence):
                spent.seen_at = seconds
                shown.discard(spent.family)
        if _family(gesture := best_gesture(seen.poses, threshold)) not in shown:
            return None
        hold = self._holds.get(key)
        if hold is None or hold.gesture != gesture:
            hold = _Hold(gesture, seconds)
        may_rest = gesture in LIKE_RESTING or seen.poses[gesture] < CONFIG.scoring.sure
        hold.extra_seconds = limits.touching_seconds * (seen.is_touching and may_rest)
        hold.held_since = min(hold.held_since, seconds) if seen.held >= threshold else math.inf
        return hold

    def _fire(self, key: int, evidence: Mapping[int, Evidence], threshold: float, seconds: float) -> Cue | None:
        limits, slack, hold, seen = CONFIG.triggering, CONFIG.stream.slack_seconds, self._holds[key], evidence[key]
        gesture, family, partner = hold.gesture, _family(hold.gesture), seen.partner
        if hold.remaining(seconds) > slack or not seen.is_confirmed or seen.poses.get(gesture, 0) < threshold:
            return None
        if any(spent.family == family and spent.takes_in(key, evidence) for spent in self._spent):
            return None  # the same person's other hand has just fired it
        hands: tuple[int, ...] = (key,)
        if gesture in TWO_HANDED and partner is not None:
            other = self._holds.get(partner)
            if other and other.gesture == gesture:
                if other.remaining(seconds) <= slack and evidence[partner].is_confirmed:
                    hands = key, partner
                elif hold.remaining(seconds) + limits.emoji_seconds > slack:
                    return None  # it waits for the other hand, for the length of a hold
            elif any(spent.family == family and partner in spent.hands for spent in self._spent):
                hands = key, partner
        release = CONFIG.tracking.remembered_seconds if gesture == WAVE else limits.release_seconds
        for name in (family, "hand_raise") if gesture == WAVE else (family,):
            self._spent.append(_Spent(name, seen.person, set(hands), release, seconds))
        for one in hands:
            self._holds.pop(one, None)
        return Cue(gesture, hands)
