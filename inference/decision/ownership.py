"""Whose hand is it? Each hand belongs to a person whose head is in view, or to no one."""

import math
from collections.abc import Mapping, Sequence

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box
from handcue.inference.models.tracker import HandDetection
from handcue.inference.results import Person

WRIST, MIDDLE_KNUCKLE = 0, 9  # joints' numbers


def _cost(hand: HandDetection, head: Box) -> float:
    """How far the forearm is from the shoulders, and how unlike the sizes are. Infinite if it cannot be."""
    limits, ratio = CONFIG.people, hand.box.side / head.side
    forearm = [2 * hand.joints.item(WRIST, axis) - hand.joints.item(MIDDLE_KNUCKLE, axis) for axis in (0, 1)]
    distance = math.dist(forearm, (head.centre[0], head.centre[1] + limits.shoulders_below * head.side)) / head.side
    if ratio < limits.min_hand_to_head or distance > limits.reach + ratio:
        return math.inf
    return distance + abs(math.log(ratio / limits.hand_to_head))


def owners(hands: Mapping[int, HandDetection], people: Sequence[Person]) -> dict[int, Person]:
    """By hand, for those that have one. No one gets more than two."""
    owned: dict[int, Person] = {}
    costs = ((_cost(hand, person.head), key, person) for key, hand in hands.items() for person in people)
    for cost, key, person in sorted(costs, key=lambda row: row[0]):
        if cost < math.inf and key not in owned and list(owned.values()).count(person) < 2:
            owned[key] = person
    return owned


def partners(
    hands: Mapping[int, HandDetection], owned: Mapping[int, Person], people: Sequence[Person]
) -> dict[int, int]:
    """For each hand, the same person's other hand."""
    if people:
        return {one: other for one in owned for other in owned if one != other and owned[one] == owned[other]}
    sides = [hand.box.side for hand in hands.values()]
    is_pair = len(sides) == 2 and max(sides) < CONFIG.people.pair_sizes * min(sides)
    return dict(zip(hands, reversed(list(hands)), strict=True)) if is_pair else {}


def is_far(hand: Box, owner: Person | None, nearest: Person) -> bool:
    """Whether the hand is far behind the nearest person."""
    limits, size = CONFIG.people, nearest.head.side
    if owner is None:
        return hand.side < limits.min_hand_to_head * size
    return owner.head.side < limits.far_head * size and hand.side < limits.far_hand * size


def is_touching(hand: Box, others: Sequence[Box]) -> bool:
    """Whether the hand lies on one of these faces or hands, as far as boxes can tell."""
    limits = CONFIG.people
    return any(
        hand.overlap(box) > limits.touching_overlap and hand.side < limits.touching_sizes * box.side for box in others
    )
