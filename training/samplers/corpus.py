"""The pools that samples are drawn from: crops, hands in frames, drawn hands, and backgrounds."""

import copy
import zlib
from bisect import bisect_left
from collections import Counter
from functools import cache, cached_property
from itertools import accumulate

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.data.poses import POSES, poses_to_outputs, possible
from handcue.training.labelling.pseudo_labeller import PseudoLabeller
from handcue.training.parallel import parallel_map
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand, skin_colour

CROP_MAX_SIDE = 96  # a labelled picture this small is a crop that ends at the hand's box
VALIDATION_ONE_IN = 20
RARITY_POWER = 0.4  # 0 would keep the shares of the poses, and 1 would make them equal
DRAWN_HANDS = 16000
DRAWN_POSES = (
    *SHAPES,
    "idle",
    "idle",
    "idle",
    "l_shape",
    "l_shape",
    "rock",
    "call",
    "crossed",
    "point",
    *["thumb_up", "thumb_down", "rock"] * 2,
)


_drawn_hands: dict[int, LabelledImage] = {}


def _drawn_hand(number: int) -> Subject:
    if number not in _drawn_hands:
        _drawn_hands[number] = draw_hand(DRAWN_POSES[number % len(DRAWN_POSES)], np.random.default_rng(number))
    return _drawn_hands[number], _drawn_hands[number].annotations[0]


def draw_hands_ahead(workers: int) -> None:
    """Or each process that makes samples would draw them all for itself."""
    numbers = range(DRAWN_HANDS + DRAWN_HANDS // VALIDATION_ONE_IN)
    _drawn_hands.update(enumerate(parallel_map(lambda number: _drawn_hand(number)[0], numbers, workers)))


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


def _worth(subject: Subject) -> float:
    """A large hand shows more detail, and is nearer to what a webcam sees."""
    return float(np.clip(subject[1].box.side / 70, 0.4, 1.5)) ** 2


class _Pool:
    """Draws rare poses and large hands more often than their share."""

    def __init__(self, subjects: list[Subject]) -> None:
        self.subjects = subjects
        counts = Counter(hand.pose for _, hand in subjects)
        self._ends = np.cumsum([_worth(one) / max(counts[one[1].pose], 100) ** RARITY_POWER for one in subjects])

    @cached_property
    def log_shares(self) -> np.ndarray:
        """For each of POSES, how often its gesture (or none) is drawn."""
        weights, to_outputs = np.diff(self._ends, prepend=0), poses_to_outputs()
        poses = np.array(
            [possible(annotation.pose) / possible(annotation.pose).sum() for _, annotation in self.subjects]
        )
        return np.log(to_outputs @ (weights @ poses @ to_outputs / weights.sum()) + 0.005).astype(np.float32)

    def draw(self, rng: np.random.Generator) -> Subject:
        return self.subjects[np.searchsorted(self._ends, rng.random() * self._ends[-1])]


def is_validation(item: Item) -> bool:
    return zlib.crc32(item.group.encode()) % VALIDATION_ONE_IN == 0


def _sorted_out(
    items: list[Item], labeller: PseudoLabeller | None = None, workers: int = 0
) -> tuple[dict[str, _Pool], list[LabelledImage], list[LabelledImage]]:
    """The pools of hands, the frames with marked hands, and the frames with none."""
    crops: list[Subject] = []
    located: list[Subject] = []
    frames: list[LabelledImage] = []
    empty: list[LabelledImage] = []
    for item in items:
        image = item.labelled.image
        if item.pose is None or item.pose == NO_HAND:
            (frames if item.labelled.annotations else empty).append(item.labelled)
        elif item.labelled.matte is not None:
            crops.append((item.labelled, item.labelled.annotations[0]))
        elif max(image.shape[:2]) <= CROP_MAX_SIDE:
            crops.append(
                (item.labelled, Annotation.from_box(item.pose, Box(0, 0, *image.shape[1::-1]), box_trust=0.15))
            )
        elif labeller:
            boxes = [detection.box for detection in labeller.detections(image)]
            if len(boxes) == 1 or item.pose == NONE:  # of two hands, either might be the labelled one
                annotations = tuple(Annotation.from_box(item.pose, box, box_trust=0) for box in boxes)
                located += [(LabelledImage(image, annotations), annotation) for annotation in annotations]
    framed = [(labelled, annotation) for labelled in frames for annotation in labelled.annotations]
    mistakes = parallel_map(labeller.false_hands, frames + empty, workers) if labeller else []
    false = [(labelled, box) for labelled, boxes in zip(frames + empty, mistakes, strict=False) for box in boxes]
    faces = [
        (labelled, Annotation.from_box(NO_HAND, face, box_trust=0))
        for labelled in frames + empty
        for face in labelled.faces or ()
        if all(face.square(1.5).overlap(annotation.box) < 0.1 for annotation in labelled.annotations)
    ]
    pools = {"face": faces, "crop": crops, "frame": framed, "located": located, "false": false, "generated": []}
    return {name: _Pool(subjects) for name, subjects in pools.items()}, frames, empty


class Corpus:
    """One side of the split. Without a labeller, it has no false hands, and no pictures that came without boxes."""

    def __init__(
        self,
        items: list[Item],
        validation: bool,
        labeller: PseudoLabeller | None = None,
        drawn: bool = True,
        workers: int = 0,
    ) -> None:
        self._pools, self._frames, self._empty = _sorted_out(items, labeller, workers)
        self._has_drawn = drawn
        self._drawn = (DRAWN_HANDS, DRAWN_HANDS + DRAWN_HANDS // VALIDATION_ONE_IN) if validation else (0, DRAWN_HANDS)

    def showing(self, items: list[Item]) -> "Corpus":
        """With these hands alone, before the same backgrounds."""
        other = copy.copy(self)
        other._pools, other._has_drawn = _sorted_out(items)[0], False
        return other

    def with_generated(self, subjects: list[Subject]) -> "Corpus":
        other = copy.copy(self)
        other._pools = self._pools | {"generated": _Pool(subjects)}
        return other

    def pool(self, rng: np.random.Generator, shares: dict[str, float]) -> str:
        """One of those in `shares` ("crop", "frame", "located", "generated", "drawn", "false", "face") that has any."""
        names = [name for name in shares if self.has(name)]
        ends = list(accumulate(shares[name] for name in names))
        return names[bisect_left(ends, rng.random() * ends[-1])] if names else "drawn"

    def subject(self, rng: np.random.Generator, shares: dict[str, float]) -> Subject:
        if (name := self.pool(rng, shares)) == "drawn":
            return _drawn_hand(int(rng.integers(*self._drawn)))
        return self._pools[name].draw(rng)

    def has(self, pool: str) -> bool:
        return self._has_drawn if pool == "drawn" else bool(self._pools[pool].subjects)

    def bias(self, pool: str) -> np.ndarray:
        """For each of POSES, the log of how much more common it is in a pool than among the crops."""
        if pool in ("frame", "located") and self.has(pool) and self.has("crop"):
            return self._pools[pool].log_shares - self._pools["crop"].log_shares
        return np.zeros(len(POSES), np.float32)

    def background(self, rng: np.random.Generator) -> LabelledImage:
        """A picture in which every hand, if there is one, is marked."""
        images = (self._empty or self._frames) if rng.random() < 0.35 else (self._frames or self._empty)
        if not images or rng.random() < 0.02:
            return _drawn_room(self._drawn[0] + int(rng.integers(300)))
        return images[rng.integers(len(images))]


def split_corpus(
    items: list[Item], labeller: PseudoLabeller | None = None, drawn: bool = True, workers: int = 0
) -> tuple[Corpus, Corpus]:
    training, held_back = ([item for item in items if is_validation(item) == side] for side in (False, True))
    too_few = len(training) < len(items) / 2  # groups, to hold any back
    return Corpus(items if too_few else training, False, labeller, drawn, workers), Corpus(
        held_back, True, labeller, drawn, workers
    )
