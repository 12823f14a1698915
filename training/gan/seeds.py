"""The hands that the generator starts from: the user's own, and drawn ones."""

from collections.abc import Collection

import numpy as np

from handcue.inference.geometry import Box
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus
from handcue.training.synthesis.drawn_hand import draw_hand

MIN_HAND_PX = 40
MAX_TO_FIND = 500
SCENE = 192


def jointed(items: list[Item], poses: Collection[str]) -> list[Subject]:
    """Those that came with joints, in whole pictures."""
    marked = (
        (item.labelled, annotation) for item in items if item.pose is None for annotation in item.labelled.annotations
    )
    return [
        (labelled, annotation)
        for labelled, annotation in marked
        if annotation.pose in poses and annotation.has_joints and annotation.box.side >= MIN_HAND_PX
    ]


def main_hand(item: Item, hands: np.ndarray) -> np.ndarray | None:
    """The joints in the item's own box, or else the largest hand."""
    box = (
        item.labelled.annotations[0].box if item.labelled.annotations else Box(0, 0, *item.labelled.image.shape[1::-1])
    )
    inside = [joints for joints in hands if skeleton.bounds(joints).overlap(box) > 0.5]
    return max(inside, key=lambda joints: skeleton.bounds(joints).area, default=None)


def found(items: list[Item], poses: Collection[str], find_joints: FindJoints) -> list[Subject]:
    """Captures and labelled pictures, with the joints that MediaPipe finds."""
    labelled = [
        (item, item.pose or item.labelled.annotations[0].pose)
        for item in items
        if item.pose or item.labelled.annotations
    ]
    lacking = [
        (item, pose)
        for item, pose in labelled
        if pose in poses
        and max(item.labelled.image.shape) > CROP_MAX_SIDE
        and not any(m.has_joints for m in item.labelled.annotations)
    ]
    lacking = lacking[:: len(lacking) // MAX_TO_FIND + 1]
    hands = map(main_hand, (item for item, _ in lacking), find_joints([item.labelled.image for item, _ in lacking]))
    return [
        (item.labelled, Annotation(pose, joints))
        for (item, pose), joints in zip(lacking, hands, strict=True)
        if joints is not None
    ]


def scene(corpus: Corpus, subject: Subject, rng: np.random.Generator) -> Subject:
    """A hand at a usual size in a whole picture."""
    image, annotation = scenes.Stage(corpus, subject, SCENE, rng).film(np.full(2, SCENE / 2), rng.uniform(55, 80))
    return LabelledImage(image, (annotation,)), annotation


def drawn(corpus: Corpus, poses: list[str], count: int, rng: np.random.Generator) -> list[Subject]:
    hands = (draw_hand(poses[number % len(poses)], rng, reach=1.4) for number in range(count))
    placed = (scene(corpus, (hand, hand.annotations[0]), rng) for hand in hands)
    return [
        (labelled, annotation) for labelled, annotation in placed if annotation.pose in poses
    ]  # a far turn makes it another pose
