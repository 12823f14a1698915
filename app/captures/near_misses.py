"""Picks the moments that a tester may want to keep: each reaction, and each pose that nearly fired."""

import math
from dataclasses import dataclass

from handcue.inference import Box, Hand, Ignored, Result
from handcue.inference.captures.capture import FAINT, Moment

NEAR = 0.6  # share of the threshold
OVER_SECONDS = 2  # without a trace of the pose; a doubtful hand's score can dip for over a second
LONGEST_SECONDS = 5  # a pose that is held longer is offered without waiting for its end
SAME_PLACE = 1  # hand sizes


@dataclass(eq=False)
class _Episode:
    """A stretch of time in which one hand holds one pose. It is offered once."""

    gesture: str
    box: Box
    started: float
    last_seen: float
    is_offered: bool = False
    score: float = 0
    peak: tuple[Moment, float] | None = None

    def is_at(self, box: Box) -> bool:
        return math.dist(box.centre, self.box.centre) < SAME_PLACE * box.side


class NearMisses:
    def __init__(self) -> None:
        self._episodes: list[_Episode] = []

    def update(self, result: Result, moment: Moment, threshold: float, seconds: float) -> list[tuple[Moment, float]]:
        """Moments and their times: a reaction's at once, and a near miss's best when it is over."""
        for hand in result.hands:
            self._follow(hand, moment, threshold, seconds)
        fired = []
        for reaction in result.reactions:
            there = [one for one in self._episodes if one.is_at(reaction.box)]
            if not any(one.is_offered and one.gesture == reaction.gesture for one in there):
                fired.append((moment.about(reaction.box), seconds))
            self._episodes = [one for one in self._episodes if one not in there]
            self._episodes.append(_Episode(reaction.gesture, reaction.box, seconds, seconds, is_offered=True))
        return [*self.over_by(seconds), *fired]

    def over_by(self, seconds: float) -> list[tuple[Moment, float]]:
        """Ends the episodes that are over by that time."""
        found = []
        for one in self._episodes:
            if one.peak and (seconds - one.last_seen > OVER_SECONDS or seconds - one.started > LONGEST_SECONDS):
                found.append(one.peak)
                one.peak, one.is_offered = None, True
        self._episodes = [one for one in self._episodes if seconds - one.last_seen <= OVER_SECONDS]
        return found

    def _follow(self, hand: Hand, moment: Moment, threshold: float, seconds: float) -> None:
        is_near = hand.score >= NEAR * threshold and hand.ignored is not Ignored.OFF
        there = (one for one in self._episodes if one.is_at(hand.box))
        episode = next((one for one in there if hand.scores.get(one.gesture, 0) >= FAINT * threshold), None)
        if episode is None:
            if not is_near:
                return
            gesture = max(hand.scores, key=hand.scores.__getitem__)
            self._episodes.append(episode := _Episode(gesture, hand.box, seconds, seconds))
        episode.box, episode.last_seen = hand.box, seconds
        if is_near and not episode.is_offered and hand.score > episode.score:
            episode.score, episode.peak = hand.score, (moment.about(hand.box), seconds)
