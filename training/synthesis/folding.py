"""Makes one pose from another by cutting fingers off a real hand's matte.

Without such pairs, every fist that the data shows from the side is a thumb up.
"""

from dataclasses import replace

import numpy as np

from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Subject
from handcue.training.data.poses import CURLED

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
SHARE = 0.22
# What each pose becomes without these fingers.
_FOLDS: dict[str, tuple[tuple[str, tuple[int, ...]], ...]] = {
    "thumb_up": ((CURLED, (THUMB,)),),
    "thumb_down": ((CURLED, (THUMB,)),),
    "finger_raise": ((CURLED, (INDEX,)),),
    "peace": (("finger_raise", (MIDDLE,)),),
    "three2": (("l_shape", (MIDDLE,)),),
    "rock": (("little_finger", (THUMB, INDEX)),),
    "call": (("little_finger", (THUMB,)),),
    "four": (("last_three", (INDEX,)), ("rock", (MIDDLE, RING))),
    "ok": (("last_three", (THUMB, INDEX)),),
    "hand_raise": (
        *[("rock", (MIDDLE, RING))] * 2, ("call", (INDEX, MIDDLE, RING)), ("l_shape", (MIDDLE, RING, LITTLE)),
        ("last_three", (THUMB, INDEX)),
    ),
}  # fmt: skip


def _is_spread(joints: np.ndarray) -> bool:
    """The index finger's tip is far from both the thumb's and the little finger's."""
    return bool(np.linalg.norm(joints[[4, 20]] - joints[8], axis=1).min() > 0.75 * skeleton.unit(joints))


def sometimes_folded(subject: Subject, rng: np.random.Generator) -> Subject:
    labelled, annotation = subject
    if (
        labelled.matte is None
        or annotation.pose not in _FOLDS
        or rng.random() > SHARE * (1 + (annotation.pose in ("three2", "hand_raise")))
    ):
        return subject
    if annotation.pose == "hand_raise" and not _is_spread(annotation.points):
        return subject
    pose, fingers = _FOLDS[annotation.pose][rng.integers(len(_FOLDS[annotation.pose]))]
    joints, gone, unit = annotation.points.copy(), np.zeros_like(labelled.matte), skeleton.unit(annotation.points)
    for finger in fingers:
        base, *rest = skeleton.FINGERS[finger][finger == THUMB :]
        stub = joints[base] + rng.uniform(0.05, 0.35) * (joints[rest[0]] - joints[base])
        skeleton.line(gone, np.array([*joints[rest], 2 * joints[rest[-1]] - joints[rest[-2]]]), (255,), 0.55 * unit)
        joints[rest] = stub
    matte = np.minimum(labelled.matte, np.maximum(~gone, skeleton.outline(joints, 0.24, shape=gone.shape)))
    return replace(labelled, matte=matte, is_edited=True), Annotation(pose, joints)
