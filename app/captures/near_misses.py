"""Picks the moments that a tester may want to keep: each reaction, and each pose that nearly fired."""

from dataclasses import dataclass

from handcue.inference import Ignored, Result
from handcue.inference.captures.capture import Moment

NEAR = 0.6  # share of the threshold
OVER_SECONDS = 0.7  # without a near miss, before it counts as over


@dataclass
class _Episode:
    """A stretch of time in which one person's hand was nearly a gesture."""

    last_seen: float
    has_fired: bool = False
    score: float = 0
    peak: tuple[Moment, float] | None = None


class NearMisses:
    def __init__(self) -> None:
        self._episodes: dict[int | None, _Episode] = {}  # by person

    def update(self, result: Result, moment: Moment, threshold: float, seconds: float) -> list[tuple[Moment, float]]:
        """Moments and their times: a reaction's at once, and a near miss's best when it is over."""
        for reaction in result.reactions:
            self._episodes[reaction.person] = _Episode(seconds, has_fired=True)
        for hand in result.hands:
            if hand.score >= NEAR * threshold and hand.ignored is not Ignored.OFF:
                episode = self._episodes.setdefault(hand.person, _Episode(seconds))
                episode.last_seen = seconds
                if not episode.has_fired and hand.score > episode.score:
                    episode.score, episode.peak = hand.score, (moment.about(hand.box), seconds)
        return [*self.over_by(seconds), *((moment.about(reaction.box), seconds) for reaction in result.reactions)]

    def over_by(self, seconds: float) -> list[tuple[Moment, float]]:
        """Ends the episodes that are over by that time."""
        over = [person for person, one in self._episodes.items() if seconds - one.last_seen > OVER_SECONDS]
        return [peak for person in over if (peak := self._episodes.pop(person).peak)]
