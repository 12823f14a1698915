"""Keeps the people in view, by their heads."""

import itertools
import math

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box
from handcue.inference.models.finder import Peak
from handcue.inference.results import Person


class People:
    def __init__(self) -> None:
        self.in_view: tuple[Person, ...] = ()  # the nearest first
        self._last_seen: dict[int, float] = {}
        self._ids = itertools.count(1)

    def update(self, heads: list[Peak], seconds: float) -> None:
        limits = CONFIG.people
        unmatched = [one for one in self.in_view if seconds - self._last_seen[one.id] < limits.remembered_seconds]
        matched: list[Person] = []
        for head, _ in heads:
            if all(head.overlap(other.head) < CONFIG.tracking.same_hand_overlap for other in matched):
                known = min(unmatched, key=lambda person: _distance(person.head, head), default=None)
                if known and _distance(known.head, head) < limits.same_head_distance:
                    unmatched.remove(known)
                    matched.append(Person(known.id, head))
                else:
                    matched.append(Person(next(self._ids), head))
        nearest = self.in_view[0].id if self.in_view else None
        by_size = sorted(
            matched + unmatched, key=lambda one: -one.head.side * (limits.nearer if one.id == nearest else 1)
        )
        self.in_view = tuple(by_size[: limits.max_people])
        self._last_seen = {one.id: seconds if one in matched else self._last_seen[one.id] for one in self.in_view}


def _distance(first: Box, second: Box) -> float:
    """In head sizes. A change of size counts as a step towards the camera."""
    return math.dist(first.centre, second.centre) / max(first.side, second.side) + abs(
        math.log(first.side / second.side)
    )
