"""Turns labelled files into the examples that a last layer is fitted to."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import GESTURES, NONE
from handcue.inference.io import media
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verifier
from handcue.inference.parallel import map_in_order
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.datasets import items_of
from handcue.training.data.items import Annotation, Item
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.poses import UNKNOWN, gesture_of
from handcue.training.finetune.fit import Examples
from handcue.training.samplers import samples, scenes
from handcue.training.samplers.corpus import CROP_MAX_SIDE
from handcue.training.synthesis.pasting import log_uniform, warp

VIEWS = 2000  # of all files together
MIN_VIEWS, MAX_VIEWS = 4, 16  # of one hand
SURE = 0.9  # a network's probability
CONTEXT = 2.6  # a view's side, in hand sizes
HAND_PX = (36, 96)
TILT_DEGREES = 7

Reading = tuple[dict[str, float], np.ndarray]  # a network's probabilities, and its embedding
Seen = tuple[str, dict[str, np.ndarray]]  # a hand's label, and each network's embedding of it


class Networks:
    """One thread's copy of a model."""

    def __init__(self, model: Path | None) -> None:
        paths = model_paths(model)
        self.locator, self._cnn3d = Locator(model), load_cnn3d(paths["cnn3d"])
        verifier = Verifier(paths["verifier"])
        self.readers: dict[str, Callable[[Image, Box], Reading]] = {
            "cnn3d": self._read_cnn3d,
            "verifier": verifier.read,
        }

    def _read_cnn3d(self, image: Image, box: Box) -> Reading:
        prediction = self._cnn3d.read(image, box)
        return prediction.poses, prediction.embeddings[1][0]

    def sure_gesture(self, image: Image, box: Box) -> str:
        """The one that every network is sure of, if any."""
        poses = self.locator.tracker.detect(image, box).poses
        gesture = max(GESTURES, key=poses.__getitem__)
        is_sure = poses[gesture] >= SURE and all(read(image, box)[0][gesture] >= SURE for read in self.readers.values())
        return gesture if is_sure else ""

    def embeddings(self, image: Image, box: Box) -> dict[str, np.ndarray]:
        return {name: read(image, box)[1] for name, read in self.readers.items()}

    def see(self, label: str, image: Image, box: Box, rng: np.random.Generator) -> Seen:
        """In another light, through another camera, and with the tracker's small errors."""
        return label, self.embeddings(samples.filmed(image, rng), samples.as_tracked(box, rng))


@dataclass
class Harvest:
    """What labelled files give."""

    seen: list[Seen] = field(default_factory=list)
    unfound: list[LabelledFile] = field(default_factory=list)  # gestures in which the finder sees no hand
    suspect: list[tuple[LabelledFile, str]] = field(default_factory=list)  # negatives that surely show this gesture
    faults: list[str] = field(default_factory=list)


def hands_of(item: Item, locator: Locator) -> list[Annotation]:
    """With the boxes that the recognizer would give them. Of several hands, a gesture's is the one most like it."""
    image, pose = item.labelled.image, item.pose
    if pose is None:
        found = ((hand, locator.tracker.follow(image, hand.box)) for hand in item.labelled.annotations)
        return [
            Annotation.from_box(hand.pose, tracked.box, 0) if tracked and tracked.box.overlap(hand.box) > 0.5 else hand
            for hand, tracked in found
        ]
    if max(image.shape[:2]) <= CROP_MAX_SIDE:
        return [Annotation.from_box(pose, Box(0, 0, *image.shape[1::-1]), 0)]
    detections = sorted(locator.detections(image), key=lambda detection: -detection.poses.get(pose, 0))
    is_labelled = [gesture_of(pose) == NONE or number == 0 for number in range(len(detections))]
    return [
        Annotation.from_box(pose if own else UNKNOWN, detection.box, 0)
        for detection, own in zip(detections, is_labelled, strict=True)
    ]


def _view(image: Image, box: Box, rng: np.random.Generator) -> tuple[Image, Box]:
    """A hand and its surroundings: flipped or not, a little tilted, nearer or farther."""
    hand_px, hand = log_uniform(rng, *HAND_PX), Annotation.from_box("", box, 0)
    size, turn = round(hand_px * CONTEXT), cv2.getRotationMatrix2D((0, 0), rng.normal(0, TILT_DEGREES), 1)[:, :2]
    affine = scenes.placement(hand, turn * (rng.choice((-1, 1)), 1), np.full(2, size / 2), hand_px)
    return warp(image, affine, size), hand.moved(affine).box


def by_network(seen: Iterable[Seen]) -> dict[str, Examples]:
    labels, embeddings = zip(*seen, strict=True)
    return {name: Examples(np.stack([one[name] for one in embeddings]), np.array(labels)) for name in embeddings[0]}


def from_files(
    files: Sequence[LabelledFile], model: Path | None, taught: Collection[str], seed: int, length: float = 1
) -> Harvest:
    views = min(max(round(VIEWS * length / len(files)), MIN_VIEWS), MAX_VIEWS)

    def harvested(networks: Networks, number: int) -> Harvest:
        file, rng, own = files[number], np.random.default_rng([seed, number]), Harvest()
        count = 1 if media.is_video(file.entry.path) else views
        try:
            for item in items_of(file):
                hands, image = hands_of(item, networks.locator), item.labelled.image
                for hand in (hand for hand in hands if hand.pose != UNKNOWN):
                    label = file.taught if file.taught in taught else gesture_of(hand.pose)
                    if label == NONE and (gesture := networks.sure_gesture(image, hand.box)):
                        own.suspect = [(file, gesture)]
                    else:
                        own.seen += [networks.see(label, *_view(image, hand.box, rng), rng) for _ in range(count)]
                if not hands and item.pose in GESTURES and media.is_picture(file.entry.path):
                    own.unfound = [file]
        except HandcueError as error:
            own.faults = [str(error)]
        return own

    whole = Harvest()
    for own in map_in_order(harvested, range(len(files)), lambda: Networks(model)):
        for name, values in vars(own).items():
            getattr(whole, name).extend(values)
    return whole
