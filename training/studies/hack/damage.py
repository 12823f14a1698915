"""What background subtraction does to a mask in a real room, for the robustness test of the paper's Table 2."""

from collections.abc import Callable

import cv2
import numpy as np

from handcue.inference.geometry import Image
from handcue.inference.models.mask_reader import SIZE, centred_hand
from handcue.training.samplers.samples import Sample
from handcue.training.studies.hack import silhouettes
from handcue.training.studies.hack.silhouettes import Masks

Damage = Callable[[Image, np.random.Generator], Image]


def _as_captured(mask: Image) -> Image:
    """Cropped to the largest patch again, as the app does. Black if that is no longer a hand."""
    hand = centred_hand(mask)
    return np.zeros((SIZE, SIZE), np.uint8) if hand is None else hand


def _noise(mask: Image, rng: np.random.Generator) -> Image:
    """A tenth of the pixels are flipped."""
    return _as_captured(np.where(rng.random(mask.shape) < 0.1, 255 - mask, mask))


def _holes(mask: Image, rng: np.random.Generator) -> Image:
    """Four patches of the hand, each about a finger wide, match the background."""
    holed = mask.copy()
    for y, x in rng.choice(np.argwhere(mask == mask.max()), 4).tolist():
        cv2.circle(holed, (x, y), int(rng.integers(2, 5)), (0,), -1)
    return _as_captured(holed)


def _shadow(mask: Image, rng: np.random.Generator) -> Image:
    """The hand's shadow, half a finger to a finger's width away, counts as hand."""
    angle, roomy = rng.uniform(0, 2 * np.pi), np.pad(mask, 8)
    offset = np.round(rng.uniform(3, 6) * np.array([np.sin(angle), np.cos(angle)])).astype(int)
    return _as_captured(np.maximum(roomy, np.roll(roomy, offset, (0, 1))))


def _shift(mask: Image, rng: np.random.Generator) -> Image:
    """Up to twice as far, and half as much turned again, as in training."""
    return silhouettes.moved(mask, rng, max_degrees=27, max_px=6)


def _forearm(mask: Image, rng: np.random.Generator) -> Image:
    """An arm of 0.3 to 0.8 times the mask's height, slanting down from its lowest part."""
    length, roomy = round(rng.uniform(0.3, 0.8) * SIZE), np.pad(mask, ((0, SIZE), (SIZE // 2, SIZE // 2)))
    rows, columns = np.nonzero(roomy == roomy.max())
    wrist = int(columns[rows > rows.max() - 6].mean()), int(rows.max())
    elbow = wrist[0] + round(rng.uniform(-0.4, 0.4) * length), wrist[1] + length
    cv2.line(roomy, wrist, elbow, (255,), int(rng.integers(14, 21)))
    return _as_captured(roomy[: elbow[1]])


KINDS: dict[str, Damage] = {"noise": _noise, "holes": _holes, "shadow": _shadow, "shift": _shift, "forearm": _forearm}


def damaged(masks: Masks, kind: str) -> Masks:
    rng = np.random.default_rng(0)
    return Masks(np.stack([KINDS[kind](mask, rng) for mask in masks.images]), masks.classes)


def damaged_sample(masks: Masks, rng: np.random.Generator, negative: bool) -> Sample:
    """Two in three have one kind of damage."""
    sample, harm = silhouettes.plain_sample(masks, rng, negative), list(KINDS.values())[rng.integers(len(KINDS))]
    if rng.random() < 2 / 3:
        sample["image"] = harm(sample["image"][..., 0], rng)[..., None]
    return silhouettes.augmented(sample, rng)
