"""The pools that samples are drawn from: crops, hands in frames, drawn hands, and backgrounds."""

import zlib
from collections import Counter
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.drawn_hand import SHAPES, draw_hand, skin_colour
from handcue.training.stills import Item, Mark, Still

CROP_MAX_SIDE = 96  # a labelled picture this small is a crop that ends at the hand's box
VALIDATION_ONE_IN = 20
DRAWN_HANDS = 9000
_DRAWN_POSES = (*SHAPES, "idle", "idle", "idle", "l_shape", "l_shape", "rock", "thumb_up", "crossed", "point")

Subject = tuple[Still, Mark]
Locate = Callable[[Image], list[Box]]


@cache
def _drawn_hand(number: int) -> Subject:
    still = draw_hand(_DRAWN_POSES[number % len(_DRAWN_POSES)], np.random.default_rng(number))
    return still, still.marks[0]


def draw_room(rng: np.random.Generator, size_wh: tuple[int, int] = (320, 240)) -> Image:
    """A soft wall with clutter, some of it the colour of skin."""
    wall = rng.uniform(40, 220) + rng.uniform(-35, 35, (3, 3, 3))
    room = cv2.resize(wall.astype(np.uint8), size_wh)
    for _ in range(rng.integers(14)):
        colour = skin_colour(rng.random()) if rng.random() < 0.3 else rng.uniform(0, 255, 3)
        corner, extent = (rng.random(2) * size_wh).astype(int), (rng.uniform(0.02, 0.3, 2) * size_wh).astype(int)
        if rng.random() < 0.5:
            cv2.rectangle(room, corner.tolist(), (corner + extent).tolist(), colour.tolist(), -1)
        else:
            cv2.ellipse(room, corner.tolist(), extent.tolist(), rng.uniform(0, 180), 0, 360, colour.tolist(), -1)
    return room


@cache
def _drawn_room(number: int) -> Still:
    return Still(draw_room(np.random.default_rng(number)), ())


class _Pool:
    """Draws rare poses more often than their share, by the square root."""

    def __init__(self, subjects: list[Subject]) -> None:
        self.subjects = subjects
        counts = Counter(mark.pose for _, mark in subjects)
        self._ends = np.cumsum([max(counts[mark.pose], 100) ** -0.4 for _, mark in subjects])

    def draw(self, rng: np.random.Generator) -> Subject:
        return self.subjects[np.searchsorted(self._ends, rng.random() * self._ends[-1])]


def is_validation(item: Item) -> bool:
    return zlib.crc32(item.group.encode()) % VALIDATION_ONE_IN == 0


class Corpus:
    """One side of the split. Labelled pictures without a box are used only if `locate` is there to box them."""

    def __init__(self, items: list[Item], validation: bool, locate: Locate | None = None) -> None:
        own = [item for item in items if is_validation(item) == validation]
        if not validation and len(own) < len(items) / 2:  # too few groups to hold any back
            own = items
        crops: list[Subject] = []
        located: list[Subject] = []
        self._frames: list[Still] = []
        self._empty: list[Still] = []
        for item in own:
            image = item.still.image
            if item.pose is None or item.pose == NO_HAND:
                (self._frames if item.still.marks else self._empty).append(item.still)
            elif max(image.shape[:2]) <= CROP_MAX_SIDE:
                crops.append((item.still, Mark.from_box(item.pose, Box(0, 0, *image.shape[1::-1]), box_trust=0.15)))
            elif locate:
                boxes = locate(image)
                if len(boxes) == 1 or item.pose == NONE:  # of two hands, either might be the labelled one
                    marks = tuple(Mark.from_box(item.pose, box, box_trust=0) for box in boxes)
                    located += [(Still(image, marks), mark) for mark in marks]
        framed = [(still, mark) for still in self._frames for mark in still.marks]
        self._pools = {"crop": _Pool(crops), "frame": _Pool(framed), "located": _Pool(located)}
        self._first_drawn = DRAWN_HANDS * validation

    def subject(self, rng: np.random.Generator, shares: dict[str, float]) -> Subject:
        """A hand from one of the pools in `shares` ("crop", "frame", "located", "drawn") that is not empty."""
        names = [name for name in shares if name == "drawn" or self._pools[name].subjects]
        ends = np.cumsum([shares[name] for name in names])
        name = names[np.searchsorted(ends, rng.random() * ends[-1])]
        if name == "drawn":
            return _drawn_hand(self._first_drawn + int(rng.integers(DRAWN_HANDS)))
        return self._pools[name].draw(rng)

    def background(self, rng: np.random.Generator) -> Still:
        """A picture in which every hand, if there is one, is marked."""
        stills = (self._empty or self._frames) if rng.random() < 0.35 else (self._frames or self._empty)
        if not stills or rng.random() < 0.02:
            return _drawn_room(self._first_drawn + int(rng.integers(300)))
        return stills[rng.integers(len(stills))]
