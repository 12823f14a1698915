"""The square that the generator paints on, and the maps that tell it where the hands are."""

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation

SIZE = 96
CONTEXT = 1.15  # the canvas's side, as a multiple of the box around the hands
POSE_CHANNELS = 6  # one for each finger, and the hand's outline
HOLE_WIDTH = 0.5  # of a hidden finger, in palm lengths


def centring(*hands: np.ndarray) -> np.ndarray:
    """The affine map that centres these joints on the canvas."""
    corners = np.reshape([Annotation("", joints).box for joints in hands], (-1, 2))
    return skeleton.alignment(skeleton.bounds(corners), Box.around(SIZE / 2, SIZE / 2, SIZE / CONTEXT, SIZE / CONTEXT))


def pose_map(joints: np.ndarray) -> Image:
    """Each finger has its own channel, so that crossed fingers hide nothing, and is brighter towards its tip."""
    fingers = np.zeros((len(skeleton.FINGERS), SIZE, SIZE), np.uint8)
    for channel, finger in zip(fingers, skeleton.FINGERS, strict=True):
        for bone, ends in enumerate(zip([0, *finger], finger, strict=False)):
            skeleton.line(channel, joints[list(ends)], (63 * (bone + 1),), 2 + (bone > 0))
    return cv2.merge([*fingers, skeleton.outline(joints, shape=(SIZE, SIZE))])


def inputs(image: Image, own: np.ndarray, goal: np.ndarray) -> dict[str, Image]:
    """What the generator takes. It repaints the hole, which covers both the picture's own hand and the goal."""
    hole = np.maximum(*(skeleton.outline(joints, HOLE_WIDTH, shape=(SIZE, SIZE)) for joints in (own, goal)))
    return {"image": image, "own_pose": pose_map(own), "goal_pose": pose_map(goal), "hole": hole[..., None]}


def pose_picture(pose: Image) -> Image:
    """A pose map in colour, for a report."""
    colours = [(1, 0.2, 0.2), (0, 1, 0), (0, 0, 1), (1, 1, 0), (0, 1, 1), (0.15, 0.15, 0.15)]
    return (pose @ np.array(colours)).clip(0, 255).astype(np.uint8)
