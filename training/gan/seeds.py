"""The hands that the generator starts from: the user's pictures, captures and clips, and drawn ones."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse, groupby, islice

import numpy as np

from handcue.inference.geometry import Box
from handcue.inference.ring import FRAMES
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus, is_validation
from handcue.training.synthesis import pasting
from handcue.training.synthesis.drawn_hand import draw_hand

Clip = tuple[Subject, ...]  # one hand with its joints, in four frames or in one picture

MIN_HAND_PX = 40
MAX_ANNOTATED = 2000
MAX_TO_FIND = 300  # pictures and clips that MediaPipe is asked about
SCENE, PALM_PX = 184, 34  # the side of a seed's frames, and the length of the palm in them


def pose_of(item: Item) -> str | None:
    """Its label, or else its first hand's."""
    return item.pose or next((hand.pose for hand in item.labelled.annotations), None)


def close_up(clip: Clip) -> Clip:
    """The part of each frame around the hand: all that is needed, in a fraction of the memory."""
    joints = clip[-1][1].points
    scale = PALM_PX / skeleton.unit(joints)
    affine = np.column_stack([np.eye(2) * scale, SCENE / 2 - scale * joints[skeleton.PALM].mean(0)])
    moved = ((pasting.warp(labelled.image, affine, SCENE), hand.moved(affine)) for labelled, hand in clip)
    return tuple((LabelledImage(image, (hand,)), hand) for image, hand in moved)


def annotated(items: Iterable[Item], poses: Collection[str]) -> list[Clip]:
    """The hands that came with joints, in whole pictures."""
    return [
        ((item.labelled, hand),)
        for item in items
        for hand in item.labelled.annotations
        if item.pose is None and hand.pose in poses and hand.has_joints and hand.box.side >= MIN_HAND_PX
    ]


def sampled(items: Sequence[Item], poses: Collection[str], count: int, rng: np.random.Generator) -> list[Clip]:
    """Close-ups of at most `count` hands that came with joints, and are not held back."""
    shuffled = filterfalse(is_validation, (items[number] for number in rng.permutation(len(items))))
    return list(map(close_up, islice((seed for item in shuffled for seed in annotated([item], poses)), count)))


def by_file(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Each picture alone, and the four central frames of each capture and clip."""
    files = (list(frames) for _, frames in groupby(items, lambda item: item.name))
    return (frames[max(len(frames) - FRAMES, 0) // 2 :][:FRAMES] for frames in files)


def _main_hand(item: Item, hands: np.ndarray) -> Subject | None:
    """The hand in the item's own box, or else the largest."""
    image, boxed = item.labelled.image, item.labelled.annotations
    box = boxed[0].box if boxed else Box(0, 0, *image.shape[1::-1])
    if not (inside := [joints for joints in hands if skeleton.bounds(joints).overlap(box) > 0.5]):
        return None
    hand = Annotation(str(pose_of(item)), max(inside, key=lambda joints: skeleton.bounds(joints).area))
    return LabelledImage(image, (hand,)), hand


def with_joints(files: list[list[Item]], find_joints: FindJoints) -> list[Clip]:
    """For each file: four frames if they show the same hand, else the last with a hand, or nothing if none has one."""
    found, clips = iter(find_joints([item.labelled.image for frames in files for item in frames])), []
    for frames in files:
        clip = tuple(subject for item in frames if (subject := _main_hand(item, next(found))))
        is_whole = len(clip) == FRAMES and all(hand.box.overlap(clip[-1][1].box) > 0.5 for _, hand in clip)
        clips.append(clip if is_whole else clip[-1:])
    return clips


def real(
    items: Sequence[Item], poses: Collection[str], find_joints: FindJoints, rng: np.random.Generator
) -> list[Clip]:
    """Hands in these poses that are not held back, with the joints that they came with or that MediaPipe finds."""

    def lacks_joints(item: Item) -> bool:
        is_whole = pose_of(item) in poses and max(item.labelled.image.shape) > CROP_MAX_SIDE and not is_validation(item)
        return is_whole and not any(hand.has_joints for hand in item.labelled.annotations)

    step = sum(1 for _ in by_file(filter(lacks_joints, items))) // MAX_TO_FIND + 1
    found = with_joints(list(islice(by_file(filter(lacks_joints, items)), 0, None, step)), find_joints)
    return sampled(items, poses, MAX_ANNOTATED, rng) + list(filter(None, found))


def in_scene(corpus: Corpus, subject: Subject, rng: np.random.Generator) -> Subject:
    """A hand at a usual size in a whole picture."""
    image, hand = scenes.Stage(corpus, subject, SCENE, rng).film(np.full(2, SCENE / 2), rng.uniform(55, 80))
    return LabelledImage(image, (hand,)), hand


def drawn(corpus: Corpus, poses: list[str], count: int, rng: np.random.Generator) -> list[Clip]:
    hands = (draw_hand(poses[number % len(poses)], rng, reach=1.4) for number in range(count))
    placed = (in_scene(corpus, (hand, hand.annotations[0]), rng) for hand in hands)
    return [(subject,) for subject in placed if subject[1].pose in poses]  # a scene may turn it into another pose
