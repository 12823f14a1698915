"""Puts a hand in a scene: flipped, turned, shifted and at any distance, as in Cheng et al., section 3.2."""

import math
from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import GREY, Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.training.corpus import CROP_MAX_SIDE, Corpus, Subject
from handcue.training.stills import Mark, Still

# What a pose becomes when it is turned far, and by how many degrees.
_TURNED = {
    "thumb_up": ("thumb_side", 80, 105),
    "thumb_down": ("thumb_side", 80, 105),
    "finger_raise": ("point", 85, 180),
    "hand_raise": ("idle", 85, 180),
    "stop_inverted": ("idle", 85, 180),
    "peace": ("idle", 100, 180),
    "four": ("idle", 85, 180),
    "idle": ("idle", 0, 180),
}


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def orient(mark: Mark, rng: np.random.Generator) -> tuple[np.ndarray, str]:
    """A random flip, tilt and stretch (2 x 2), and the pose that the hand then shows."""
    pose, degrees = mark.pose, min(abs(rng.normal(0, 17)), 30 if mark.pose.startswith("thumb") else 42)
    if pose in _TURNED and rng.random() < 0.1:
        pose, low, high = _TURNED[pose]
        degrees = rng.uniform(low, high)
    angle = math.radians(degrees) * (1 if rng.random() < 0.5 else -1)
    stretch = math.exp(rng.normal(0, 0.08)) * (1 if rng.random() < 0.5 else -1)
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos * stretch, -sin], [sin * stretch, cos]]), pose


def placement(mark: Mark, linear: np.ndarray, centre_xy: np.ndarray, hand_px: float) -> np.ndarray:
    """The affine map that applies `linear` and puts the hand's box at a place and size."""
    box = mark.moved(np.column_stack([linear, (0, 0)])).box
    scale = hand_px / box.side
    return np.column_stack([linear * scale, centre_xy - np.array(box.centre) * scale])


def from_pixel_centres(affine: np.ndarray) -> np.ndarray:
    """Boxes count from pixel corners, and OpenCV from their centres."""
    shifted = affine.copy()
    shifted[:, 2] += affine[:, :2].sum(1) / 2 - 0.5
    return shifted


def warp(image: Image, affine: np.ndarray, size: int, border: int = cv2.BORDER_CONSTANT, fill: float = GREY) -> Image:
    return cv2.warpAffine(
        image, from_pixel_centres(affine), (size, size), borderMode=border, borderValue=(fill, fill, fill, 0)
    )


def view(still: Still, affine: np.ndarray, size: int) -> Still:
    return Still(warp(still.image, affine, size), tuple(mark.moved(affine) for mark in still.marks))


def random_view(still: Still, size: int, span_px: float, rng: np.random.Generator) -> Still:
    """A square of `span_px` source pixels. One in three aims at skin: faces, ears and necks pass for hands."""
    height, width = still.image.shape[:2]
    spots = (rng.uniform(0.05, 0.95, (8, 2)) * (width, height)).astype(int)
    blue, green, red = still.image[spots[:, 1], spots[:, 0]].astype(int).T
    spot = spots[np.argmax(np.minimum(red - green, 25) + np.minimum(red - blue, 35)) if rng.random() < 0.35 else 0]
    linear = orient(Mark("", spots), rng)[0] * size / span_px
    return view(still, np.column_stack([linear, size / 2 - linear @ spot]), size)


def handless_view(corpus: Corpus, size: int, rng: np.random.Generator) -> Image:
    """A piece of a background that shows at most the edge of a hand."""
    for _ in range(20):
        still = corpus.background(rng)
        scene = random_view(still, size, min(still.image.shape[:2]) * log_uniform(rng, 0.15, 1), rng)
        if all(mark.box.overlap(Box(0, 0, size, size)) < 0.15 for mark in scene.marks):
            return scene.image
    return np.full((size, size, 3), GREY, np.uint8)


def is_cut_out(still: Still) -> bool:
    """A crop or a drawn hand, which needs a background."""
    return still.image.shape[2] == 4 or max(still.image.shape[:2]) <= CROP_MAX_SIDE


def paste(background: Image, cut_out: Image, affine: np.ndarray, feather: float) -> Image:
    """A drawn hand is laid on by its own alpha; a crop fades out over `feather` of its size, beyond its edge."""
    size = len(background)
    if cut_out.shape[2] == 4:
        warped = warp(cut_out, affine, size, cv2.BORDER_REPLICATE)
        colour, alpha = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), warped[..., 3].astype(np.float32) / 255
    else:
        height, width = cut_out.shape[:2]
        reach = max(round(feather * max(height, width)), 1)
        across, down = (np.minimum(r := np.arange(n + 2 * reach, dtype=np.float32), r[::-1]) for n in (width, height))
        mask = np.outer((down / reach).clip(0, 1), (across / reach).clip(0, 1))
        grown = affine - np.column_stack([np.zeros((2, 2)), affine[:, :2].sum(1) * reach])
        colour, alpha = warp(cut_out, affine, size, cv2.BORDER_REPLICATE), warp(mask, grown, size, fill=0)
    return cv2.blendLinear(colour, background, alpha, 1 - alpha)


def decoy(corpus: Corpus, rng: np.random.Generator) -> Subject:
    """A crop with no hand in it. Pasted like the others, it keeps a seam from being a clue."""
    patch = handless_view(corpus, 64, rng)[:, : rng.integers(28, 65)]
    return Still(patch, ()), Mark.from_box(NO_HAND, Box(0, 0, patch.shape[1], 64), box_trust=0)


def _with_forearm(background: Image, crop: Image, box: Box, rng: np.random.Generator) -> Image:
    """A crop ends at the wrist. This lays an arm of its colour behind it, towards the floor or a side."""
    height, width = crop.shape[:2]
    skin = np.median(crop[height // 2 : -height // 8, width // 3 : -width // 3].reshape(-1, 3), axis=0)
    angle, scene = rng.normal(0, 0.7), background.copy()
    along = np.array([math.sin(angle), math.cos(angle)]) * box.side
    wrist, thickness = box.centre + 0.25 * along, rng.uniform(0.28, 0.48) * box.side
    for start, colour in (
        (0, skin * rng.uniform(0.75, 1.05)),
        (rng.uniform(0.5, 2), rng.uniform(0, 200) + rng.uniform(0, 55, 3)),
    ):
        near, far = ((wrist + reach * along).astype(int).tolist() for reach in (start, 3))
        for share, shade in ((1, 0.8), (0.8, 0.92), (0.5, 1)):
            cv2.line(scene, near, far, (colour * shade).tolist(), max(round(thickness * share), 1), cv2.LINE_AA)
    return scene


class Stage:
    """One hand on one background, to be filmed once or several times."""

    def __init__(self, corpus: Corpus, subject: Subject, size: int, rng: np.random.Generator) -> None:
        self._still, self._mark = subject
        self._size = size
        self._linear, self.pose = orient(self._mark, rng)
        self._feather = log_uniform(rng, 0.04, 0.4)
        self._background = handless_view(corpus, size, rng) if is_cut_out(self._still) else None

    def film(
        self, centre_xy: np.ndarray, hand_px: float, degrees: float = 0, forearm: np.random.Generator | None = None
    ) -> tuple[Image, Mark]:
        linear = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] @ self._linear
        affine = placement(self._mark, linear, centre_xy, hand_px)
        mark, image = replace(self._mark.moved(affine), pose=self.pose), self._still.image
        if self._background is None:
            return warp(image, affine, self._size), mark
        if forearm and image.shape[2] == 3 and min(image.shape[:2]) >= 8 and self.pose != NO_HAND:
            around = paste(self._background, image, affine, forearm.uniform(0.15, 0.9))
            return paste(_with_forearm(around, image, mark.box, forearm), image, affine, 0.08), mark
        return paste(self._background, image, affine, self._feather), mark
