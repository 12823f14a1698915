"""Everyday hands that pass for gestures, and that the data lacks: one with a pen, and three fingers beside a pinch."""

from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import Image
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Subject
from handcue.training.synthesis.pasting import blend, skin_of

_RING = [2, 3, 4, 8, 7, 6, 5]  # the joints of the thumb and the index finger, around the ring of an OK
_GRIPS = ((4, 8), (4, 6), (3, 6), (6, 10))  # pairs of joints that a pen lies between


def with_closed_ring(ok: Subject, rng: np.random.Generator) -> Subject:
    """An OK whose ring is drawn in and closed, as when someone counts to three."""
    labelled, hand = ok
    assert labelled.matte is not None
    size_wh, unit, ring = labelled.matte.shape[::-1], skeleton.unit(hand.points), hand.points[_RING]
    hole = cv2.fillPoly(np.zeros_like(labelled.matte), [ring.astype(np.int32)], (255,))
    area = hole.copy()
    skeleton.line(area, ring, (255,), 0.45 * unit)
    filled = labelled.image.copy()
    filled[hole > labelled.matte] = skin_of(labelled) * rng.uniform(0.5, 0.9)
    scale, anchor = rng.uniform(0.45, 0.7), hand.points[[2, 5, 9]].mean(0)
    inwards = np.column_stack([np.eye(2) * scale, anchor * (1 - scale)])
    small = cv2.warpAffine(np.minimum(area, np.maximum(labelled.matte, hole)), inwards, size_wh)
    joints = hand.points.copy()
    joints[_RING[1:-1]] = skeleton.moved(joints[_RING[1:-1]], inwards)
    rest = np.minimum(labelled.matte, np.maximum(~area, skeleton.outline(joints, 0.2, area.shape)))
    image = blend(labelled.image, cv2.warpAffine(filled, inwards, size_wh), small / np.float32(255))
    return replace(labelled, image=image, matte=np.maximum(rest, small), is_edited=True), Annotation(
        "last_three", joints
    )


def draw_pen(image: Image, hand: Annotation, rng: np.random.Generator) -> None:
    """A pen, or a phone seen from its edge, that sticks up out of the hand."""
    side, angle = hand.box.side, rng.normal(0, 0.5)
    grip, along = (
        hand.points[list(_GRIPS[rng.integers(len(_GRIPS))])].mean(0),
        np.array([np.sin(angle), -np.cos(angle)]),
    )
    is_phone, shade = rng.random() < 0.25, rng.choice([30.0, 120, 235])
    width = side * (rng.uniform(0.12, 0.3) if is_phone else rng.uniform(0.04, 0.11))
    colour = rng.uniform(10, 70) + rng.uniform(0, 15, 3) if is_phone else rng.normal(shade, 35 * rng.random(), 3)
    ends = grip + np.outer([-rng.uniform(0, 0.4), rng.uniform(0.4, 0.95)], along) * side
    corners = np.concatenate([ends + width / 2 * along[::-1] * (1, -1), ends[::-1] - width / 2 * along[::-1] * (1, -1)])
    cv2.fillConvexPoly(image, (corners * 16).astype(np.int32), colour.clip(0, 255).tolist(), cv2.LINE_AA, 4)
    if rng.random() < 0.5:  # a cap, or a glint
        end = ends[1] - np.outer([0, rng.uniform(0.1, 0.4)], along) * side
        skeleton.line(image, end, tuple(rng.uniform(0, 255, 3).tolist()), min(width, 0.08 * side) * rng.uniform(0.3, 1))
