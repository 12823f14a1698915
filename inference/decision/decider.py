"""From scored hands to reactions: pairs the hands, runs the trigger, and looks up the emoji."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.decision.scoring import ScoredHand
from handcue.inference.decision.trigger import Cue, Evidence, Trigger
from handcue.inference.geometry import Box
from handcue.inference.gestures import NONE, TWO_HANDED, WAVE
from handcue.inference.results import Hand, Reaction, Result


class _Support(NamedTuple):
    box: Box
    evidence: Evidence


def _support(hand: ScoredHand, gesture: str) -> _Support:
    pose = hand.poses[gesture]
    return _Support(hand.box, Evidence(pose, pose if gesture == WAVE else pose * hand.held))


def _supports(hands: list[ScoredHand], height: int) -> dict[Cue, _Support]:
    """For each cue, the hand that it rests on: the better one, or for two hands the weaker."""
    by_gesture, limits = defaultdict(list), CONFIG.pairing
    for hand in (hand for hand in hands if hand.box.y0 < limits.resting_below * height):
        for gesture, pose in hand.poses.items():
            if pose > limits.min_score:
                by_gesture[gesture].append(_support(hand, gesture))
    supports = {}
    for gesture, both in by_gesture.items():
        both.sort(key=lambda one: -one.evidence.held)
        supports[Cue(gesture)] = both[0]
        if len(both) == 2 and gesture in TWO_HANDED:
            supports[Cue(gesture, 2)] = both[1]
        elif len(both) == 2 and gesture == "hand_raise" and min(one.evidence.pose for one in both) > limits.second_palm:
            (first, (pose, held, _)), (second, _) = both
            are_apart = math.dist(first.centre, second.centre) >= limits.palms_apart * max(first.side, second.side)
            supports[Cue(gesture)] = _Support(first, Evidence(pose, held * are_apart, limits.two_palms_seconds))
    return supports


def decide(
    hands: list[ScoredHand],
    height: int,
    threshold: float,
    emoji: Mapping[str, str],
    trigger: Trigger | None,
    seconds: float,
) -> Result:
    """`emoji` has the gestures that are on. Without a trigger, the hands are those of a picture."""
    supports = _supports(hands, height)
    if trigger:
        fired = trigger.update({cue: one.evidence for cue, one in supports.items()}, threshold, seconds)
    else:
        held = [cue for cue, one in supports.items() if one.evidence.held >= threshold]
        fired = [cue for cue in held if cue.hands == 2 or Cue(cue.gesture, 2) not in held]

    def described(hand: ScoredHand) -> Hand:
        best = WAVE if hand.poses[WAVE] >= threshold else max(hand.poses, key=hand.poses.__getitem__)
        gesture = best if hand.poses[best] >= threshold else NONE
        progress = trigger.progress(gesture, seconds) if trigger and gesture in emoji else 0
        return Hand(hand.box, gesture, emoji.get(gesture, ""), _support(hand, best).evidence.held, hand.poses, progress)

    reactions = (
        Reaction(cue.gesture, emoji[cue.gesture], supports[cue].evidence.held, seconds, supports[cue].box, cue.hands)
        for cue in fired
        if cue.gesture in emoji
    )
    return Result(tuple(map(described, hands)), tuple(reactions))
