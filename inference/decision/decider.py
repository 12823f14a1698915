"""From an observation to a result: whose the hands are, which of them count, and what fires. It needs no network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from handcue.inference.config import CONFIG
from handcue.inference.decision import ownership
from handcue.inference.decision.raised_arms import arms_above, is_at_hair
from handcue.inference.decision.scoring import Fusion, ScoredHand, score
from handcue.inference.decision.trigger import Cue, Evidence, Trigger, best_gesture
from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI, GESTURES, NONE, RAISES, THUMBS, TWO_HANDED
from handcue.inference.observation import Arm, Life, Observation
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Hand, Ignored, Options, Person, Reaction, Result


@dataclass(frozen=True)
class Rules:
    """All that a decision depends on, beside the observations."""

    options: Options = field(default_factory=Options)
    own: Personalization = field(default_factory=Personalization)
    fusion: Fusion = field(default_factory=Fusion)
    taught: Mapping[str, str] = field(default_factory=dict)  # the emoji of the 3D-CNN's further classes

    @cached_property
    def emoji(self) -> dict[str, str]:
        """Of the gestures that are on."""
        options, known = self.options, {**self.taught, **self.own.emoji, **EMOJI}
        return {name: options.emoji.get(name) or emoji for name, emoji in known.items() if name not in options.disabled}


def decide(observation: Observation, rules: Rules, trigger: Trigger | None) -> Result:
    """The trigger is all that is kept from one observation to the next. Without one, the frame is a picture."""
    if not (observation.hands or observation.arms):
        if trigger:
            trigger.update({}, rules.options.threshold, observation.seconds)
        return Result(people=observation.people)
    return _Decision(observation, rules).result(trigger)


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


class _Decision:
    """For one observation."""

    def __init__(self, observation: Observation, rules: Rules) -> None:
        self._observation, self._people, self._emoji = observation, observation.people, rules.emoji
        self._options, self._threshold, width = rules.options, rules.options.threshold, observation.size_wh[0]
        self._hands = {one.id: score(one, width, rules.fusion, rules.options, rules.own) for one in observation.hands}
        living = [hand for hand in observation.hands if hand.life is not Life.SCENERY]  # scenery blocks nothing
        self._owners = ownership.owners(living, self._people)
        self._partners = ownership.partners(living, self._owners, self._people)
        self._poses = {
            hand.id: {name: value for name, value in self._hands[hand.id].poses.items() if name in self._emoji}
            for hand in living
        }
        self._best = {key: best_gesture(poses, self._threshold) for key, poses in self._poses.items()}
        self._arms = {person.id: self._arms_up(person) for person in self._people}

    def result(self, trigger: Trigger | None) -> Result:
        seconds, evidence = self._observation.seconds, {key: self._evidence(key) for key in self._poses}
        boxes = {key: hand.seen.box for key, hand in self._hands.items()}
        for person in self._people:
            if trigger and (arm := self._raised_arm(person)):  # it is told from the hands by a negative key
                evidence[-person.id], boxes[-person.id] = Evidence({"hand_raise": 1}, arm.is_still, person.id), arm.box
        cues = trigger.update(evidence, self._threshold, seconds) if trigger else _held_still(evidence, self._threshold)
        hands = tuple(self._hand(key, trigger.progress(key, seconds) if trigger else 0) for key in self._hands)
        reactions = tuple(self._reaction(cue, evidence[cue.hands[0]], boxes[cue.hands[0]]) for cue in cues)
        return Result(hands, reactions, self._people)

    def _is_far(self, box: Box, owner: Person | None) -> bool:
        return bool(self._people) and not self._options.everyone and ownership.is_far(box, owner, self._people[0])

    def _excluded(self, key: int, gesture: str) -> Ignored | None:
        """Why a hand does not count, however well it shows the gesture."""
        box, owner = self._hands[key].seen.box, self._owners.get(key)
        if self._is_far(box, owner):
            return Ignored.FAR
        if gesture == "hand_raise" and owner and box.y0 - owner.head.y1 > CONFIG.people.lowest_raise * owner.head.side:
            return Ignored.LOW
        return Ignored.SMALL if box.side < CONFIG.tracking.min_hand_px else None

    def _evidence(self, key: int) -> Evidence:
        hand, gesture, owner, partner = (
            self._hands[key],
            self._best[key],
            self._owners.get(key),
            self._partners.get(key),
        )
        other, seen = None if partner is None else self._hands[partner], hand.seen
        is_stretching = gesture in RAISES and owner and len(self._arms[owner.id]) > 1
        is_joined = other and self._is_joined(hand, other, gesture)
        counts = gesture and not (self._excluded(key, gesture) or is_stretching or is_joined)
        near = ([owner.head] if owner else []) + ([other.seen.box] if other else [])
        return Evidence(
            self._poses[key],
            hand.held_score(gesture) if counts else 0,
            owner.id if owner else None,
            partner,
            ownership.is_touching(seen.box, near),
            hand.is_swinging,
            seen.life is Life.ALIVE and (bool(seen.verifier) or gesture not in GESTURES),
        )

    def _is_joined(self, hand: ScoredHand, other: ScoredHand, gesture: str) -> bool:
        """A thumb that meets the other hand, which shows something else, is half of a shape such as a frame."""
        is_alone = gesture in THUMBS and other.poses[gesture] < CONFIG.triggering.lingering * self._threshold
        return is_alone and hand.seen.box.overlap(other.seen.box) > 0

    def _arms_up(self, person: Person) -> list[Arm]:
        own = [self._hands[key] for key, owner in self._owners.items() if owner is person]
        ends = [Arm(one.seen.box, self._only_stays_up(one)) for one in own if one.seen.life is Life.ALIVE]
        return arms_above(person, ends, self._observation.arms, self._people)

    def _only_stays_up(self, hand: ScoredHand) -> bool:
        """It neither waves nor shows another gesture, which would speak for itself."""
        shows_other = any(value >= self._threshold and name not in RAISES for name, value in hand.poses.items())
        return hand.seen.is_on_the_spot and not (shows_other or hand.is_swinging or hand.is_corrected)

    def _raised_arm(self, person: Person) -> Arm | None:
        """Two arms up are a stretch."""
        if len(arms := self._arms[person.id]) != 1 or "hand_raise" not in self._emoji:
            return None
        return None if is_at_hair(arms[0].box, person.head) or self._is_far(arms[0].box, person) else arms[0]

    def _hand(self, key: int, progress: float) -> Hand:
        hand, threshold, best = self._hands[key], self._threshold, self._best.get(key, "")
        if hand.poses.get(best, 0) < threshold:
            best = best_gesture(hand.poses, threshold)
        gesture, value = best if hand.poses[best] >= threshold else NONE, hand.held_score(best)
        excluded = self._excluded(key, gesture) if hand.seen.life is Life.ALIVE else Ignored.SCENERY
        if gesture == NONE:
            ignored = Ignored.CORRECTED if hand.is_corrected else None
        else:
            moving = Ignored.MOVING if value < threshold else None
            ignored = excluded or (moving if gesture in self._emoji else Ignored.OFF)
        emoji, person = self._emoji.get(gesture, ""), self._owners[key].id if key in self._owners else None
        progress = progress if emoji and not excluded else 0
        return Hand(hand.seen.box, gesture, emoji, value, hand.poses, progress, person, ignored, hand.seen.joints)

    def _reaction(self, cue: Cue, seen: Evidence, box: Box) -> Reaction:
        is_nearest = not self._people or seen.person == self._people[0].id
        emoji, seconds = self._emoji[cue.gesture], self._observation.seconds
        return Reaction(cue.gesture, emoji, float(seen.held), seconds, box, len(cue.hands), seen.person, is_nearest)
