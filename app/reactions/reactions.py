"""What a reaction does: it goes on show, raises or lowers the hand, and presses the meeting's key."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.reactions.sprites import sprite
from handcue.inference import Reaction, Result
from handcue.inference.gestures import RAISES

LOWER_AFTER_SECONDS = 2.0  # a palm lost from sight for less than this is the same raise


class Reactions(QObject):
    overlay_changed = Signal(Overlay)
    sent = Signal(Reaction)
    raised_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.show = Overlay()
        self._palm_seen = float("-inf")
        self._was_away = False  # since the hand was raised
        self._lowered_by: Reaction | None = None

    def take(self, result: Result, frame_wh: tuple[int, int], seconds: float) -> None:
        self._was_away |= seconds - self._palm_seen >= LOWER_AFTER_SECONDS
        if any(hand.gesture in RAISES for hand in result.hands):
            self._palm_seen = seconds
        for reaction in result.reactions:
            if reaction.gesture not in RAISES or not self.show.badge:
                self._send(reaction, frame_wh)
            elif self._was_away:
                self.lower()
                self._lowered_by = reaction

    def _send(self, reaction: Reaction, frame_wh: tuple[int, int]) -> None:
        (x, y), self._lowered_by = reaction.box.centre, None
        xy = x / frame_wh[0], y / frame_wh[1]
        self.change(
            self.show.with_burst(Burst(reaction.gesture, sprite(reaction.emoji), xy, time.monotonic(), reaction.hands))
        )
        self.sent.emit(reaction)
        if reaction.gesture in RAISES:
            self._raise(reaction)

    def _raise(self, reaction: Reaction) -> None:
        self._was_away, self._palm_seen = False, reaction.seconds
        self.change(replace(self.show, badge=sprite(reaction.emoji)))
        self.raised_changed.emit(True)

    def lower(self) -> None:
        if self.show.badge:
            bursts = tuple(burst for burst in self.show.bursts if burst.gesture not in RAISES)
            self.change(replace(self.show, badge=None, bursts=bursts))
            self.raised_changed.emit(False)

    def take_back(self) -> None:
        """Clears what is playing. If nothing but a raise is, lowers the hand."""
        if all(burst.gesture in RAISES for burst in self.show.playing(time.monotonic())[-1:]):
            self.lower()
        self.change(replace(self.show, bursts=()))

    def undo(self, reaction: Reaction) -> None:
        """As if it had not fired."""
        if reaction is self._lowered_by:
            self._raise(reaction)
        elif reaction.gesture in RAISES:
            self.lower()
        self.change(replace(self.show, bursts=()))

    def change(self, show: Overlay) -> None:
        self.show = show
        self.overlay_changed.emit(show)
