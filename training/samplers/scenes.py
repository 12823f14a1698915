"""Puts a hand in a scene: flipped, turned, shifted and at any distance, as in Cheng et al., section 3.2."""

import math
from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import GREY, Box, Image, cut
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.data.items import Annotation, LabelledImage, Subject
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus
from handcue.training.synthesis.drawn_hand import skin_colour
from handcue.training.synthesis.pasting import camouflaged, log_uniform, matte_of, paste, skin_of, warp

# What a pose becomes when it is turned far, and by how many degrees.
_TURNED = {
    "thumb_up": ("thumb_side", 80, 105),
    "thumb_down": ("thumb_side", 80, 105),
    "finger_raise": ("point", 85, 180),
    "l_shape": ("point", 90, 180),
    "hand_raise": ("idle", 85, 180),
    "stop_inverted": ("idle", 85, 180),
    "peace": ("idle", 100, 180),
    "two_up": ("idle", 90, 180),
    "four": ("idle", 85, 180),
    "idle": ("idle", 0, 180),
    NONE: (NONE, 0, 60),
}
# The most that a pose is tilted and stays itself. A thumb is the first to change its meaning.
_MAX_TILT = {"thumb_up": 35, "thumb_down": 35, "thumb_side": 25, "point": 30, "call": 100, "rock": 75, "fist": 70}
_USUAL_MAX_TILT = 55


def orient(annotation: Annotation, rng: np.random.Generator) -> tuple[np.ndarray, str]:
    """A random flip, tilt and stretch (2 x 2), and the pose that the hand then shows."""
    pose, degrees = annotation.pose, _MAX_TILT.get(annotation.pose, _USUAL_MAX_TILT) * rng.random() ** 1.6
    if pose in _TURNED and rng.random() < 0.12:
        pose, low, high = _TURNED[pose]
        degrees = rng.uniform(low, high)
    angle = math.radians(degrees) * (1 if rng.random() < 0.5 else -1)
    stretch = math.exp(rng.normal(0, 0.1)) * (1 if rng.random() < 0.5 else -1)
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos * stretch, -sin], [sin * stretch, cos]]), pose


def placement(annotation: Annotation, linear: np.ndarray, centre_xy: np.ndarray, hand_px: float) -> np.ndarray:
    """The affine map that applies `linear` and puts the hand's box at a place and size."""
    box = annotation.moved(np.column_stack([linear, (0, 0)])).box
    scale = hand_px / box.side
    return np.column_stack([linear * scale, centre_xy - np.array(box.centre) * scale])


def view(labelled: LabelledImage, affine: np.ndarray, size: int) -> LabelledImage:
    return LabelledImage(
        warp(labelled.image, affine, size), tuple(annotation.moved(affine) for annotation in labelled.annotations)
    )


def random_view(labelled: LabelledImage, size: int, span_px: float, rng: np.random.Generator) -> LabelledImage:
    """A square of `span_px` source pixels. One in three aims at skin: faces, ears and necks pass for hands."""
    height, width = labelled.image.shape[:2]
    spots = (rng.uniform(0.05, 0.95, (8, 2)) * (width, height)).astype(int)
    blue, green, red = labelled.image[spots[:, 1], spots[:, 0]].astype(int).T
    spot = spots[np.argmax(np.minimum(red - green, 25) + np.minimum(red - blue, 35)) if rng.random() < 0.35 else 0]
    linear = orient(Annotation("", spots), rng)[0] * size / span_px
    return view(labelled, np.column_stack([linear, size / 2 - linear @ spot]), size)


def handless_view(corpus: Corpus, size: int, rng: np.random.Generator) -> Image:
    """A piece of a background that shows at most the edge of a hand."""
    for _ in range(20):
        labelled = corpus.background(rng)
        scene = random_view(labelled, size, min(labelled.image.shape[:2]) * log_uniform(rng, 0.15, 1), rng)
        if all(annotation.box.overlap(Box(0, 0, size, size)) < 0.15 for annotation in scene.annotations):
            return scene.image
    return np.full((size, size, 3), GREY, np.uint8)


def strange_view(corpus: Corpus, size: int, rng: np.random.Generator) -> Image:
    """A handless view that may be turned, or tinted like skin: the data has few things that are no hand."""
    image, kind = handless_view(corpus, size, rng), rng.random()
    if rng.random() < 0.2:
        image = cv2.rotate(image, int(rng.integers(3)))
    return camouflaged(image, skin_colour(rng.random()), rng) if kind < 0.25 else image


def is_cut_out(labelled: LabelledImage) -> bool:
    """A crop or a drawn hand, which needs a background."""
    return labelled.matte is not None or labelled.image.shape[2] == 4 or max(labelled.image.shape[:2]) <= CROP_MAX_SIDE


def decoy(corpus: Corpus, rng: np.random.Generator) -> Subject:
    """A crop with no hand in it. Pasted like the others, it keeps a seam from being a clue."""
    patch = handless_view(corpus, 64, rng)[:, : rng.integers(28, 65)]
    return LabelledImage(patch, ()), Annotation.from_box(NO_HAND, Box(0, 0, patch.shape[1], 64), box_trust=0)


def _face_view(corpus: Corpus, skin: np.ndarray, size: int, rng: np.random.Generator) -> Image:
    """A face a little smaller than the hand, behind its fingers, and most often in the same skin and light."""
    labelled, face = corpus.subject(rng, {"face": 1})
    linear, centre = np.diag([rng.choice([-1, 1]), 1]), rng.uniform((0.1, 0.1), (0.9, 0.6)) * size
    image = warp(labelled.image, placement(face, linear, centre, size * log_uniform(rng, 0.28, 0.8)), size)
    own = np.array(cv2.mean(cut(labelled.image, face.box.square(0.5), 4))[:3])
    gain = ((skin + 10) / (own + 10)) ** min(rng.uniform(0, 2), 1) * np.exp(rng.normal(0, 0.12))
    return cv2.transform(image, np.diag(gain))


class Stage:
    """One hand on one background, to be filmed once or several times."""

    def __init__(self, corpus: Corpus, subject: Subject, size: int, rng: np.random.Generator) -> None:
        self._still, self._mark = subject
        self._size, self._look = size, rng.integers(2**62)
        self._linear, self.pose = orient(self._mark, rng)
        can_show_face = matte_of(subject) is not None or self._still.image.shape[2] == 4
        self._on_face = can_show_face and corpus.has("face") and rng.random() < 0.35
        self._background = None
        if self._on_face:
            self._background = _face_view(corpus, skin_of(self._still), size, rng)
        elif is_cut_out(self._still):
            plain = handless_view(corpus, size, rng)
            self._background = camouflaged(plain, skin_of(self._still), rng) if rng.random() < 0.25 else plain

    def film(self, centre_xy: np.ndarray, hand_px: float, degrees: float = 0) -> tuple[Image, Annotation]:
        linear = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] @ self._linear
        affine = placement(self._mark, linear, centre_xy, hand_px)
        annotation = replace(self._mark.moved(affine), pose=self.pose)
        if self._background is None:
            return warp(self._still.image, affine, self._size), annotation
        look = np.random.default_rng(self._look)
        return paste(self._background, (self._still, self._mark), affine, look, self._on_face), annotation
