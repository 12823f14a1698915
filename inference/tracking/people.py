"""Keeps the people in view, by their heads."""

import itertools
import math
from collections.abc import Callable, Sequence

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box
from handcue.inference.models.finder import Peak
from handcue.inference.results import Person


class People:
    def __init__(self) -> None:
        self.in_view: tuple[Person, ...] = ()  # the nearest first
        self.known: list[Person] = []  # also those who were in view lately, and keep their id if they come back
        self._last_seen: dict[int, float] = {}
        self._ids = itertools.count(1)

    def update(self, heads: Sequence[Peak], seconds: float, has_gone: Callable[[Box], bool]) -> None:
        """`has_gone` says of a head that was not found whether it would have been.

        If that leaves no one, those who were in view stay: they have more likely turned away than left.
        """
        limits = CONFIG.people
        unmatched = [one for one in self.known if seconds - self._last_seen[one.id] < limits.remembered_seconds]
        found: list[Box] = []
        for head, _ in heads:
            found += [head] * all(head.overlap(other) < CONFIG.tracking.same_overlap for other in found)
        matched: list[Person] = []
        pairs = sorted(itertools.product(unmatched, found), key=lambda pair: _distance(pair[0].head, pair[1]))
        for known, head in pairs:
            if known in unmatched and head in found and _distance(known.head, head) < CONFIG.tracking.same_distance:
                unmatched.remove(known)
                found.remove(head)
                matched.append(Person(known.id, head))
        matched += [Person(next(self._ids), head) for head in found]

        unseen = [one for one in unmatched if one in self.in_view]
        present = matched + [one for one in unseen if not has_gone(one.head)] or unseen
        nearest = self.in_view[0].id if self.in_view else None
        by_size = sorted(present, key=lambda one: -one.head.side * (limits.nearer if one.id == nearest else 1))
        self.in_view, self.known = tuple(by_size[: CONFIG.tracking.max_hands // 2]), matched + unmatched
        self._last_seen = {one.id: seconds if one in matched else self._last_seen[one.id] for one in self.known}


def _distance(first: Box, second: Box) -> float:
    """In head sizes. A change of size counts as a step towards the camera."""
    sideways = math.dist(first.centre, second.centre) / max(first.side, second.side)
    return sideways + 2 * abs(math.log(first.side / second.side))
