"""An arm held high raises the hand, as in a classroom, whatever the hand's pose and even if it is out of view."""

from collections.abc import Sequence

from handcue.inference.config import CONFIG
from handcue.inference.decision.ownership import from_shoulders
from handcue.inference.geometry import Box
from handcue.inference.observation import Arm
from handcue.inference.results import Person


def arms_above(person: Person, hands: Sequence[Arm], arms: Sequence[Arm], people: Sequence[Person]) -> list[Arm]:
    """The ends of this person's raised arms: their `hands` that are above the eyes, and their share of the `arms`."""
    head = person.head
    high = [hand for hand in hands if hand.box.y1 < head.centre[1]]
    for arm in arms:
        distance = from_shoulders(arm.box.centre, head)
        is_theirs = all(distance <= from_shoulders(arm.box.centre, other.head) for other in people)
        if is_theirs and distance < CONFIG.people.reach + 1 and not any(arm.box.overlap(one.box) for one in high):
            high.append(arm)
    return high


def is_at_hair(end: Box, head: Box) -> bool:
    """The head's box holds the face, and the hair is around it."""
    return end.overlap(head.square(CONFIG.people.other_depth)) > CONFIG.people.touching_overlap
