"""What one frame's decision wants looked at in the next. A hand that cannot fire soon gets less work."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from handcue.inference.config import CONFIG
from handcue.inference.gestures import WAVE
from handcue.inference.results import Hand, Ignored


@dataclass(frozen=True)
class Attention:
    """Hands are given by their tracks' ids."""

    watched: frozenset[int] = frozenset()  # about to fire or wave, so that even a slight movement matters
    spent: frozenset[int] = frozenset()  # they still show what they fired, so that no larger network is asked again
    quiet: frozenset[int] = frozenset()  # they are far from every gesture that is on
    progress: float = 0  # of the hand that is nearest to firing
    search_now: bool = False  # for a second hand that is arriving, which would change what the first one means
    may_rest: bool = False  # no gesture is under way, so the next frame may be left out

    def after(
        self,
        hands: Mapping[int, Hand],
        gestures_on: Collection[str],
        spent: Collection[int],
        releasing: Collection[int],
    ) -> "Attention":
        """`releasing` hands have stopped showing a gesture that fired, which cannot yet fire again."""
        watched, quiet, busy = set(releasing), set(), set()
        for key, hand in hands.items():
            best = max((score for name, score in hand.scores.items() if name in gestures_on), default=0)
            if hand.ignored is Ignored.SCENERY:  # it may be a living hand that has yet to tremble
                spent = {*spent, key}
                busy.add(key)
            elif hand.progress or hand.gesture == "hand_raise":
                watched.add(key)
            elif best < CONFIG.stream.quiet_score:
                quiet.add(key)
            elif key not in spent or hand.gesture == WAVE:
                busy.add(key)
        progress = max((hand.progress for hand in hands.values()), default=0)
        search_now, may_rest = progress > 0.5 >= self.progress, not (watched or busy)
        return Attention(frozenset(watched), frozenset(spent), frozenset(quiet), progress, search_now, may_rest)
