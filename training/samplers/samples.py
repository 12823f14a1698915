"""Samples of one hand, for the tracker and the reader. A sample is a function of its random generator alone."""

from dataclasses import replace

import numpy as np

from handcue.inference.geometry import GREY, TRACKER_CONTEXT, Box, Image, cut, letterbox
from handcue.inference.gestures import NO_HAND, NONE, OFF_BY_DEFAULT
from handcue.training.data.items import JOINTS, Annotation, LabelledImage, Subject
from handcue.training.data.poses import CURLED, UNKNOWN, possible
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import MISTAKES, Corpus
from handcue.training.samplers.scenes import Stage
from handcue.training.synthesis.folding import sometimes_folded
from handcue.training.synthesis.pasting import log_uniform
from handcue.training.synthesis.webcam_faults import degrade, relight, swung

Sample = dict[str, np.ndarray]

TRACKER_SIZE = 96
READER_SIZE = 80
HAND_PX = (26, 96)
SHARES = {"crop": 0.55, "frame": 0.22, "candid": 0.04, "located": 0.02, "generated": 0.09, "drawn": 0.08}
PAIRED = 0.08  # share of the tracker's samples that touch a second hand
# The most of a pose's height that the picture's top or bottom edge may hide, where that is more than usual.
_HIDDEN_ABOVE = {"hand_raise": 0.45, "stop_inverted": 0.45, "four": 0.45, "idle": 0.45, NO_HAND: 0.45}
_HIDDEN_BELOW = {"finger_raise": 0.45, "peace": 0.4, CURLED: 0.45, "thumb_down": 0.22, NO_HAND: 0.45}
_LOOK_ALIKE_TRIES = 8
_SILENT = np.any([possible(pose) for pose in (NONE, *OFF_BY_DEFAULT)], axis=0)


def filmed(image: Image, rng: np.random.Generator) -> Image:
    return degrade(relight(image, rng), rng)


def swung_share(pose: str) -> float:
    """Of the samples that a wave blurs. Any other pose would only be a blob, like many things."""
    return {"hand_raise": 0.35, "four": 0.2, NO_HAND: 0.08}.get(pose, 0.02)


def choose_subject(
    corpus: Corpus, rng: np.random.Generator, shares: dict[str, float], negative: bool, handless: float = 1
) -> Subject | None:
    """A hand to film, or None for a piece of background. A negative fires nothing at default settings.

    `handless` scales the share of samples that show no hand.
    """
    if corpus.has_mistakes and rng.random() < handless * (0.85 if negative else 0.15):
        return corpus.subject(rng, MISTAKES | {"face": 0.05})
    if rng.random() < handless * (0.7 if negative else 0.1):
        return scenes.decoy(corpus, rng) if rng.random() < 0.2 else None
    for _ in range(_LOOK_ALIKE_TRIES):
        subject = sometimes_folded(corpus.subject(rng, shares), rng)
        if not negative or (possible(subject[1].pose) <= _SILENT).all():
            return subject
    return None


def cut_off(image: Image, hand: Annotation, rng: np.random.Generator, fill: Image | int = GREY) -> Box:
    """Hides one side, as the edge of the frame does, and returns the hand's visible box.

    The label stays: where the hidden part decides the pose, a network learns to be unsure.
    """
    box, side = hand.box, rng.integers(8)
    hidden = 0.22 if side < 2 else _HIDDEN_ABOVE.get(hand.pose, 0.11) if side < 4 else _HIDDEN_BELOW.get(hand.pose, 0.3)
    gap = rng.uniform(-hidden, 0.25)
    left, top, right, bottom = 0, 0, image.shape[1], len(image)
    if side == 0:
        left = max(round(box.x0 - gap * box.width), 0)
    elif side == 1:
        right = max(round(box.x1 + gap * box.width), 1)
    elif side < 4:
        top = max(round(box.y0 - gap * box.height), 0)
    else:
        bottom = max(round(box.y1 + gap * box.height), 1)
    kept = image[top:bottom, left:right].copy()
    image[:] = fill
    image[top:bottom, left:right] = kept
    return box.intersection(Box(left, top, right, bottom))


def point_targets(hand: Annotation | None, window: Box) -> Sample:
    """The box's corners and the joints, from 0 to 1 across a window, and how far each is trusted."""
    points, weights = np.zeros((2 + JOINTS, 2), np.float32), np.zeros(2 + JOINTS, np.float32)
    if hand:
        points[:2], weights[:2] = np.reshape(hand.box, (2, 2)), hand.box_trust
        if hand.has_joints:
            points[2:], weights[2:] = hand.points, 1
    return {"points": (points - np.array(window[:2], np.float32)) / np.float32(window.side), "point_weight": weights}


def in_rough_box(
    stage: Stage, size: int, context: float, roughness: float, rng: np.random.Generator
) -> tuple[Image, Annotation]:
    """The hand as it lies in the window around a box that is not exact, or that missed the fingers."""
    side = size / context
    if rng.random() < 0.15:
        hand_px = side * rng.uniform(1.1, 1.9)
        lift = (rng.normal(0, 0.1) * side, (side - hand_px) / 2 * (-1 if stage.pose == "thumb_down" else 1))
        return stage.film(size / 2 + np.array(lift), hand_px)
    shift = rng.normal(0, 0.14 * roughness, 2).clip(-0.35, 0.35) * side
    return stage.film(size / 2 + shift, side * np.exp(rng.normal(0, 0.2 * roughness)))


def pose_targets(corpus: Corpus, pool: str, pose: str) -> Sample:
    """Most gestures come only as crops, so a real arm could come to mean "none".

    Against that, the loss is told how common each pose is in the sample's pool.
    """
    return {"possible": possible(pose), "bias": corpus.bias(pool) * np.float32(pose != NO_HAND)}


def tracker_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """The window around the finder's box, or the last frame's."""
    pool, size = corpus.pool(rng, SHARES), round(log_uniform(rng, 38, 120))
    subject = choose_subject(corpus, rng, {pool: 1}, negative) or false_hand(corpus, rng)
    roughness = 1 if rng.random() < 0.5 else 0.35
    stage = Stage(corpus, subject, size, rng)
    image, hand = in_rough_box(stage, size, TRACKER_CONTEXT, roughness, rng)
    if stage.has_outline and hand.has_joints and rng.random() < PAIRED:
        if (paired := stage.with_other_hand(image, hand, True, rng)) is not None:
            image, hand = paired, replace(hand, pose=UNKNOWN)
    elif rng.random() < swung_share(hand.pose):
        image = swung(image, hand.box, rng)
    image, window = filmed(image, rng), Box(0, 0, size, size)
    if rng.random() < 0.22:
        cut_off(image, hand, rng)
    return {
        "image": cut(image, window, TRACKER_SIZE),
        **pose_targets(corpus, pool, hand.pose),
        **point_targets(hand, window),
    }


def as_tracked(box: Box, rng: np.random.Generator, error: float = 0.04) -> Box:
    """The box with the small errors that the tracker makes."""
    slack = rng.normal(0.005, error, 4).clip(-0.08, 0.15) * (box.side + np.array([box.width, box.height] * 2)) / 2
    return Box(*(box + slack * (-1, -1, 1, 1)).tolist())


def false_hand(corpus: Corpus, rng: np.random.Generator) -> Subject:
    """A box of a hand's shape on a piece of background."""
    width, height = rng.uniform(0.45, 1) * 64, 64.0
    box = Box.around(70, 70, *((width, height) if rng.random() < 0.75 else (height, width)))
    return LabelledImage(scenes.strange_view(corpus, 140, rng), ()), Annotation.from_box(NO_HAND, box, box_trust=0)


def reader_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """One frame of what the 3D-CNN sees."""
    hand_px = log_uniform(rng, *HAND_PX)
    size = round(hand_px * 1.3)
    subject = choose_subject(corpus, rng, SHARES, negative, handless=0.6) or false_hand(corpus, rng)
    image, hand = Stage(corpus, subject, size, rng).film(np.full(2, size / 2), hand_px)
    image, box = filmed(image, rng), as_tracked(hand.box, rng)
    if rng.random() < 0.1:
        cut_off(image, hand, rng)
    return {
        "image": letterbox(image, box, READER_SIZE),
        "possible": possible(hand.pose),
        **point_targets(hand, box.square()),
    }
