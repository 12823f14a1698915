"""The segmenter's samples: real frames, people put into other rooms, and hands raised from outside the picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from handcue.inference.geometry import Image
from handcue.training.data import skeleton
from handcue.training.data.items import LabelledImage
from handcue.training.samplers.corpus import draw_room
from handcue.training.samplers.samples import Sample
from handcue.training.segmenter.data import HAND_WEIGHT, WEIGHT_ONE, Corpus, Scene
from handcue.training.synthesis.pasting import blend, camouflaged, log_uniform, skin_of
from handcue.training.synthesis.webcam_faults import degrade, relight, smear

WIDTH, HEIGHT = 192, 160
PORTRAIT_SIDE = 345  # smaller pictures are mostly heads on plain walls: easy, and many, so they are drawn less
STRIDE = 2  # input pixels for each cell of the mask


def _pick(corpus: Corpus, rng: np.random.Generator, *choices: tuple[Sequence[int], float]) -> Scene:
    lists, shares = zip(*((numbers, share) for numbers, share in choices if numbers), strict=True)
    numbers = lists[rng.choice(len(lists), p=np.divide(shares, sum(shares)))]
    first, second = (corpus.scenes[numbers[place]] for place in rng.integers(len(numbers), size=2))
    return first if max(first.image.shape) >= PORTRAIT_SIDE else second


def _placing(
    source_xy: Sequence[float], goal_xy: Sequence[float], scale: float, rng: np.random.Generator
) -> np.ndarray:
    """An affine map from one point to another, a little turned and stretched, and mirrored half of the time."""
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 6), scale)[:, :2]
    linear = turn * (rng.choice((-1, 1)) * log_uniform(rng, 0.82, 1.12), 1)
    return np.column_stack([linear, goal_xy - linear @ source_xy])


def _warp(image: Image, affine: np.ndarray, border: int) -> Image:
    return cv2.warpAffine(image, affine, (WIDTH, HEIGHT), borderMode=border)


def _filmed(scene: Scene, rng: np.random.Generator) -> Scene:
    """A view from within the scene, mostly with a head near its top, as a webcam has it."""
    height, width = scene.image.shape[:2]
    x, y, wide, tall = cv2.boundingRect((scene.target[::4, ::4, 0] > 127).astype(np.uint8)) * np.array(4)
    seen = min(height, 1.25 * width) * (log_uniform(rng, 0.45, 1) if rng.random() < 0.6 else 1)
    top, across = rng.uniform(0, height - seen), rng.uniform(0, width)
    if tall and rng.random() < 0.85:
        top, across = y - seen * rng.uniform(-0.08, 0.4), x + wide / 2 + rng.normal(0, 0.2) * seen
    reach = min(seen * WIDTH / HEIGHT, width) / 2
    centre = np.clip(across, reach, width - reach), np.clip(top, 0, height - seen) + seen / 2
    affine = _placing(centre, (WIDTH / 2, HEIGHT / 2), HEIGHT / seen, rng)
    return Scene(_warp(scene.image, affine, cv2.BORDER_REFLECT), _warp(scene.target, affine, cv2.BORDER_REFLECT))


def _room(corpus: Corpus, rng: np.random.Generator) -> Scene:
    if corpus.rooms:
        return _filmed(_pick(corpus, rng, (corpus.rooms, 1)), rng)
    return Scene(draw_room(rng, (WIDTH, HEIGHT)), np.full((HEIGHT, WIDTH, 2), (0, WEIGHT_ONE), np.uint8))


def _laid_on(below: Scene, image: Image, alpha: Image, label: Image | tuple[int, int]) -> Scene:
    share = alpha / np.float32(255)
    target = cv2.blendLinear(np.full_like(below.target, label), below.target, share, 1 - share)
    return Scene(blend(below.image, image, share), target)


def _with_person(below: Scene, person: Scene, rng: np.random.Generator, size: float, filling: Image | None) -> Scene:
    """With a `filling`, only the person's outline is pasted, and is no person: a seam must be no clue."""
    x, y, wide, tall = cv2.boundingRect((person.target[::4, ::4, 0] > 127).astype(np.uint8)) * np.array(4)
    if not tall:
        return below
    top = HEIGHT * (1 - size)
    scale = min((HEIGHT - top) / tall * log_uniform(rng, 1.05, 1.9 if tall > 1.3 * wide else 1.2), 2)
    top = max(top, HEIGHT - 0.95 * tall * scale)  # the body leaves the picture at the bottom
    affine = _placing((x + wide / 2, y), (WIDTH * rng.uniform(0.15, 0.85), top), scale, rng)
    alpha, weight = cv2.split(_warp(person.target, affine, cv2.BORDER_CONSTANT))
    if filling is not None:
        return _laid_on(below, filling, alpha[::-1] if rng.random() < 0.5 else alpha, (0, WEIGHT_ONE))
    image = _warp(person.image, affine, cv2.BORDER_REPLICATE)
    label = cv2.merge([np.full_like(weight, 255), np.maximum(weight, WEIGHT_ONE)])
    return _laid_on(below, relight(image, rng) if rng.random() < 0.3 else image, alpha, label)


def _with_hand(below: Scene, hand: LabelledImage, rng: np.random.Generator) -> Scene:
    """A hand on a bare or sleeved forearm that leaves the picture."""
    assert hand.matte is not None
    annotation, side = hand.annotations[0], HEIGHT * log_uniform(rng, 0.16, 0.6)
    goal = WIDTH * rng.uniform(0.05, 0.95), HEIGHT * rng.uniform(0.3, 0.92)
    affine = _placing(annotation.box.centre, goal, side / annotation.box.side, rng)
    joints, shade = annotation.moved(affine).points, log_uniform(rng, 0.5, 1.2) if rng.random() < 0.4 else 1
    angle = math.atan2(*((0, 0.7) - skeleton.direction(joints))) + rng.normal(0, 0.25)
    along, unit = np.array([math.sin(angle), math.cos(angle)]), skeleton.unit(joints)
    colours, arm = below.image.copy(), np.zeros((HEIGHT, WIDTH), np.uint8)
    for start, colour, width in (
        (0.2, skin_of(hand) * shade, rng.uniform(0.55, 0.75)),
        (rng.uniform(0.7, 5), rng.uniform(0, 200) + rng.uniform(0, 55, 3), rng.uniform(0.8, 1.1)),
    ):
        ends = joints[0] + np.outer((start * unit, 2 * HEIGHT + start * unit), along)
        skeleton.line(arm, ends, (255,), width * unit)
        for share, light in ((1.2, 0.75), (0.8, 0.9), (0.45, 1)):
            skeleton.line(colours, ends, tuple((colour * light).tolist()), width * unit * share)
    below = _laid_on(below, cv2.blur(colours, (3, 3)), arm, (255, WEIGHT_ONE // 2))
    image, alpha = _warp(hand.image, affine, cv2.BORDER_REPLICATE), _warp(hand.matte, affine, cv2.BORDER_CONSTANT)
    if rng.random() < 0.15:
        motion = rng.normal(0, 0.08 * side), rng.normal(0, 0.03 * side)
        image, alpha = smear(image, *motion), smear(alpha, *motion)
    return _laid_on(below, cv2.convertScaleAbs(image, alpha=shade), alpha, (255, 2 * HAND_WEIGHT // 3))


def segmenter_sample(corpus: Corpus, rng: np.random.Generator, negative: bool = False) -> Sample:
    kind = rng.random()
    if kind < 0.62:
        scene = _filmed(_pick(corpus, rng, (corpus.given, 0.24), (corpus.taught, 0.76)), rng)
    else:
        scene = _room(corpus, rng)
        if rng.random() < 0.1:
            scene = Scene(camouflaged(scene.image, np.array([110, 135, 180]), rng), scene.target)
    cut_outs = (corpus.given, 0.45), (corpus.clean or corpus.taught, 0.55)
    if kind >= 0.62 and rng.random() < 0.15:
        scene = _with_person(scene, _pick(corpus, rng, *cut_outs), rng, rng.uniform(0.4, 0.9), _room(corpus, rng).image)
    if 0.57 < kind < 0.94:
        people = rng.choice((1, 2, 3), p=(0.8, 0.14, 0.06))
        for _ in range(people):
            size = rng.uniform(0.6, 1.03) if people == 1 else rng.uniform(0.4, 0.85)
            scene = _with_person(scene, _pick(corpus, rng, *cut_outs), rng, size, None)
    if corpus.hands and rng.random() < 0.3:
        scene = _with_hand(scene, corpus.hands[rng.integers(len(corpus.hands))], rng)
    target = cv2.resize(scene.target, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
    return {
        "image": degrade(relight(scene.image, rng), rng),
        "person": target[..., 0] / np.float32(255),
        "weight": target[..., 1] / np.float32(WEIGHT_ONE),
    }
