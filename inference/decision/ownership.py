"""Whose hand is it? Each hand belongs to a person whose head is in view, or to no one."""

import math
from collections.abc import Mapping, Sequence

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box
from handcue.inference.observation import HandObservation
from handcue.inference.results import Person

WRIST, MIDDLE_KNUCKLE = 0, 9  # joints' numbers


def from_shoulders(point: Sequence[float], head: Box) -> float:
    """In head sizes."""
    (x, y), side = head.centre, head.side
    return math.dist(point, (x, y + CONFIG.people.shoulders_below * side)) / side


def _cost(hand: HandObservation, head: Box) -> float:
    """How far the forearm is from the shoulders, and how unlike the sizes are. Infinite if it cannot be."""
    limits, ratio = CONFIG.people, hand.box.side / head.side
    (wrist_x, wrist_y), (x, y) = hand.joints[WRIST], hand.joints[MIDDLE_KNUCKLE]
    distance = from_shoulders((2 * wrist_x - x, 2 * wrist_y - y), head)
    if ratio < limits.min_hand_to_head or distance > limits.reach + ratio:
        return math.inf
    return distance + abs(math.log(ratio))


def owners(hands: Sequence[HandObservation], people: Sequence[Person]) -> dict[int, Person]:
    """By hand, for those that have one. No one gets more than two."""
    owned: dict[int, Person] = {}
    costs = ((_cost(hand, person.head), hand.id, person) for hand in hands for person in people)
    for cost, key, person in sorted(costs, key=lambda row: row[0]):
        if cost < math.inf and key not in owned and list(owned.values()).count(person) < 2:
            owned[key] = person
    return owned


def partners(hands: Sequence[HandObservation], owned: Mapping[int, Person], people: Sequence[Person]) -> dict[int, int]:
    """For each hand, the same person's other hand. With no head in view, two hands of like size are a pair."""
    if people:
        return {one: other for one in owned for other in owned if one != other and owned[one] is owned[other]}
    sides = [hand.box.side for hand in hands]
    is_pair = len(sides) == 2 and max(sides) < CONFIG.people.other_depth * min(sides)
    return {hands[0].id: hands[1].id, hands[1].id: hands[0].id} if is_pair else {}


def is_far(hand: Box, owner: Person | None, nearest: Person) -> bool:
    """Whether the hand is far behind the nearest person. A large hand is not, whatever small head it was given to."""
    limits, size = CONFIG.people, nearest.head.side
    if owner is None:
        return hand.side < limits.min_hand_to_head * size
    return owner.head.side * limits.other_depth < size and hand.side < size


def is_touching(hand: Box, others: Sequence[Box]) -> bool:
    """Whether the hand lies on one of these faces or hands. One that is much larger is nearer the lens."""
    limits = CONFIG.people
    return any(
        hand.overlap(box) > limits.touching_overlap and hand.side < limits.other_depth * box.side for box in others
    )
