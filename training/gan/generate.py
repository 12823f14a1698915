"""Redraws the hand of each seed in a goal pose, and keeps what MediaPipe then reads as that pose."""

from dataclasses import dataclass

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference.geometry import Box, Image, cut
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.gan.gesture_gan import Generator, condition
from handcue.training.labelling.joints import FindJoints
from handcue.training.synthesis import pasting

BATCH = 32
TRIES = 8  # goal skeletons, of which the one whose palm points most like the seed's is used
CHECK_SIZE, CHECK_CONTEXT = 224, 2.6


@dataclass(frozen=True)
class Order:
    seed: Subject
    goal: Annotation  # in the seed's picture


@dataclass(frozen=True)
class Redrawn:
    item: Item
    strip: Image  # the seed, the skeleton and the result
    is_good: bool


def order(seed: Subject, goals: list[np.ndarray], pose: str, rng: np.random.Generator, aligned: bool = True) -> Order:
    """Unaligned, the skeleton stands in the middle of the picture, wherever the hand is."""
    labelled, hand = seed
    tried = [
        goals[number] + rng.normal(0, 0.006, (21, 2)) * skeleton.bounds(goals[number]).side
        for number in rng.integers(len(goals), size=TRIES)
    ]
    if aligned:
        fits = [skeleton.fitted_to(goal, hand.points) for goal in tried]
        return Order(
            seed, Annotation(pose, max(fits, key=lambda fit: skeleton.direction(fit) @ skeleton.direction(hand.points)))
        )
    height, width = labelled.image.shape[:2]
    middle = Box.around(width / 2, height / 2, height / 3, height / 3)
    return Order(
        seed, Annotation(pose, skeleton.moved(tried[0], skeleton.alignment(skeleton.bounds(tried[0]), middle)))
    )


def _laid_back(image: Image, crop: Image, hole: Image, to_canvas: np.ndarray) -> Image:
    size_wh, flags = image.shape[1::-1], cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    affine = pasting.from_pixel_centres(to_canvas)
    painted = cv2.warpAffine(crop, affine, size_wh, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    soft = cv2.blur(cv2.dilate(hole, np.ones((3, 3), np.uint8)), (3, 3))
    alpha = cv2.warpAffine(soft, affine, size_wh, flags=flags).astype(np.float32) / 255
    return pasting.blend(image, painted, alpha)


def _paint_batch(generator: Generator, orders: list[Order]) -> list[tuple[LabelledImage, Image]]:
    maps = [skeleton.on_canvas(one.seed[1].points, one.goal.points) for one in orders]
    crops = [pasting.warp(one.seed[0].image, affine, skeleton.SIZE) for one, affine in zip(orders, maps, strict=True)]
    conditions = [
        condition(crop, one.seed[1].moved(affine).points, one.goal.moved(affine).points)
        for one, affine, crop in zip(orders, maps, crops, strict=True)
    ]
    return [
        (
            LabelledImage(_laid_back(one.seed[0].image, result, given[..., 7].copy(), affine), (one.goal,)),
            np.hstack([crop, given[..., 3:6], result]),
        )
        for one, affine, crop, given, result in zip(
            orders, maps, crops, conditions, generator.redraw(conditions), strict=True
        )
    ]


def paint(generator: Generator, orders: list[Order]) -> list[tuple[LabelledImage, Image]]:
    """Each result, and a strip of its seed, skeleton and result."""
    starts = tqdm(range(0, len(orders), BATCH), "generating", leave=False, disable=None)
    return [pair for start in starts for pair in _paint_batch(generator, orders[start : start + BATCH])]


def redraw(generator: Generator, orders: list[Order], find_joints: FindJoints) -> list[Redrawn]:
    painted = paint(generator, orders)
    windows = [one.goal.box.square(CHECK_CONTEXT) for one in orders]
    found = find_joints(
        [cut(labelled.image, window, CHECK_SIZE) for (labelled, _), window in zip(painted, windows, strict=True)]
    )
    redrawn = []
    for number, ((labelled, strip), window, hands) in enumerate(zip(painted, windows, found, strict=True)):
        in_picture = hands * window.side / CHECK_SIZE + (window.x0, window.y0)
        is_good = any(skeleton.same_pose(hand, labelled.annotations[0].points) for hand in in_picture)
        redrawn.append(Redrawn(Item(labelled, None, f"generated/{number}"), strip, is_good))
    return redrawn


def upright(seeds: list[Subject], goals: list[np.ndarray]) -> list[Subject]:
    """The seeds whose palm points roughly as the goal's does, so that the new hand sits on the old wrist."""
    rise = np.mean([skeleton.direction(goal)[1] for goal in goals])
    return [seed for seed in seeds if abs(skeleton.direction(seed[1].points)[1] - rise) < 0.25] or seeds


def in_pose(
    seeds: list[Subject], goals: list[np.ndarray], pose: str, count: int, rng: np.random.Generator, aligned: bool = True
) -> list[Order]:
    fitting = upright(seeds, goals)
    return [order(fitting[number], goals, pose, rng, aligned) for number in rng.integers(len(fitting), size=count)]


def positives(seeds: list[Subject], count: int, rng: np.random.Generator) -> list[Order]:
    """Each gesture redrawn as itself, so that the generator's artefacts are no clue to the label."""
    poses = sorted({annotation.pose for _, annotation in seeds})
    by_pose = [[seed for seed in seeds if seed[1].pose == pose] for pose in poses]
    chosen = [(group := by_pose[number % len(poses)])[rng.integers(len(group))] for number in range(count)]
    return [Order(seed, seed[1]) for seed in chosen]
