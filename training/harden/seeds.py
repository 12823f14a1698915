"""The hands that the generator starts from: the user's own, and drawn ones."""

from collections.abc import Collection

import numpy as np

from handcue.inference.geometry import Box
from handcue.training import scenes, skeleton
from handcue.training.corpus import CROP_MAX_SIDE, Corpus, Subject
from handcue.training.drawn_hand import draw_hand
from handcue.training.joints import FindJoints
from handcue.training.stills import Item, Mark, Still

MIN_HAND_PX = 40
MAX_TO_FIND = 500
SCENE = 192


def jointed(items: list[Item], poses: Collection[str]) -> list[Subject]:
    """Those that came with joints, in whole pictures."""
    marked = ((item.still, mark) for item in items if item.pose is None for mark in item.still.marks)
    return [
        (still, mark)
        for still, mark in marked
        if mark.pose in poses and mark.has_joints and mark.box.side >= MIN_HAND_PX
    ]


def main_hand(item: Item, hands: np.ndarray) -> np.ndarray | None:
    """The joints in the item's own box, or else the largest hand."""
    box = item.still.marks[0].box if item.still.marks else Box(0, 0, *item.still.image.shape[1::-1])
    inside = [joints for joints in hands if skeleton.bounds(joints).overlap(box) > 0.5]
    return max(inside, key=lambda joints: skeleton.bounds(joints).area, default=None)


def found(items: list[Item], poses: Collection[str], find_joints: FindJoints) -> list[Subject]:
    """Captures and labelled pictures, with the joints that MediaPipe finds."""
    labelled = [(item, item.pose or item.still.marks[0].pose) for item in items if item.pose or item.still.marks]
    lacking = [
        (item, pose)
        for item, pose in labelled
        if pose in poses
        and max(item.still.image.shape) > CROP_MAX_SIDE
        and not any(m.has_joints for m in item.still.marks)
    ]
    lacking = lacking[:: len(lacking) // MAX_TO_FIND + 1]
    hands = map(main_hand, (item for item, _ in lacking), find_joints([item.still.image for item, _ in lacking]))
    return [
        (item.still, Mark(pose, joints))
        for (item, pose), joints in zip(lacking, hands, strict=True)
        if joints is not None
    ]


def scene(corpus: Corpus, subject: Subject, rng: np.random.Generator) -> Subject:
    """A hand at a usual size in a whole picture."""
    image, mark = scenes.Stage(corpus, subject, SCENE, rng).film(np.full(2, SCENE / 2), rng.uniform(55, 80))
    return Still(image, (mark,)), mark


def drawn(corpus: Corpus, poses: list[str], count: int, rng: np.random.Generator) -> list[Subject]:
    hands = (draw_hand(poses[number % len(poses)], rng, reach=1.4) for number in range(count))
    placed = (scene(corpus, (hand, hand.marks[0]), rng) for hand in hands)
    return [(still, mark) for still, mark in placed if mark.pose in poses]  # a far turn makes it another pose
