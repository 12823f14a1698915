"""Picks, from a run, the moments that a tester may want to keep: each reaction, and each pose that nearly fired."""

from handcue.inference import Result
from handcue.inference.captures.capture import Moment

NEAR = 0.6  # share of the threshold
OVER_SECONDS = 0.7


class NearMisses:
    def __init__(self) -> None:
        self._peak: tuple[float, Moment] | None = None
        self._fired = False
        self._seen = float("-inf")

    def update(self, result: Result, moment: Moment, threshold: float, seconds: float) -> Moment | None:
        """A reaction's moment at once; a near miss's best moment when it is over."""
        hand = max(result.hands, key=lambda hand: hand.score, default=None)
        if result.reactions:
            self._peak, self._fired, self._seen = None, True, seconds
            return moment.about(result.reactions[0].box)
        if hand and hand.score >= NEAR * threshold:
            self._seen = seconds
            if not self._fired and (self._peak is None or hand.score > self._peak[0]):
                self._peak = hand.score, moment.about(hand.box)
        elif seconds - self._seen > OVER_SECONDS:
            peak, self._peak, self._fired = self._peak, None, False
            return peak[1] if peak else None
        return None
