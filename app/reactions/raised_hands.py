"""Whose hands are raised, and in which order. A state machine, with time passed in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from handcue.app.reactions.overlay import Badge, Head, distance
from handcue.inference import Reaction, Result
from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI, RAISES

LOWER_AFTER_SECONDS = 2.0  # a palm lost from sight for less than this is the same raise
LEFT_AFTER_SECONDS = 10.0  # then the badge of someone who is out of view goes. The user's own stays
SAME_SEAT = 1.5  # a new head within this many head sizes of a lost one is the same person


@dataclass(eq=False)
class _Raise:
    badge: Badge
    person: int | None
    is_own: bool  # the user's, which the meeting is told of
    palm_seen: float
    head_seen: float
    others: frozenset[int] = frozenset()  # people who were in view beside this one
    was_away: bool = False  # the palm has gone down since, so the next raise lowers the hand


class RaisedHands:
    def __init__(self) -> None:
        self._raises: list[_Raise] = []
        self._heads: Mapping[int, Box] = {}

    @property
    def badges(self) -> tuple[Badge, ...]:
        return tuple(one.badge for one in self._raises)

    @property
    def own(self) -> bool:
        return any(one.is_own for one in self._raises)

    def follow(self, result: Result, heads: Mapping[int, Box], seconds: float) -> None:
        """Keeps each badge with its person. `heads` are by id, the nearest first."""
        self._heads = heads
        palms = {hand.person for hand in result.hands if hand.gesture in RAISES}
        for one in self._raises:
            if one.person not in heads:
                self._find_again(one)
            self._move(one, seconds)
            one.was_away |= seconds - one.palm_seen >= LOWER_AFTER_SECONDS
            if one.person in palms or (one.is_own and None in palms):
                one.palm_seen = seconds
        self._raises = [one for one in self._raises if one.is_own or seconds - one.head_seen < LEFT_AFTER_SECONDS]

    def toggle(self, reaction: Reaction, hand: Box, seconds: float) -> bool | None:
        """Takes a raising gesture. True if the hand went up, False if it went down, and None for a repeat."""
        if (one := self._of(reaction)) is None:
            self.lift(reaction, seconds, hand)
            return True
        if one.was_away:
            self._raises.remove(one)
            return False
        return None

    def lift(self, reaction: Reaction, seconds: float, hand: Box | None = None) -> None:
        if self._of(reaction) is None:
            self._add(Badge(reaction.emoji, seconds, hand=hand), reaction.person, reaction.is_nearest and not self.own)

    def drop(self, reaction: Reaction) -> None:
        self._raises = [one for one in self._raises if one is not self._of(reaction)]

    def lift_own(self, seconds: float) -> None:
        """For a raise without a gesture, so the next gesture lowers it."""
        if self.own:
            return
        person = next(iter(self._heads), None)
        if (one := next((one for one in self._raises if one.person == person), None)) is None:
            one = self._add(Badge(EMOJI["hand_raise"], seconds), person, True)
            one.was_away = True
        one.is_own = True

    def drop_own(self) -> None:
        self._raises = [one for one in self._raises if not one.is_own]

    def drop_others(self) -> None:
        self._raises = [one for one in self._raises if one.is_own]

    def _add(self, badge: Badge, person: int | None, is_own: bool) -> _Raise:
        self._raises.append(one := _Raise(badge, person, is_own, badge.raised, badge.raised))
        self._move(one, badge.raised)
        return one

    def _of(self, reaction: Reaction) -> _Raise | None:
        if same := [one for one in self._raises if one.person == reaction.person]:
            return same[0]
        # Where the head of the hand or of the badge is not in view, the nearest person is the user.
        own = (one for one in self._raises if one.is_own and reaction.is_nearest)
        return next((one for one in own if reaction.person is None or self._may_be(one, reaction.person)), None)

    def _may_be(self, one: _Raise, person: int) -> bool:
        """A person who leaves and comes back has a new id."""
        taken = one.others | {other.person for other in self._raises}
        return one.person not in self._heads and person not in taken

    def _find_again(self, one: _Raise) -> None:
        """Takes a newcomer in the same seat or, for the user's badge, one who is nearest."""
        last, nearest = one.badge.head, next(iter(self._heads), None)
        away = {id: distance(last.box, head) if last else math.inf for id, head in self._heads.items()}
        fits = (id for id in away if self._may_be(one, id) and (away[id] < SAME_SEAT or (one.is_own and id == nearest)))
        one.person = min(fits, key=away.__getitem__, default=one.person)

    def _move(self, one: _Raise, seconds: float) -> None:
        if one.person is None or (head := self._heads.get(one.person)) is None:
            return
        one.head_seen, one.others, last = seconds, frozenset(self._heads), one.badge.head
        one.badge = replace(one.badge, head=last.seen(head, one.person, seconds) if last else Head(head, one.person))
