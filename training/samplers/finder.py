"""The finder's samples: windows of scenes, with a heat map and boxes for hands and for heads."""

from dataclasses import replace

import numpy as np

from handcue.inference.geometry import Box
from handcue.training.data.items import LabelledImage
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import MISTAKES, Corpus
from handcue.training.samplers.samples import Sample, filmed, swung_share
from handcue.training.synthesis import pasting
from handcue.training.synthesis.pasting import log_uniform
from handcue.training.synthesis.webcam_faults import swung

WINDOW, STRIDE = 160, 16
MIN_HAND_PX, MIN_HEAD_PX = 11, 7  # a miss of a smaller one is not counted
PAIRED = 0.25  # share of the large pasted hands that touch a second one
_Y, _X = (np.mgrid[: WINDOW // STRIDE, : WINDOW // STRIDE].astype(np.float32) + 0.5) * STRIDE


def _backdrop(corpus: Corpus, rng: np.random.Generator, negative: bool) -> tuple[LabelledImage, int]:
    """A view of a real picture, and how many hands or decoys to paste on it."""
    subject = None if negative or rng.random() < 0.35 else corpus.subject(rng, {"frame": 1, "drawn": 1e-6})
    if corpus.has_mistakes and rng.random() < (0.85 if negative else 0.2):
        subject = corpus.subject(rng, MISTAKES)
    if subject and not scenes.is_cut_out(subject[0]):
        labelled, hand = subject
        hand_px = np.clip(hand.box.side * log_uniform(rng, 0.4, 1.7), 14, 200)
        affine = scenes.placement(hand, scenes.orient(hand, rng)[0], rng.uniform(0.15, 0.85, 2) * WINDOW, hand_px)
        return scenes.view(labelled, affine, WINDOW), 0 if negative else int(rng.integers(2))
    labelled = corpus.background(rng)
    affine = scenes.random_affine(labelled, WINDOW, min(labelled.image.shape[:2]) * log_uniform(rng, 0.3, 1.4), rng)
    return scenes.view(labelled, affine, WINDOW), int(rng.integers(2) if negative else rng.integers(1, 4))


def _mirrored(affine: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """Places the other hand, so that the two touch."""
    edge = box.centre[0] + rng.choice([-1, 1]) * box.width * rng.uniform(0.3, 0.5)
    return np.array([[-1, 0, 2 * edge], [0, 1, rng.normal(0, 0.05) * box.side]]) @ np.vstack([affine, (0, 0, 1)])


def _scene(corpus: Corpus, rng: np.random.Generator, negative: bool) -> LabelledImage:
    scene, pastes = _backdrop(corpus, rng, negative)
    image, hands = scene.image, list(scene.annotations)
    for _ in range(pastes):
        is_decoy = negative or rng.random() < 0.25
        subject = scenes.decoy(corpus, rng) if is_decoy else corpus.subject(rng, {"crop": 0.86, "drawn": 0.14})
        hand, centre, hand_px = subject[1], rng.uniform(0.1, 0.9, 2) * WINDOW, log_uniform(rng, 16, 170)
        if scene.faces and not is_decoy and rng.random() < 0.3:  # before a face
            face = scene.faces[0]
            centre, hand_px = (
                rng.normal(face.centre, 0.6 * face.side),
                np.clip(face.side * log_uniform(rng, 0.8, 2), 13, 150),
            )
        affines = [scenes.placement(hand, scenes.orient(hand, rng)[0], centre, hand_px)]
        box = hand.moved(affines[0]).box
        if any(box.square(1.3).overlap(other.box) >= 0.15 for other in hands):
            continue
        if subject[0].matte is not None and hand_px > 35 and not hands and rng.random() < PAIRED:
            affines.append(_mirrored(affines[0], box, rng))
        for affine, look in zip(affines, [rng.integers(2**62)] * len(affines), strict=True):
            image = pasting.paste(image, subject, affine, np.random.default_rng(look), matted=len(affines) > 1)
            placed = hand.moved(affine)
            hands += [] if is_decoy else [placed]
            if any(placed.box.intersection(face).area > 0.7 * face.area for face in scene.faces or ()):
                scene = replace(scene, faces=None)
        if rng.random() < swung_share(hand.pose):
            image = swung(image, box, rng)
    return replace(scene, image=image, annotations=tuple(hands))


def _targets(found: list[Box], min_px: int, are_all_known: bool) -> tuple[np.ndarray, ...]:
    """For each cell: the heat, whether a false peak there counts, the box, and the box's weight in the loss."""
    heat, box_weight = np.zeros((2, *_X.shape), np.float32)
    counted, boxes = np.full(_X.shape, are_all_known, np.float32), np.zeros((4, *_X.shape), np.float32)
    for box in found:
        dx, dy = box.centre[0] - _X, box.centre[1] - _Y
        if box.side < min_px or box.intersection(Box(0, 0, WINDOW, WINDOW)).area < 0.45 * box.area:
            counted[np.maximum(abs(dx), abs(dy)) < box.side / 2 + 8] = 0
            continue
        bump = np.exp(-(dx**2 + dy**2) / (2 * max(box.side / 6, 7) ** 2))
        bump /= bump.max()
        mine = bump > heat
        boxes[0, mine], boxes[1, mine] = dx[mine] / STRIDE, dy[mine] / STRIDE
        boxes[2:, mine] = np.log(np.maximum([[box.width], [box.height]], 1) / STRIDE)
        heat[mine], box_weight[mine] = bump[mine], (bump * (bump > 0.3) / bump[bump > 0.3].sum())[mine]
    return heat, counted, boxes, box_weight


def finder_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """Each target's first axis is hands, then heads."""
    scene = _scene(corpus, rng, negative)
    hands = _targets([hand.box for hand in scene.annotations], MIN_HAND_PX, not scene.may_hide_hands)
    heads = _targets(list(scene.faces or ()), MIN_HEAD_PX, scene.faces is not None)
    if scene.faces is None:  # a head may be anywhere, but a hand is none
        heads[1][hands[0] > 0.3] = 1
    targets = map(np.stack, zip(hands, heads, strict=True))
    return {
        "image": filmed(scene.image, rng),
        **dict(zip(("heat", "counted", "boxes", "box_weight"), targets, strict=True)),
    }
