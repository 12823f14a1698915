"""Training samples for each network. A sample is a function of its random generator alone."""

import numpy as np

from handcue.inference.geometry import GREY, TRACKER_CONTEXT, Box, Image, cut, letterbox
from handcue.inference.gestures import NO_HAND, NONE, OFF_BY_DEFAULT
from handcue.training.data.items import JOINTS, Annotation, LabelledImage, Subject
from handcue.training.data.poses import possible
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.scenes import Stage
from handcue.training.synthesis import pasting
from handcue.training.synthesis.folding import sometimes_folded
from handcue.training.synthesis.pasting import log_uniform
from handcue.training.synthesis.webcam_faults import degrade, relight

Sample = dict[str, np.ndarray]

FINDER_WINDOW, FINDER_STRIDE = 160, 16
TRACKER_SIZE = 96
READER_SIZE = 80
HAND_PX = (30, 96)
SHARES = {"crop": 0.6, "frame": 0.16, "located": 0.02, "generated": 0.17, "drawn": 0.05}
_LOOK_ALIKE_TRIES = 8
_SILENT = np.any([possible(pose) for pose in (NONE, *OFF_BY_DEFAULT)], axis=0)


def _film(image: Image, rng: np.random.Generator) -> Image:
    return degrade(relight(image, rng), rng)


def _finder_scene(corpus: Corpus, rng: np.random.Generator, negative: bool) -> LabelledImage:
    size = FINDER_WINDOW
    subject = None if negative or rng.random() < 0.35 else corpus.subject(rng, {"frame": 1, "drawn": 1e-6})
    if corpus.has("false") and rng.random() < (0.4 if negative else 0.1):
        subject = corpus.subject(rng, {"false": 1})
    if subject and not scenes.is_cut_out(subject[0]):
        labelled, annotation = subject
        hand_px = np.clip(annotation.box.side * log_uniform(rng, 0.3, 1.5), 14, 170)
        affine = scenes.placement(
            annotation, scenes.orient(annotation, rng)[0], rng.uniform(0.15, 0.85, 2) * size, hand_px
        )
        scene, pastes = scenes.view(labelled, affine, size), rng.integers(2)
    else:
        labelled = corpus.background(rng)
        scene = scenes.random_view(labelled, size, min(labelled.image.shape[:2]) * log_uniform(rng, 0.35, 1.4), rng)
        pastes = rng.integers(2) if negative else rng.integers(1, 4)
    image, annotations = scene.image, list(scene.annotations)
    for _ in range(pastes):
        is_decoy = negative or rng.random() < 0.25
        labelled, annotation = (
            scenes.decoy(corpus, rng) if is_decoy else corpus.subject(rng, {"crop": 0.88, "drawn": 0.12})
        )
        centre, hand_px = rng.uniform(0.1, 0.9, 2) * size, log_uniform(rng, 15, 130)
        affine = scenes.placement(annotation, scenes.orient(annotation, rng)[0], centre, hand_px)
        placed = annotation.moved(affine)
        if all(placed.box.square(1.3).overlap(other.box) < 0.15 for other in annotations):
            image = pasting.paste(image, (labelled, annotation), affine, rng)
            annotations += [] if is_decoy else [placed]
    return LabelledImage(image, tuple(annotations))


def finder_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """A window of a scene, with a bump of heat on each hand and the box that each cell near it should give."""
    scene = _finder_scene(corpus, rng, negative)
    cells = FINDER_WINDOW // FINDER_STRIDE
    y, x = (np.mgrid[:cells, :cells].astype(np.float32) + 0.5) * FINDER_STRIDE
    heat, box_weight = np.zeros((2, cells, cells), np.float32)
    counted, boxes = np.ones((cells, cells), np.float32), np.zeros((4, cells, cells), np.float32)
    for annotation in scene.annotations:
        box = annotation.box
        dx, dy = box.centre[0] - x, box.centre[1] - y
        bump = np.exp(-(dx**2 + dy**2) / (2 * max(box.side / 6, 7) ** 2))
        if box.side < 12 or box.intersection(Box(0, 0, FINDER_WINDOW, FINDER_WINDOW)).area < 0.6 * box.area:
            counted[np.maximum(abs(dx), abs(dy)) < box.side / 2 + 8] = 0  # too little of it to blame a miss
            continue
        bump /= bump.max()
        mine = bump > heat
        boxes[0, mine], boxes[1, mine] = dx[mine] / FINDER_STRIDE, dy[mine] / FINDER_STRIDE
        boxes[2:, mine] = np.log(np.maximum([[box.width], [box.height]], 1) / FINDER_STRIDE)
        heat[mine], box_weight[mine] = bump[mine], (bump * (bump > 0.3) / bump[bump > 0.3].sum())[mine]
    return {
        "image": _film(scene.image, rng),
        "heat": heat,
        "counted": counted,
        "boxes": boxes,
        "box_weight": box_weight,
    }


def choose_subject(
    corpus: Corpus, rng: np.random.Generator, shares: dict[str, float], negative: bool
) -> Subject | None:
    """A hand to film, or None for a piece of background. A negative fires nothing at default settings."""
    if corpus.has("false") and rng.random() < (0.45 if negative else 0.1):
        return corpus.subject(rng, {"false": 0.9, "face": 0.1})
    if rng.random() < (0.7 if negative else 0.12):
        return scenes.decoy(corpus, rng) if rng.random() < 0.2 else None
    for _ in range(_LOOK_ALIKE_TRIES):
        subject = sometimes_folded(corpus.subject(rng, shares), rng)
        if not negative or (possible(subject[1].pose) <= _SILENT).all():
            return subject
    return None


def _cut_off(image: Image, box: Box, rng: np.random.Generator) -> None:
    """Grey out one side, as the edge of the frame does."""
    gap, side = rng.uniform(-0.12, 0.2) * box.side, rng.integers(5)
    if side == 0:
        image[:, : max(round(box.x0 - gap / 2), 0)] = GREY
    elif side == 1:
        image[:, max(round(box.x1 + gap / 2), 0) :] = GREY
    else:
        image[max(round(box.y1 + gap), 0) :] = GREY


def _rough_box(stage: Stage, size: int, rng: np.random.Generator) -> tuple[Image, Annotation]:
    """The hand as it lies in the window around the finder's box, the last frame's, or one that missed the fingers."""
    side, kind = size / TRACKER_CONTEXT, rng.random()
    if kind < 0.1:
        hand_px = side * rng.uniform(1.1, 1.75)
        lift = (rng.normal(0, 0.1) * side, (side - hand_px) / 2)
        return stage.film(size / 2 + np.array(lift), hand_px)
    roughness = 1 if kind < 0.55 else 0.35
    shift = rng.normal(0, 0.14 * roughness, 2).clip(-0.35, 0.35) * side
    return stage.film(size / 2 + shift, side * np.exp(rng.normal(0, 0.2 * roughness)))


def tracker_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """The window around a rough box. Targets are the exact box's corners and the joints, from 0 to 1.

    Most gestures come only as crops, so a real arm could come to mean "none". Against that, the loss is told how
    common each pose is in the sample's pool.
    """
    pool, size = corpus.pool(rng, SHARES), round(log_uniform(rng, 44, 120))
    points, weights = np.zeros((2 + JOINTS, 2), np.float32), np.zeros(2 + JOINTS, np.float32)
    if (subject := choose_subject(corpus, rng, {pool: 1}, negative)) is None:
        image, pose = _film(scenes.strange_view(corpus, size, rng), rng), NO_HAND
    else:
        image, annotation = _rough_box(Stage(corpus, subject, size, rng), size, rng)
        image, pose = _film(image, rng), annotation.pose
        if rng.random() < 0.12:
            _cut_off(image, annotation.box, rng)
        points[:2], weights[:2] = np.reshape(annotation.box, (2, 2)) / size, annotation.box_trust
        if annotation.has_joints:
            points[2:], weights[2:] = annotation.points / size, 1
    return {
        "image": cut(image, Box(0, 0, size, size), TRACKER_SIZE),
        "possible": possible(pose),
        "points": points,
        "point_weight": weights,
        "bias": corpus.bias(pool) * np.float32(pose != NO_HAND),
    }


def as_tracked(box: Box, rng: np.random.Generator, error: float = 0.04) -> Box:
    """The box with the small errors that the tracker makes."""
    slack = rng.normal(0.005, error, 4).clip(-0.08, 0.15) * (box.side + np.array([box.width, box.height] * 2)) / 2
    return Box(*(box + slack * (-1, -1, 1, 1)).tolist())


def false_hand(corpus: Corpus, rng: np.random.Generator) -> Subject:
    """A box of a hand's shape on a piece of background."""
    width, height = rng.uniform(0.45, 1) * 90, 90.0
    box = Box.around(56, 56, *((width, height) if rng.random() < 0.75 else (height, width)))
    return LabelledImage(scenes.strange_view(corpus, 112, rng), ()), Annotation.from_box(NO_HAND, box, box_trust=0)


def reader_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """One frame of what the 3D-CNN sees."""
    hand_px = log_uniform(rng, *HAND_PX)
    size = round(hand_px * 1.3)
    subject = choose_subject(corpus, rng, SHARES, negative)
    image, annotation = Stage(corpus, subject or false_hand(corpus, rng), size, rng).film(np.full(2, size / 2), hand_px)
    crop = letterbox(_film(image, rng), as_tracked(annotation.box, rng), READER_SIZE)
    return {"image": crop, "possible": possible(annotation.pose)}
