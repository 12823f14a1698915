"""The HaCk study's data: masks by class, their splits, and the samples made from them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.geometry import Image
from handcue.inference.io import media
from handcue.inference.models.mask_reader import GESTURE_OF, SIZE, centred_hand, near_hand
from handcue.training.data.files import Entry, Warn, entries
from handcue.training.data.items import Item
from handcue.training.data.labels import canonical
from handcue.training.labelling.cut_outs import with_cut_outs
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers.samples import Sample

CLASSES = tuple(GESTURE_OF)
BLOCKS = 5
MIN_PER_CLASS = 2 * BLOCKS
CUT_PER_CLASS, CUT_MIN_PX = 150, 64  # masks cut from photographs, and the least size of their hands
_CLASS_OF = {gesture: number for number, gesture in enumerate(GESTURE_OF.values())}


@dataclass(frozen=True)
class Masks:
    images: np.ndarray  # N x SIZE x SIZE
    classes: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Masks":
        return Masks(self.images[chosen], self.classes[chosen])

    def __add__(self, other: "Masks") -> "Masks":
        return Masks(np.concatenate([self.images, other.images]), np.concatenate([self.classes, other.classes]))

    def __len__(self) -> int:
        return len(self.classes)

    def blocks(self) -> np.ndarray:
        """Each mask's block: its fifth of its class, in the order of capture."""
        blocks = np.zeros(len(self), int)
        for number in range(len(CLASSES)):
            count = int((own := self.classes == number).sum())
            blocks[own] = np.arange(count) * BLOCKS // max(count, 1)
        return blocks

    def few(self, per_class: int, rng: np.random.Generator) -> "Masks":
        """At most this many of each class, at random."""
        own = (rng.permutation(np.flatnonzero(self.classes == number)) for number in range(len(CLASSES)))
        return self[np.concatenate([numbers[:per_class] for numbers in own])]

    def mixed_with(self, other: "Masks") -> "Masks":
        """Half and half: these are repeated until they are as many as the others."""
        return self[np.arange(max(len(self), len(other))) % len(self)] + other


def _hand(entry: Entry, by_path: dict[object, Entry]) -> np.ndarray:
    mask = cv2.cvtColor(media.decode_picture(entry.read(), entry.path), cv2.COLOR_BGR2GRAY)
    if record := entry.capture and by_path.get(entry.path.with_name(captures.RECORD)):
        mask = near_hand(mask, captures.Record.decode(record.read(), record.path).box)
    if (hand := centred_hand(mask)) is None:
        raise HandcueError(f"{entry.path}: no white hand on black in this picture")
    return hand


def read_masks(source: Path, warn: Warn) -> Masks:
    found = natsorted(entries(source, warn), key=lambda entry: str(entry.path))
    by_path: dict[object, Entry] = {entry.path: entry for entry in found}
    images, classes = [], []
    for entry in found:
        is_mask = entry.path.name == captures.MASK if entry.capture else media.is_picture(entry.path)
        if is_mask and (pose := canonical(entry.label)) in _CLASS_OF:
            try:
                images.append(_hand(entry, by_path))
                classes.append(_CLASS_OF[pose])
            except HandcueError as error:
                warn(str(error))
    counts = Counter(classes)
    if few := [f"{name} has {counts[number]}" for number, name in enumerate(CLASSES) if counts[number] < MIN_PER_CLASS]:
        raise HandcueError(
            f"{source}: each class needs {MIN_PER_CLASS} masks to be in every split, but {', '.join(few)}"
        )
    return Masks(np.stack(images), np.array(classes))


def cut_masks(items: list[Item], find_joints: FindJoints) -> Masks:
    """Silhouettes cut from labelled photographs, by a watershed around each hand's joints."""

    def has_class(item: Item) -> bool:
        return any(pose in _CLASS_OF for pose in (item.pose, *(hand.pose for hand in item.labelled.annotations)))

    cut = [
        (hand, _CLASS_OF[item.pose])
        for item in with_cut_outs(list(filter(has_class, items)), find_joints)
        if item.pose in _CLASS_OF and (matte := item.labelled.matte) is not None and max(matte.shape) >= CUT_MIN_PX
        if (hand := centred_hand(matte)) is not None
    ]
    if not cut:
        raise HandcueError(f"the photographs show no {', '.join(CLASSES)} that is large enough to cut a mask from")
    images, classes = map(np.array, zip(*cut, strict=True))
    return Masks(images, classes).few(CUT_PER_CLASS, np.random.default_rng(0))


def moved(mask: Image, rng: np.random.Generator, max_degrees: float, max_px: float) -> Image:
    affine = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.uniform(-max_degrees, max_degrees), 1)
    return cv2.warpAffine(mask, affine + np.outer(rng.uniform(-max_px, max_px, 2), (0, 0, 1)), (SIZE, SIZE))


def plain_sample(masks: Masks, rng: np.random.Generator, negative: bool) -> Sample:
    number = rng.integers(len(masks))
    return {"image": masks.images[number, ..., None], "possible": np.arange(len(CLASSES)) == masks.classes[number]}


def augmented(sample: Sample, rng: np.random.Generator) -> Sample:
    """With the paper's flip, turn and shift."""
    mask = sample["image"][:, :: 1 if rng.random() < 0.5 else -1, 0]
    return {**sample, "image": moved(mask, rng, max_degrees=18, max_px=3)[..., None]}


def augmented_sample(masks: Masks, rng: np.random.Generator, negative: bool) -> Sample:
    return augmented(plain_sample(masks, rng, negative), rng)
