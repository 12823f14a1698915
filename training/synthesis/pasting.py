"""Lays a hand on a background, so that its seam, its arm and its colour are no clue."""

import math

import cv2
import numpy as np

from handcue.inference.geometry import GREY, Image
from handcue.inference.gestures import NO_HAND
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, LabelledImage, Subject


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def from_pixel_centres(affine: np.ndarray) -> np.ndarray:
    """Boxes count from pixel corners, and OpenCV from their centres."""
    shifted = affine.copy()
    shifted[:, 2] += affine[:, :2].sum(1) / 2 - 0.5
    return shifted


def warp(image: Image, affine: np.ndarray, size: int, border: int = cv2.BORDER_CONSTANT, fill: float = GREY) -> Image:
    return cv2.warpAffine(
        image, from_pixel_centres(affine), (size, size), borderMode=border, borderValue=(fill, fill, fill, 0)
    )


def blend(background: Image, colour: Image, alpha: np.ndarray) -> Image:
    return cv2.blendLinear(colour, background, alpha, 1 - alpha)


def overlaid(background: Image, layer_bgra: Image) -> Image:
    return blend(background, cv2.cvtColor(layer_bgra, cv2.COLOR_BGRA2BGR), layer_bgra[..., 3] / np.float32(255))


def _feathered(background: Image, crop: Image, affine: np.ndarray, feather: float) -> Image:
    """The crop fades out over `feather` of its size, beyond its edge."""
    size, (height, width) = len(background), crop.shape[:2]
    reach = max(round(feather * max(height, width)), 1)
    across, down = (np.minimum(r := np.arange(n + 2 * reach, dtype=np.float32), r[::-1]) for n in (width, height))
    mask = np.outer(np.minimum(down / reach, 1), np.minimum(across / reach, 1))
    grown = affine.copy()
    grown[:, 2] -= affine[:, :2].sum(1) * reach
    return blend(background, warp(crop, affine, size, cv2.BORDER_REPLICATE), warp(mask, grown, size, fill=0))


def matte_of(subject: Subject) -> Image | None:
    return None if subject[1].pose == "mute" else subject[0].matte  # a finger at the lips needs its own face


def skin_of(labelled: LabelledImage) -> np.ndarray:
    if labelled.matte is not None:
        return np.array(cv2.mean(labelled.image, labelled.matte // 255)[:3])
    if labelled.image.shape[2] == 4:
        middle = len(labelled.image) // 2
        return np.array(cv2.mean(hand := labelled.image[: middle + 8], hand[..., 3] // 255)[:3])
    height, width = labelled.image.shape[:2]
    return np.array(cv2.mean(labelled.image[height // 2 : height - height // 8, width // 3 : width - width // 3])[:3])


def _with_forearm(background: Image, skin: np.ndarray, annotation: Annotation, rng: np.random.Generator) -> Image:
    """A crop ends at the wrist. This lays an arm of its colour behind it: in line with the palm, or hanging."""
    box, scene = annotation.box, background.copy()
    wrist, (x, y) = np.array(box.centre), (0, 1)
    thickness = rng.uniform(0.28, 0.48) * box.side
    if annotation.has_joints:
        wrist, (x, y) = annotation.points[0], (0, rng.uniform(0, 1)) - skeleton.direction(annotation.points)
        thickness = rng.uniform(0.55, 0.85) * skeleton.unit(annotation.points)
    angle = math.atan2(x, y) + rng.normal(0, 0.35 if annotation.has_joints and rng.random() < 0.7 else 0.75)
    along = np.array([math.sin(angle), math.cos(angle)]) * box.side
    wrist = wrist + along * (0.05 if annotation.has_joints else 0.25)
    sleeve = rng.uniform(0, 200) + rng.uniform(0, 55, 3)
    for start, colour in ((0, skin * rng.uniform(0.75, 1.1)), (rng.uniform(0.25, 1.8), sleeve)):
        near, far = ((wrist + reach * along).astype(int).tolist() for reach in (start, 3))
        for share, shade in ((1, 0.8), (0.8, 0.92), (0.5, 1)):
            cv2.line(scene, near, far, (colour * shade).tolist(), max(round(thickness * share), 1))
    return scene


def camouflaged(background: Image, skin: np.ndarray, rng: np.random.Generator) -> Image:
    """Tinted like the skin, as a face, wood or a dim room is."""
    wanted = skin * np.exp(rng.normal(0, 0.2) + rng.normal(0, 0.06, 3))
    kept = rng.uniform(0.35, 0.9)
    shift = wanted - kept * np.array(cv2.mean(background)[:3])
    return cv2.transform(background, np.column_stack([kept * np.eye(3), shift]))


def _skin_change(rng: np.random.Generator) -> np.ndarray:
    """A colour matrix: mostly none; else darker skin, a hand in stronger light than its room, or a glove."""
    kind = rng.random()
    if kind < 0.05:
        return np.outer(rng.uniform(0.15, 1.5, 3), (0.114, 0.587, 0.299))
    if kind < 0.17:  # dark skin takes more of the blue than of the red
        return np.diag(rng.uniform(0.3, 0.65) ** np.array([rng.uniform(1, 1.3), 1.1, 1]))
    return np.eye(3) * (log_uniform(rng, 0.55, 1.35) if kind < 0.35 else 1)


def paste(
    background: Image, subject: Subject, affine: np.ndarray, rng: np.random.Generator, matted: bool = False
) -> Image:
    """A drawn hand is laid on by its alpha, and a real one by its matte or with its own surroundings."""
    (labelled, annotation), size = subject, len(background)
    image, feather, way = (
        labelled.image,
        log_uniform(rng, 0.04, 0.4),
        rng.random() * (not matted and not labelled.is_edited),
    )
    if image.shape[2] == 4:
        return overlaid(background, warp(image, affine, size, cv2.BORDER_REPLICATE))
    if annotation.pose == NO_HAND or way > 0.8:
        return _feathered(background, image, affine, feather)
    if (matte := matte_of(subject)) is not None and way < 0.55:
        colour = _skin_change(rng)
        armed = _with_forearm(background, colour @ skin_of(labelled), annotation.moved(affine), rng)
        alpha = warp(matte, affine, size, fill=0) / np.float32(255)
        return blend(armed, warp(cv2.transform(image, colour), affine, size, cv2.BORDER_REPLICATE), alpha)
    around = _feathered(background, image, affine, 0.1 + 2 * feather)
    return _feathered(_with_forearm(around, skin_of(labelled), annotation.moved(affine), rng), image, affine, 0.08)
