"""Puts a hand in a scene: flipped, turned, shifted and at any distance, as in Cheng et al., section 3.2."""

import math
from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import GREY, Box, Image, cut
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, LabelledImage, Subject
from handcue.training.data.poses import CURLED
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus
from handcue.training.synthesis import props
from handcue.training.synthesis.drawn_hand import skin_colour
from handcue.training.synthesis.pasting import camouflaged, log_uniform, matte_of, paste, skin_of, warp

# What a pose becomes when it is turned far, and by how many degrees.
_TURNED = {
    "thumb_up": ("thumb_side", 80, 105),
    "thumb_down": ("thumb_side", 80, 105),
    "finger_raise": ("point", 75, 150),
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
_MAX_TILT = {"thumb_up": 38, "thumb_down": 38, "thumb_side": 25, "point": 30, "call": 100, "rock": 75, "fist": 70}
_USUAL_MAX_TILT = 55

# What a pose becomes when its fingers lie level and its thumb sticks up, as in talk, or in pointing at something.
_LEVEL = {"hand_raise": "idle", "stop_inverted": "idle", "three2": "idle", "l_shape": "point", "finger_raise": "point"}
_GRIPS = ("fist", "idle", CURLED, NONE, "ok")  # poses that a thing can be put into
_UPSIDE_DOWN = {"thumb_up": "thumb_down", "thumb_down": "thumb_up"}  # which shows each from new sides


def _levelled(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Turns the fingers to one side, with the thumb on top. They are foreshortened, as they also point near or far."""
    along = skeleton.direction(joints)
    across = along[::-1] * (1, -1)
    level = np.array([along * rng.uniform(0.55, 1), -across * (1 if across @ (joints[4] - joints[17]) > 0 else -1)])
    return np.diag([rng.choice([-1, 1]), 1]) @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 12), 1)[:, :2] @ level


def orient(annotation: Annotation, rng: np.random.Generator) -> tuple[np.ndarray, str]:
    """A random flip, tilt and stretch (2 x 2), and the pose that the hand then shows."""
    if annotation.pose in _LEVEL and annotation.has_joints and rng.random() < 0.12:
        return _levelled(annotation.points, rng), _LEVEL[annotation.pose]
    pose, degrees = annotation.pose, _MAX_TILT.get(annotation.pose, _USUAL_MAX_TILT) * rng.random() ** 1.6
    if pose in _TURNED and rng.random() < 0.12:
        pose, low, high = _TURNED[pose]
        degrees = rng.uniform(low, high)
    angle = math.radians(degrees) * (1 if rng.random() < 0.5 else -1)
    narrowing = rng.uniform(0.6, 0.85) if rng.random() < 0.12 else 1  # seen from the side, or long in the fingers
    stretch = narrowing * math.exp(rng.normal(0, 0.12)) * (1 if rng.random() < 0.5 else -1)
    cos, sin = math.cos(angle), math.sin(angle)
    shear = rng.normal(0, 0.08)
    return np.array([[cos, -sin], [sin, cos]]) @ np.array([[stretch, 0], [shear, 1]]), pose


def placement(annotation: Annotation, linear: np.ndarray, centre_xy: np.ndarray, hand_px: float) -> np.ndarray:
    """The affine map that applies `linear` and puts the hand's box at a place and size."""
    box = annotation.moved(np.column_stack([linear, (0, 0)])).box
    scale = hand_px / box.side
    return np.column_stack([linear * scale, centre_xy - np.array(box.centre) * scale])


def view(labelled: LabelledImage, affine: np.ndarray, size: int) -> LabelledImage:
    hands = tuple(hand.moved(affine) for hand in labelled.annotations)
    faces = labelled.faces and tuple(Annotation.from_box("", face, 0).moved(affine).box for face in labelled.faces)
    return replace(labelled, image=warp(labelled.image, affine, size), annotations=hands, faces=faces)


def random_affine(labelled: LabelledImage, size: int, span_px: float, rng: np.random.Generator) -> np.ndarray:
    """Views a square of `span_px` source pixels. One in three aims at skin: faces, ears and necks pass for hands."""
    height, width = labelled.image.shape[:2]
    spots = (rng.uniform(0.05, 0.95, (8, 2)) * (width, height)).astype(int)
    blue, green, red = labelled.image[spots[:, 1], spots[:, 0]].astype(int).T
    spot = spots[np.argmax(np.minimum(red - green, 25) + np.minimum(red - blue, 35)) if rng.random() < 0.35 else 0]
    linear = orient(Annotation("", spots), rng)[0] * size / span_px
    return np.column_stack([linear, size / 2 - linear @ spot])


def handless_view(corpus: Corpus, size: int, rng: np.random.Generator) -> Image:
    """A piece of a background that shows at most the edge of a hand."""
    for _ in range(20):
        labelled = corpus.background(rng)
        affine = random_affine(labelled, size, min(labelled.image.shape[:2]) * log_uniform(rng, 0.15, 1), rng)
        if all(hand.moved(affine).box.overlap(Box(0, 0, size, size)) < 0.15 for hand in labelled.annotations):
            return warp(
                labelled.image, affine, size, cv2.BORDER_REPLICATE if labelled.annotations else cv2.BORDER_REFLECT
            )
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
    """A person behind the hand or beside it, most often in the same skin and light."""
    middle = Box.around(size / 2, size / 2, size / 2, size / 2)
    for _ in range(5):
        labelled, face = corpus.subject(rng, {"face": 1})
        linear, centre = np.diag([1 if rng.random() < 0.5 else -1, 1]), rng.uniform((0.1, 0), (0.9, 0.6)) * size
        affine = placement(face, linear, centre, size * log_uniform(rng, 0.25, 0.75))
        if all(hand.moved(affine).box.overlap(middle) < 0.1 for hand in labelled.annotations):
            break
    own = np.array(cv2.mean(cut(labelled.image, face.box.square(0.5), 4))[:3])
    gain = ((skin + 10) / (own + 10)) ** min(rng.uniform(0, 2), 1) * np.exp(rng.normal(0, 0.12))
    return cv2.transform(warp(labelled.image, affine, size, cv2.BORDER_REPLICATE), np.diag(gain))


class Stage:
    """One hand on one background, to be filmed once or several times."""

    def __init__(self, corpus: Corpus, subject: Subject, size: int, rng: np.random.Generator) -> None:
        self._subject, self._size, self._look = subject, size, rng.integers(2**62)
        labelled, hand = subject
        self._linear, self.pose = orient(hand, rng)
        self.is_pasted = is_cut_out(labelled)
        if self.is_pasted and self.pose in _UPSIDE_DOWN and rng.random() < 0.3:
            self._linear, self.pose = np.diag([1, -1]) @ self._linear, _UPSIDE_DOWN[self.pose]
        self.has_outline = matte_of(subject) is not None or labelled.image.shape[2] == 4
        self._on_face = self.has_outline and corpus.has("face") and rng.random() < 0.4
        if self._on_face:
            self.background = _face_view(corpus, skin_of(labelled), size, rng)
        elif self.is_pasted:
            plain = handless_view(corpus, size, rng)
            self.background = camouflaged(plain, skin_of(labelled), rng) if rng.random() < 0.25 else plain
        if self.is_pasted and rng.random() < 0.08:  # a drawn thing alone is no clue
            self.background = props.with_loose_thing(self.background, rng)
        self._has_nails = hand.has_joints and rng.random() < 0.1
        self._holds = hand.has_joints and self.pose in _GRIPS and rng.random() < (0.03 if self.pose == "ok" else 0.3)
        if self._holds:
            self.pose = "idle"

    def film(
        self, centre_xy: np.ndarray, hand_px: float, degrees: float = 0, pan_xy: np.ndarray | None = None
    ) -> tuple[Image, Annotation]:
        """With `pan_xy`, the view has followed a pasted hand by so many pixels over its background."""
        affine, hand = self._placed(cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2], centre_xy, hand_px)
        look = np.random.default_rng(self._look)
        if self.is_pasted:
            background = self.background
            if pan_xy is not None:
                background = warp(background, np.column_stack([np.eye(2), -pan_xy]), self._size, cv2.BORDER_REFLECT)
            image = paste(background, self._subject, affine, look, self._on_face)
        else:
            image = warp(self._subject[0].image, affine, self._size)
        if self._has_nails:
            image = props.with_long_nails(image, hand.points, look)
        return props.with_held_thing(image, hand.points, look) if self._holds else image, hand

    def with_other_hand(self, image: Image, hand: Annotation, touching: bool, rng: np.random.Generator) -> Image | None:
        """The hand's mirror image added: fingertip to fingertip, or clearly apart. None if the two would merge."""
        turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 15) + 180 * (touching and rng.random() < 0.2), 1)[:, :2]
        affine, other = self._placed(turn @ np.diag([-1, 1]), np.array(hand.box.centre), hand.box.side)
        if touching:
            tip, other_tip = (
                rng.choice([4, 8, 8, 12, 12, 20], 2) if rng.random() < 0.4 else [rng.choice([4, 8, 12])] * 2
            )
            shift = hand.points[tip] - other.points[other_tip] + rng.normal(0, 0.02, 2) * hand.box.side
            if np.abs(shift / (hand.box.width, hand.box.height)).max() < 0.45:
                return None
        else:
            gap = hand.box.width + rng.uniform(0.08, 0.5) * hand.box.side
            shift = np.array([gap * (1 if rng.random() < 0.5 else -1), rng.normal(0, 0.15) * hand.box.side])
        affine[:, 2] += shift
        return paste(image, self._subject, affine, np.random.default_rng(self._look), matted=True)

    def _placed(self, linear: np.ndarray, centre_xy: np.ndarray, hand_px: float) -> tuple[np.ndarray, Annotation]:
        affine = placement(self._subject[1], linear @ self._linear, centre_xy, hand_px)
        return affine, replace(self._subject[1].moved(affine), pose=self.pose)
