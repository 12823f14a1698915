"""Makes one pose from another by cutting fingers off a real hand's matte.

Without such pairs, every fist that the data shows from the side is a thumb up.
"""

from dataclasses import replace

import cv2
import numpy as np

from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Subject
from handcue.training.data.poses import CURLED
from handcue.training.synthesis.pasting import blend

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
SHARE, RING_SHARE = 0.22, 0.45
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


def _with_ring_closed(subject: Subject, rng: np.random.Generator) -> Subject:
    """Three fingers, from an OK: its ring is filled with skin, and drawn in to the palm."""
    labelled, joints = subject[0], subject[1].points
    image, unit, shape = labelled.image, skeleton.unit(joints), labelled.image.shape[:2]
    assert labelled.matte is not None
    ring = np.zeros(shape, np.uint8)
    cv2.fillConvexPoly(ring, hull := cv2.convexHull(joints[[2, 3, 4, 5, 6, 7, 8, 9]].astype(np.int32)), (255,))
    cv2.polylines(ring, [hull], True, (255,), max(round(0.12 * unit), 1))
    skin = np.array(cv2.mean(image, skeleton.outline(joints, 0.08, shape=shape) & ~ring)[:3])
    like_skin = np.clip(image, skin * 0.8, skin * 1.12) * rng.uniform(0.85, 1)  # creases and shade stay
    filled = blend(image, like_skin.clip(0, 255).astype(np.uint8), cv2.blur(ring, (3, 3)) / np.float32(255))
    # Whatever lies beyond the index finger's side of the palm is squeezed towards it.
    across = skeleton.direction(joints)[::-1] * (1, -1)
    across *= np.sign(across @ (joints[2:9].mean(0) - joints[9]))
    start, squeeze = max(joints[9:13] @ across) + 0.1 * unit, rng.uniform(0.3, 0.6)
    pixels = np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])))
    source = (pixels + (pixels @ across - start).clip(0)[..., None] * across * (1 / squeeze - 1)).astype(np.float32)
    image = cv2.remap(filled, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    matte = cv2.remap(np.maximum(labelled.matte, ring), source, None, cv2.INTER_LINEAR)
    joints = joints - (joints @ across - start).clip(0)[:, None] * across * (1 - squeeze)
    return replace(labelled, image=image, matte=matte, is_edited=True), Annotation("last_three", joints)


def sometimes_folded(subject: Subject, rng: np.random.Generator) -> Subject:
    labelled, annotation = subject
    if annotation.pose == "ok" and labelled.matte is not None and rng.random() < RING_SHARE:
        return _with_ring_closed(subject, rng)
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
