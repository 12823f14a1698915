"""The HaCk study's data: masks by class, their splits, and their twelvefold growth."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.io import media
from handcue.inference.models.mask_reader import GESTURE_OF, SIZE, centred_hand, near_hand
from handcue.training.data.datasets import Entry, Warn, entries
from handcue.training.data.labels import canonical
from handcue.training.samplers.samples import Sample

CLASSES = tuple(GESTURE_OF)
BLOCKS, GROWTH = 5, 12
MIN_PER_CLASS = 2 * BLOCKS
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

    def grown(self, times: int = GROWTH) -> "Masks":
        """Each as it is, flipped, and shifted and turned both ways round."""
        rng, copies = np.random.default_rng(0), []
        for copy in range(times):
            for image in self.images:
                moved = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.uniform(-18, 18) * (copy > 1), 1)
                moved[:, 2] = moved[:, 2] + rng.uniform(-3, 3, 2) * (copy > 1)
                copies.append(cv2.warpAffine(cv2.flip(image, 1) if copy % 2 else image, moved, (SIZE, SIZE)))
        return Masks(np.stack(copies), np.tile(self.classes, times))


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


def draw(masks: Masks, rng: np.random.Generator, negative: bool) -> Sample:
    number = rng.integers(len(masks))
    return {"image": masks.images[number, ..., None], "possible": np.arange(len(CLASSES)) == masks.classes[number]}
