"""The pools that samples are drawn from: crops, hands in frames, drawn hands, and backgrounds."""

import copy
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.data.disk_list import DiskList
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.poses import POSES
from handcue.training.labelling.pseudo_labeller import PseudoLabeller
from handcue.training.parallel import parallel_map
from handcue.training.samplers.pool import Pool
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand, skin_colour

CROP_MAX_SIDE = 96  # a labelled picture this small is a crop that ends at the hand's box
VALIDATION_ONE_IN = 20
BACKGROUND_PIXELS = 24000  # a background is drawn once for each so many pixels, up to four times
POOLS = (
    "face",
    "crop",
    "frame",  # hands in whole frames,
    "candid",  # and those of them that nobody posed
    "located",  # hands that a model boxed,
    "false",  # what it took for a hand beside real ones,
    "thing",  # and in pictures with none
    "generated",
)
MISTAKES = {"thing": 0.8, "false": 0.2}
DRAWN_HANDS = 16000
DRAWN_POSES = (
    *SHAPES,
    *["idle"] * 6,
    *["point", "ok", "last_three"] * 2,
    "l_shape",
    "l_shape",
    "rock",
    "call",
    "crossed",
    *["thumb_up", "thumb_down", "rock"] * 4,
)


_drawn_ahead: Sequence[LabelledImage] = ()


def _draw(number: int) -> LabelledImage:
    return draw_hand(DRAWN_POSES[number % len(DRAWN_POSES)], np.random.default_rng(number))


def draw_hands_ahead(folder: Path, workers: int) -> None:
    """For a long run, which takes each drawn hand many times."""
    global _drawn_ahead
    numbers = range(DRAWN_HANDS + DRAWN_HANDS // VALIDATION_ONE_IN)
    _drawn_ahead = DiskList(folder, parallel_map(_draw, numbers, workers))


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
def _drawn_room(number: int) -> LabelledImage:
    return LabelledImage(draw_room(np.random.default_rng(number)), (), faces=())


def is_validation(item: Item | LabelledFile) -> bool:
    return zlib.crc32(item.group.encode()) % VALIDATION_ONE_IN == 0


def _hands(item: Item, labeller: PseudoLabeller | None) -> dict[str, Sequence[Annotation]]:
    """What a picture adds to each pool."""
    labelled, image = item.labelled, item.labelled.image
    if item.pose is None or item.pose == NO_HAND:
        if labelled.may_hide_hands:
            return {"frame": labelled.annotations, "candid": labelled.annotations}
        faces = [
            Annotation.from_box(NO_HAND, face, box_trust=0)
            for face in labelled.faces or ()
            if all(face.square(1.5).overlap(annotation.box) < 0.1 for annotation in labelled.annotations)
        ]
        false = labeller.false_hands(labelled) if labeller else []
        return {"frame": labelled.annotations, "face": faces, "false" if labelled.annotations else "thing": false}
    if labelled.matte is not None:
        return {"crop": labelled.annotations}
    if max(image.shape[:2]) <= CROP_MAX_SIDE:
        return {"crop": [Annotation.from_box(item.pose, Box(0, 0, *image.shape[1::-1]), box_trust=0.15)]}
    found = labeller.detections(image) if labeller else []
    if len(found) > 1 and item.pose != NONE:  # of two hands, either might be the labelled one
        return {}
    return {"located": [Annotation.from_box(item.pose, detection.box, box_trust=0) for detection in found]}


class Corpus:
    """One side of the split: `numbers` are its places in `items`, by default all.

    Without a labeller, it has no false hands, and no pictures that came without boxes.
    """

    def __init__(
        self,
        items: Sequence[Item],
        validation: bool,
        labeller: PseudoLabeller | None = None,
        drawn: bool = True,
        workers: int = 0,
        numbers: Sequence[int] | None = None,
    ) -> None:
        self._items, self._has_drawn = items, drawn
        self.paths: Mapping[str, np.ndarray] = {}  # of real hands over four frames, by their movement
        self._drawn = (DRAWN_HANDS, DRAWN_HANDS + DRAWN_HANDS // VALIDATION_ONE_IN) if validation else (0, DRAWN_HANDS)
        self._pools = {name: Pool(items) for name in POOLS}
        self._frames, self._empty = array("q"), array("q")  # whole pictures with marked hands, and with none
        numbers = range(len(items)) if numbers is None else numbers

        def examine(number: int) -> tuple[dict[str, Sequence[Annotation]], int]:
            item = items[number]
            return _hands(item, labeller), min(max(item.labelled.image[..., 0].size // BACKGROUND_PIXELS, 1), 4)

        for number, (by_pool, weight) in zip(numbers, parallel_map(examine, numbers, workers), strict=True):
            if "face" in by_pool:  # so every hand in it is marked
                (self._frames if by_pool["frame"] else self._empty).extend([number] * weight)
            for name, hands in by_pool.items():
                self._pools[name].add(number, hands)

    def showing(self, items: Sequence[Item]) -> "Corpus":
        """With these hands alone, before the same backgrounds."""
        other = copy.copy(self)
        other._pools, other._has_drawn = Corpus(items, False)._pools, False
        return other

    def with_generated(self, items: Sequence[Item]) -> "Corpus":
        other, pool = copy.copy(self), Pool(items)
        for number, item in enumerate(items):
            pool.add(number, item.labelled.annotations)
        other._pools = self._pools | {"generated": pool}
        return other

    def pool(self, rng: np.random.Generator, shares: dict[str, float]) -> str:
        """One of those in `shares`, which are POOLS or "drawn", that has any hands."""
        names = [name for name in shares if self.has(name)]
        ends = list(accumulate(shares[name] for name in names))
        return names[bisect_left(ends, rng.random() * ends[-1])] if names else "drawn"

    def subject(self, rng: np.random.Generator, shares: dict[str, float]) -> Subject:
        if (name := self.pool(rng, shares)) == "drawn":
            number = int(rng.integers(*self._drawn))
            hand = _drawn_ahead[number] if _drawn_ahead else _draw(number)
            return hand, hand.annotations[0]
        return self._pools[name].draw(rng)

    def has(self, pool: str) -> bool:
        return self._has_drawn if pool == "drawn" else bool(self._pools[pool])

    @property
    def has_mistakes(self) -> bool:
        return any(map(self.has, MISTAKES))

    def bias(self, pool: str) -> np.ndarray:
        """For each of POSES, the log of how much more common it is in a pool than among the crops."""
        if pool in ("frame", "located") and self.has(pool) and self.has("crop"):
            return self._pools[pool].log_shares - self._pools["crop"].log_shares
        return np.zeros(len(POSES), np.float32)

    def background(self, rng: np.random.Generator) -> LabelledImage:
        """A picture in which every hand, if there is one, is marked."""
        numbers = (self._empty or self._frames) if rng.random() < 0.5 else (self._frames or self._empty)
        if not numbers or rng.random() < 0.02:
            return _drawn_room(self._drawn[0] + int(rng.integers(300)))
        return self._items[numbers[rng.integers(len(numbers))]].labelled


def split_corpus(
    items: Sequence[Item], labeller: PseudoLabeller | None = None, workers: int = 0
) -> tuple[Corpus, Corpus]:
    sides = array("q"), array("q")
    for number, item in enumerate(items):
        sides[is_validation(item)].append(number)
    too_few = len(sides[0]) < len(items) / 2  # groups, to hold any back
    training = Corpus(items, False, labeller, workers=workers, numbers=None if too_few else sides[0])
    return training, Corpus(items, True, labeller, workers=workers, numbers=sides[1])
