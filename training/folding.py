"""Makes one pose from another by cutting fingers off a real hand's matte.

Without such pairs, every fist that the data shows from the side is a thumb up.
"""

from dataclasses import replace

import numpy as np

from handcue.training import skeleton
from handcue.training.corpus import Subject
from handcue.training.labels import CURLED
from handcue.training.stills import Mark

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
SHARE = 0.27
# What each pose becomes without these fingers.
_FOLDS: dict[str, tuple[tuple[str, tuple[int, ...]], ...]] = {
    "thumb_up": ((CURLED, (THUMB,)),),
    "thumb_down": ((CURLED, (THUMB,)),),
    "finger_raise": ((CURLED, (INDEX,)),),
    "peace": (("finger_raise", (MIDDLE,)),),
    "three2": (("l_shape", (MIDDLE,)),),
    "hand_raise": (("rock", (MIDDLE, RING)), ("call", (INDEX, MIDDLE, RING)), ("l_shape", (MIDDLE, RING, LITTLE))),
}


def _is_spread(joints: np.ndarray) -> bool:
    """The index finger's tip is far from both the thumb's and the little finger's."""
    return bool(np.linalg.norm(joints[[4, 20]] - joints[8], axis=1).min() > 0.75 * skeleton.unit(joints))


def sometimes_folded(subject: Subject, rng: np.random.Generator) -> Subject:
    still, mark = subject
    if still.matte is None or mark.pose not in _FOLDS or rng.random() > SHARE * (1 + (mark.pose == "three2")):
        return subject
    if mark.pose == "hand_raise" and not _is_spread(mark.points):
        return subject
    pose, fingers = _FOLDS[mark.pose][rng.integers(len(_FOLDS[mark.pose]))]
    joints, gone, unit = mark.points.copy(), np.zeros_like(still.matte), skeleton.unit(mark.points)
    for finger in fingers:
        base, *rest = skeleton.FINGERS[finger][finger == THUMB :]
        stub = joints[base] + rng.uniform(0.05, 0.35) * (joints[rest[0]] - joints[base])
        skeleton.line(gone, np.array([*joints[rest], 2 * joints[rest[-1]] - joints[rest[-2]]]), (255,), 0.55 * unit)
        joints[rest] = stub
    matte = np.minimum(still.matte, np.maximum(~gone, skeleton.outline(joints, 0.24, gone.shape)))
    return replace(still, matte=matte, is_edited=True), Mark(pose, joints)
