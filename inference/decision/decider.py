"""From scored hands to a result: whose they are, which of them count, and what fires."""

from collections.abc import Collection, Mapping, Sequence

from handcue.inference.config import CONFIG
from handcue.inference.decision import ownership
from handcue.inference.decision.scoring import ScoredHand
from handcue.inference.decision.trigger import Cue, Evidence, Trigger, best_gesture
from handcue.inference.gestures import NONE, RAISES, THUMBS, TWO_HANDED
from handcue.inference.results import Hand, Ignored, Options, Person, Reaction, Result


def _held_still(evidence: Mapping[int, Evidence], threshold: float) -> list[Cue]:
    """What fires in a picture. A person's two hands make one reaction."""
    shown = {key: best_gesture(seen.poses, threshold) for key, seen in evidence.items() if seen.held >= threshold}
    cues: list[Cue] = []
    for key, gesture in shown.items():
        partner = evidence[key].partner
        theirs = shown.get(partner) if partner is not None else None
        if partner is None or (theirs != gesture and not {theirs, gesture} <= RAISES):
            cues.append(Cue(gesture, (key,)))
        elif key < partner:
            cues.append(Cue(gesture, (key, partner) if gesture in TWO_HANDED else (key,)))
    return cues


class Decider:
    """For one frame."""

    def __init__(
        self,
        hands: list[ScoredHand],
        scenery: Collection[int],
        people: Sequence[Person],
        options: Options,
        emoji: Mapping[str, str],
    ) -> None:
        """`emoji` has the gestures that are on, and `scenery` the hands that are part of the room."""
        self._hands, self._scenery = {hand.id: hand for hand in hands}, scenery
        self._people, self._options, self._emoji = people, options, emoji
        living = {hand.id: hand.detection for hand in hands if hand.id not in scenery}
        self._owners = ownership.owners(living, people)
        self._partners = ownership.partners(living, self._owners, people)

    def decide(self, trigger: Trigger | None, seconds: float) -> Result:
        """Without a trigger, the frame is a picture."""
        evidence, threshold = {key: self._evidence(hand) for key, hand in self._hands.items()}, self._options.threshold
        cues = trigger.update(evidence, threshold, seconds) if trigger else _held_still(evidence, threshold)
        hands = (
            self._hand(hand, trigger.progress(key, seconds) if trigger else 0) for key, hand in self._hands.items()
        )
        return Result(tuple(hands), tuple(self._reaction(cue, seconds) for cue in cues), tuple(self._people))

    def _person(self, hand: ScoredHand) -> int | None:
        return self._owners[hand.id].id if hand.id in self._owners else None

    def _excluded(self, hand: ScoredHand, gesture: str) -> Ignored | None:
        """Why a hand does not count, however well it shows the gesture."""
        box, people, owner = hand.detection.box, self._people, self._owners.get(hand.id)
        if hand.id in self._scenery:
            return Ignored.SCENERY
        if people and not self._options.everyone and ownership.is_far(box, owner, people[0]):
            return Ignored.FAR
        if gesture == "hand_raise" and owner and box.y0 - owner.head.y1 > CONFIG.people.lowest_raise * owner.head.side:
            return Ignored.LOW
        return Ignored.SMALL if box.side < CONFIG.scoring.min_hand_px else None

    def _evidence(self, hand: ScoredHand) -> Evidence:
        """Scenery and gestures that are off are left out, so that they block nothing."""
        if hand.id in self._scenery:
            return Evidence({}, 0)
        poses = {name: score for name, score in hand.poses.items() if name in self._emoji}
        gesture, partner = best_gesture(poses, self._options.threshold), self._partners.get(hand.id)
        other, box = None if partner is None else self._hands[partner], hand.detection.box
        counts = poses and not self._excluded(hand, gesture) and not (other and self._is_joined(hand, other, gesture))
        own = [person.head for person in self._people if person.id == self._person(hand)]
        is_touching = ownership.is_touching(box, own + ([other.detection.box] if other else []))
        return Evidence(poses, hand.held_score(gesture) if counts else 0, self._person(hand), partner, is_touching)

    def _is_joined(self, hand: ScoredHand, other: ScoredHand, gesture: str) -> bool:
        """A thumb that meets the other hand, which shows something else, is half of a shape such as a frame."""
        is_alone = gesture in THUMBS and other.poses[gesture] < CONFIG.triggering.lingering * self._options.threshold
        return is_alone and hand.detection.box.overlap(other.detection.box) > 0

    def _hand(self, hand: ScoredHand, progress: float) -> Hand:
        threshold = self._options.threshold
        best = best_gesture({name: score for name, score in hand.poses.items() if name in self._emoji}, threshold)
        if hand.poses.get(best, 0) < threshold:
            best = best_gesture(hand.poses, threshold)
        gesture, score = best if hand.poses[best] >= threshold else NONE, hand.held_score(best)
        excluded = self._excluded(hand, gesture)
        if gesture == NONE:
            ignored = Ignored.CORRECTED if hand.is_corrected else None
        else:
            moving = Ignored.MOVING if score < threshold else None
            ignored = excluded or (moving if gesture in self._emoji else Ignored.OFF)
        emoji, joints = self._emoji.get(gesture, ""), tuple(map(tuple, hand.detection.joints.tolist()))
        progress = progress if emoji and not excluded else 0
        return Hand(
            hand.detection.box, gesture, emoji, score, hand.poses, progress, self._person(hand), ignored, joints
        )

    def _reaction(self, cue: Cue, seconds: float) -> Reaction:
        hand = self._hands[cue.hands[0]]
        person, score = self._person(hand), hand.held_score(cue.gesture)
        is_nearest = not self._people or person == self._people[0].id
        emoji, box = self._emoji[cue.gesture], hand.detection.box
        return Reaction(cue.gesture, emoji, score, seconds, box, len(cue.hands), person, is_nearest)
