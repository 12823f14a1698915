"""Follows an arm whose hand has left by the picture's top edge, as something new that reaches that edge."""

from collections.abc import Sequence

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.observation import Arm
from handcue.inference.results import Person
from handcue.inference.tracking.room import Room, View
from handcue.inference.tracking.track import Track

_PATCH, _NEIGHBOURS = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


class Arms:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._behind: View | None = None  # the room before the arm rose
        self._seen_at = 0.0

    def update(self, seen: Sequence[Track], lost: Sequence[Track], people: Sequence[Person]) -> tuple[Arm, ...]:
        """It watches from when a hand is above someone's eyes, or is `lost` on its way up past their chin."""
        room, heads = self._room, [one.head for one in people]
        is_up = any(one.detection.box.y1 < head.centre[1] for one in seen for head in heads)
        if is_up or any(one.detection.box.y0 < head.y1 and not one.is_falling for one in lost for head in heads):
            self._behind = self._behind or room.before(CONFIG.tracking.remembered_seconds)
            self._seen_at = room.now.seconds
        if self._behind is None:
            return ()
        if arms := self._arms(self._behind, heads):
            self._seen_at = room.now.seconds
        elif room.now.seconds - self._seen_at > CONFIG.stream.max_gap_seconds:
            self._behind = None
        return arms

    def _arms(self, behind: View, heads: Sequence[Box]) -> tuple[Arm, ...]:
        """Each is narrower than a head, and runs from the top edge down to a face's height."""
        room, (cell_w, cell_h), found = self._room, self._room.cell_wh, []
        changed = cv2.morphologyEx(room.changed(behind).view(np.uint8), cv2.MORPH_OPEN, _PATCH)
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, _NEIGHBOURS)  # in places, skin has the wall's colour
        if not (ends := np.flatnonzero(np.diff(changed[1] > 0, prepend=False, append=False)).tolist()):
            return ()
        _, patches, stats, _ = cv2.connectedComponentsWithStats(changed)
        for left, right in zip(ends[::2], ends[1::2], strict=True):
            patch, box = patches[1, left], Box(left * cell_w, 0, right * cell_w, (right - left) * cell_w)
            bottom, (least, most) = stats[patch, cv2.CC_STAT_HEIGHT] * cell_h, CONFIG.people.arm_to_head
            fits = any(least < box.width / head.side < most and bottom > head.centre[1] for head in heads)
            top = slice(4 * (right - left))  # further down, it joins the body
            if fits and _has_come((patches[top] == patch).view(np.uint8), behind.small[top], room.now.small[top]):
                moving = room.changed(room.before(CONFIG.triggering.held_seconds))[room.cells(box.square(2))]
                found.append(Arm(box, bool(1 - moving.mean() > CONFIG.scenery.most)))
        return tuple(found) if found and room.stood_still(behind) else ()


def _has_come(patch: Image, then: Image, now: Image) -> bool:
    """A thing that has gone leaves a change too. Its outline is an edge in the picture that holds the thing."""
    outline = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _NEIGHBOURS)
    before, after = (
        sum(cv2.mean(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, _NEIGHBOURS), outline)) for one in (then, now)
    )
    return after > before
