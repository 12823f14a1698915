"""Reads the user's examples of a misfiring pose, and makes sure that they are no gesture."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from handcue.inference import HandcueError, Recognizer
from handcue.inference.geometry import Image
from handcue.inference.gestures import NONE
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.datasets import read_items
from handcue.training.data.files import Warn
from handcue.training.data.items import JOINTS, Annotation, Item, LabelledImage
from handcue.training.data.labels import LabelRules
from handcue.training.gan import goals, seeds
from handcue.training.gan.seeds import Clip
from handcue.training.labelling.joints import FindJoints

MAX_EXAMPLES = 2000
MAX_COMPARED = 20  # examples whose pose is compared with the gestures


def refuse_gesture(pose: str | None, kept: Collection[str]) -> None:
    if pose in kept:
        raise HandcueError(
            f"this pose is the gesture {pose}, which the model is to keep. To give it up, add --drop {pose}"
        )


def _as_negative(clip: Clip) -> Clip:
    hands = [(labelled.image, replace(hand, pose=NONE)) for labelled, hand in clip]
    return tuple((LabelledImage(image, (hand,)), hand) for image, hand in hands)


def with_own_joints(find_joints: FindJoints, model: Path | None = None) -> FindJoints:
    """With the tracker's joints for the pictures in which MediaPipe finds no hand, such as one that holds a phone."""
    locator = Locator(model)

    def own(picture: Image) -> np.ndarray:
        return np.reshape([hand.joints for hand in locator.detections(picture)], (-1, JOINTS, 2))

    return lambda pictures: [
        found if len(found) else own(picture) for picture, found in zip(pictures, find_joints(pictures), strict=True)
    ]


def _tracked(frames: list[Item], locator: Locator) -> Clip:
    """The hand in the example's box, or else the one that is most like a gesture, with the tracker's joints."""
    image, boxed = frames[-1].labelled.image, frames[-1].labelled.annotations
    found = [locator.tracker.follow(image, boxed[0].box)] if boxed else locator.detections(image)
    if (best := max(filter(None, found), key=lambda detection: detection.likeliest, default=None)) is None:
        return ()
    return ((LabelledImage(image, (hand := Annotation(NONE, best.joints.astype(float)),)), hand),)


def read_examples(
    paths: list[Path],
    rules: LabelRules,
    kept: Collection[str],
    find_joints: FindJoints,
    warn: Warn,
    model: Path | None = None,
) -> list[Clip]:
    """One for each picture, capture or clip. Those that are labelled as a kept gesture are left out."""
    files = list(seeds.by_file(read_items(paths, warn, replace(rules, rest_is_none=True))))
    if len(files) > MAX_EXAMPLES:
        raise HandcueError(f"{len(files)} examples are past the limit of {MAX_EXAMPLES}; give other pictures to --data")
    labels = [seeds.pose_of(frames[-1]) for frames in files]
    if not (negatives := [frames for frames, label in zip(files, labels, strict=True) if label not in kept]):
        refuse_gesture(labels[0], kept)
    for label, count in Counter(label for label in labels if label in kept).items():
        warn(f"examples that are labelled as the gesture {label} are left out ({count})")
    locator, found = Locator(model), seeds.with_joints(negatives, find_joints)
    clips = [clip or _tracked(frames, locator) for frames, clip in zip(negatives, found, strict=True)]
    for frames, clip in zip(negatives, clips, strict=True):
        if not clip:
            warn(f"{frames[0].name}: no hand was found in this example")
    if not any(clips):
        raise HandcueError("no example shows a hand, so there is nothing to generate")
    return list(map(_as_negative, filter(None, clips)))


def gesture_shown(examples: list[Clip], recognizer: Recognizer) -> str | None:
    """The gesture that both the model and the joints see in most examples."""
    some = [clip[-1] for clip in examples[:: len(examples) // MAX_COMPARED + 1]]
    agreed = Counter(
        pose
        for labelled, hand in some
        if (pose := goals.nearest_pose(hand.points)) in {seen.gesture for seen in recognizer.look(labelled.image).hands}
    )
    return next((pose for pose, count in agreed.most_common(1) if count > len(some) / 2), None)
