"""Says why nothing fires. Only the user sees it: it never reaches the virtual camera."""

from collections.abc import Sequence

import numpy as np

from handcue.app.state import Mode
from handcue.inference import Hand
from handcue.inference.geometry import Image
from handcue.inference.gestures import NONE, RAISES, title
from handcue.inference.results import Ignored

WAIT_SECONDS = 0.7  # a reason must last this long, or hands that merely talk would bring up hints
MAX_SECONDS = 8  # a cause that stays, such as a poster, is named once
LINGER_SECONDS = 1.5  # time to read it
DARK_LEVEL = 55  # of 255, for the brightest parts of the picture

_IGNORED = {
    Ignored.MOVING: "Hold still for a moment",
    Ignored.CORRECTED: "Ignored, because you marked this pose as wrong. The gallery (G) has your corrections",
    Ignored.SMALL: "Come closer",
    Ignored.LOW: "Raise your hand higher",
    Ignored.FAR: "Too far back. Come closer, or switch on “Everyone in the room”",
    Ignored.SCENERY: "That looks like a picture of a hand, so it is ignored",
}


def is_dark(picture: Image) -> bool:
    """A lit person in a dark room is not dark."""
    step = max(picture.shape[0] // 18, 1)
    samples = picture[::step, ::step, :3]
    return int(np.count_nonzero(samples > DARK_LEVEL)) < 0.03 * samples.size


def _about(hand: Hand, mode: Mode, quiet: bool) -> str:
    if hand.gesture != NONE and mode is Mode.CAPTURING:
        return "Reactions are paused for capture"
    if hand.ignored is Ignored.OFF:
        if quiet and hand.gesture not in RAISES:
            return "Quiet mode: only a raised hand counts"
        return f"{title(hand.gesture)} is switched off"
    return _IGNORED[hand.ignored] if hand.ignored else ""


def reason(hands: Sequence[Hand], mode: Mode, quiet: bool, dark: bool) -> str:
    """Empty if a hand is about to fire, or if nothing looks like a try."""
    if mode is Mode.TEACHING or (mode is Mode.REACTING and any(hand.emoji and not hand.ignored for hand in hands)):
        return ""
    likeliest_first = sorted(hands, key=lambda hand: -hand.score)
    found = next(filter(None, (_about(hand, mode, quiet) for hand in likeliest_first)), "")
    return found or ("More light would help" if dark else "")


class SteadyHint:
    """Turns reasons, which change from frame to frame, into a hint that can be read."""

    def __init__(self) -> None:
        self._reason = self._shown = ""
        self._since = self._shown_until = 0.0

    def update(self, reason: str, seconds: float) -> str:
        if reason != self._reason:
            self._reason, self._since = reason, seconds
        if reason and WAIT_SECONDS <= seconds - self._since < MAX_SECONDS:
            self._shown, self._shown_until = reason, seconds + LINGER_SECONDS
        return self._shown if seconds < self._shown_until else ""
