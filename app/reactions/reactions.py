"""What a reaction does: it goes on show, or raises or lowers a hand."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QObject, Signal

from handcue.app.reactions.effects import effect_for, effect_of_emoji
from handcue.app.reactions.emoji import name_of, qualified
from handcue.app.reactions.overlay import Burst, Head, Overlay
from handcue.app.reactions.raised_hands import RaisedHands
from handcue.inference import HandcueError, Reaction, Result
from handcue.inference.geometry import Box
from handcue.inference.gestures import RAISES

RAISE_SECONDS = 3.0  # for this long, taking back means the raise rather than an earlier reaction


def _as_shares(box: Box, frame_wh: tuple[int, int]) -> Box:
    return Box(*(edge / side for edge, side in zip(box, frame_wh * 2, strict=True)))


class Reactions(QObject):
    """GUI thread."""

    overlay_changed = Signal(Overlay)
    sent = Signal(Reaction)  # by anyone in the picture
    raised_changed = Signal(bool)  # the user's own hand
    taken_back = Signal()

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.overlay = Overlay()
        self.hand_raised = False
        self._clock, self._seeds, self._hands = clock, count(1), RaisedHands()
        self._chosen: dict[int, Mapping[str, str]] = {1: {}, 2: {}}  # effects, by the number of hands
        self._heads: dict[int, Box] = {}
        self._last: Reaction | None = None
        self._lowered_by: Reaction | None = None

    def configure(self, effects: Mapping[str, str], two_hand_effects: Mapping[str, str], reduce_motion: bool) -> None:
        self._chosen = {1: effects, 2: two_hand_effects}
        self._publish(replace(self.overlay, reduce_motion=reduce_motion))

    def take(self, result: Result, frame_wh: tuple[int, int], seconds: float) -> None:
        self._heads = {person.id: _as_shares(person.head, frame_wh) for person in result.people}
        self._hands.follow(result, self._heads, seconds)
        if bursts := self.overlay.playing(now := self._clock()):
            self._publish(replace(self.overlay, bursts=tuple(one.following(self._heads, now) for one in bursts)))
        for reaction in result.reactions:
            hand = _as_shares(reaction.box, frame_wh)
            went_up = self._hands.toggle(reaction, hand, seconds) if reaction.gesture in RAISES else True
            if went_up:
                effect = effect_for(reaction.gesture, reaction.hands, self._chosen[reaction.hands])
                self._send(reaction, effect, hand)
            elif went_up is not None:
                self._lowered_by = reaction
        self._publish(self.overlay)

    def send(self, emoji: str) -> None:
        """Reacts without a gesture."""
        if (known := qualified(emoji.strip())) is None:
            raise HandcueError(f"{emoji[:20]!r} is not one emoji")
        reaction = Reaction(name_of(known), known, 1, self._clock(), Box(0, 0, 0, 0))
        self._send(reaction, effect_of_emoji(known), None)

    def set_raised(self, raised: bool) -> None:
        """Sets the user's own badge, as the meeting has it."""
        if raised:
            self._hands.lift_own(self._clock())
        else:
            self._hands.drop_own()
        self._publish(self.overlay)

    def lower(self) -> None:
        """Lowers the user's hand or, if that is down, everyone else's."""
        if not self._hands.own:
            self._hands.drop_others()
        self.set_raised(False)

    def take_back(self) -> None:
        """Clears what is playing, and a raise that was just made. With neither, lowers the user's hand."""
        now, last = self._clock(), self._last
        if last and last.gesture in RAISES and now - last.seconds < RAISE_SECONDS:
            self._hands.drop(last)
        elif not self.overlay.playing(now):
            self._hands.drop_own()
        self._withdraw()

    def undo(self, reaction: Reaction) -> None:
        """As if it had not fired."""
        if reaction is self._lowered_by:
            self._hands.lift(reaction, self._clock())
        elif reaction.gesture in RAISES:
            self._hands.drop(reaction)
        self._withdraw()

    def clear(self) -> None:
        """For a new picture. Only the user's own hand stays."""
        self._hands.drop_others()
        self._publish(replace(self.overlay, bursts=()))

    def _send(self, reaction: Reaction, effect: str, hand: Box | None) -> None:
        self._last, self._lowered_by, overlay = reaction, None, self.overlay
        if reaction.gesture not in RAISES or effect != "pop":  # a badge pops by itself
            heads = tuple(Head(self._heads[id], id) for id in sorted(self._heads, key=lambda id: id != reaction.person))
            seed, sender = next(self._seeds), (reaction.gesture, reaction.person)
            overlay = overlay.with_burst(Burst(reaction.emoji, effect, self._clock(), seed, hand, heads, *sender))
        self.sent.emit(reaction)
        self._publish(overlay)

    def _withdraw(self) -> None:
        self._last = self._lowered_by = None
        self.taken_back.emit()
        self._publish(replace(self.overlay, bursts=()))

    def _publish(self, overlay: Overlay) -> None:
        if (overlay := replace(overlay, badges=self._hands.badges)) != self.overlay:
            self.overlay = overlay
            self.overlay_changed.emit(overlay)
        if self._hands.own != self.hand_raised:
            self.hand_raised = self._hands.own
            self.raised_changed.emit(self.hand_raised)
