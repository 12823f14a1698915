"""Turns labelled files into the examples that a last layer is fitted to, and draws the hands that it rehearses."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verifier
from handcue.inference.parallel import map_in_order
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.catalog import LabelledFile
from handcue.training.data.datasets import items_of
from handcue.training.data.files import Warn
from handcue.training.data.items import Annotation, Item, LabelledImage
from handcue.training.data.poses import UNKNOWN, gesture_of
from handcue.training.finetune.fit import Examples
from handcue.training.samplers import samples, scenes
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus
from handcue.training.synthesis.pasting import log_uniform, warp

VIEWS, MAX_VIEWS = 4000, 16  # of all files together, and of one hand
BACKGROUNDS = 200
CONTEXT = 2.6  # a view's side, in hand sizes
HAND_PX = (36, 96)
TILT_DEGREES = 7

Embed = Callable[[Image, Box], np.ndarray]
Seen = tuple[str, dict[str, np.ndarray]]  # a hand's label, and each network's embedding of it


class Networks:
    """One thread's copy of a model."""

    def __init__(self, model: Path | None) -> None:
        paths = model_paths(model)
        self.locator, cnn3d = Locator(model), load_cnn3d(paths["cnn3d"])
        self.embedders: dict[str, Embed] = {"cnn3d": lambda image, box: cnn3d.read(image, box).embeddings[1][0]}
        if paths["verifier"].exists():
            verifier = Verifier(paths["verifier"])
            self.embedders["verifier"] = lambda image, box: verifier.read(image, box).embedding

    def see(self, label: str, image: Image, box: Box, rng: np.random.Generator) -> Seen:
        """In another light, through another camera, and with the tracker's small errors."""
        image, box = samples.filmed(image, rng), samples.as_tracked(box, rng)
        return label, {name: embed(image, box) for name, embed in self.embedders.items()}


def _hands(item: Item, locator: Locator) -> list[Annotation]:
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


def _gathered(seen: Iterable[Seen]) -> dict[str, Examples]:
    labels, embeddings = zip(*seen, strict=True)
    return {name: Examples(np.stack([one[name] for one in embeddings]), np.array(labels)) for name in embeddings[0]}


def from_files(
    files: Sequence[LabelledFile], model: Path | None, taught: Collection[str], seed: int, warn: Warn
) -> tuple[dict[str, Examples], list[Item]]:
    """Each network's examples, and some of the pictures with their hands marked, to draw other hands on."""
    views, spacing = min(max(VIEWS // len(files), 1), MAX_VIEWS), len(files) // BACKGROUNDS + 1

    def seen_in(networks: Networks, number: int) -> tuple[list[Seen], list[Item]] | HandcueError:
        file, rng, seen, backgrounds = files[number], np.random.default_rng([seed, number]), [], []
        try:
            for item in items_of(file):
                hands, image = _hands(item, networks.locator), item.labelled.image
                for hand in (hand for hand in hands if hand.pose != UNKNOWN):
                    label = file.taught if file.taught in taught else gesture_of(hand.pose)
                    count = 1 if media.is_video(file.entry.path) else views
                    seen += [networks.see(label, *_view(image, hand.box, rng), rng) for _ in range(count)]
                if number % spacing == 0 and hands and max(image.shape[:2]) > CROP_MAX_SIDE:
                    backgrounds = [replace(item, labelled=LabelledImage(image, tuple(hands)), pose=None)]
        except HandcueError as error:
            return error
        return seen, backgrounds

    every: list[Seen] = []
    pictures: list[Item] = []
    for outcome in map_in_order(seen_in, range(len(files)), lambda: Networks(model)):
        if isinstance(outcome, HandcueError):
            warn(str(outcome))
        else:
            every += outcome[0]
            pictures += outcome[1]
    if not every:
        raise HandcueError("no hand was found in these files, so there is nothing to learn from them")
    return _gathered(every), pictures


def drawn(backgrounds: list[Item], model: Path | None, count: int, seed: int) -> dict[str, Examples]:
    """Drawn hands of every pose, in the rooms of the user's own pictures."""
    corpus = Corpus(backgrounds, validation=False)

    def seen(networks: Networks, number: int) -> Seen:
        rng = np.random.default_rng([seed, number, 1])
        hand_px = log_uniform(rng, *HAND_PX)
        size = round(hand_px * CONTEXT)
        stage = scenes.Stage(corpus, corpus.subject(rng, {"drawn": 1}), size, rng)
        image, hand = stage.film(np.full(2, size / 2), hand_px)
        return networks.see(gesture_of(hand.pose), image, hand.box, rng)

    return _gathered(map_in_order(seen, range(count), lambda: Networks(model)))
