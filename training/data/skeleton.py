"""Skeletons: outlining one, aligning a picture to one (Algorithm 1 of Cheng et al.), and comparing two."""

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.training.data.items import Annotation

PALM = [0, 5, 9, 13, 17]
FINGERS = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20]]
SAME_POSE = 0.11  # mean distance of the joints, in hand sizes
_SUBPIXEL = 4


def bounds(points: np.ndarray) -> Box:
    return Box(*points.min(0).tolist(), *points.max(0).tolist())


def moved(joints: np.ndarray, affine: np.ndarray) -> np.ndarray:
    return Annotation("", joints).moved(affine).points


def alignment(hand: Box, skeleton: Box) -> np.ndarray:
    """The affine map that gives the hand's box the centre and the size of the skeleton's.

    Algorithm 1 pads and crops by the offset of the centres. This also scales.
    """
    scale = skeleton.side / hand.side
    return np.column_stack([np.eye(2) * scale, np.array(skeleton.centre) - scale * np.array(hand.centre)])


def direction(joints: np.ndarray) -> np.ndarray:
    along = joints[9] - joints[0]
    return along / max(np.linalg.norm(along), 1e-6)


def _thumb_side(joints: np.ndarray) -> bool:
    (x, y), across = direction(joints), joints[5] - joints[17]
    return bool(x * across[1] - y * across[0] > 0)


def fitted_to(goal: np.ndarray, seed: np.ndarray) -> np.ndarray:
    """The goal skeleton on the seed's hand. The palms' boxes are aligned, as fingers change with the pose."""
    goal = goal if _thumb_side(goal) == _thumb_side(seed) else goal * (-1, 1)
    return moved(goal, cv2.invertAffineTransform(alignment(bounds(seed[PALM]), bounds(goal[PALM]))))


def line(canvas: Image, joints: np.ndarray, colour: tuple[int, ...], width: float) -> None:
    points = np.round((joints - 0.5) * 2**_SUBPIXEL).astype(np.int32)
    cv2.polylines(canvas, [points], False, colour, max(round(width), 1), cv2.LINE_AA, _SUBPIXEL)


def unit(joints: np.ndarray) -> float:
    """About the palm's length, however it is foreshortened."""
    return max(1.1 * bounds(joints[PALM]).side, 0.42 * bounds(joints).side)


def outline(joints: np.ndarray, finger_width: float = 0.2, *, shape: tuple[int, ...]) -> Image:
    """Roughly what the hand covers, from 0 to 255. Widths are in palm lengths."""
    canvas, width = np.zeros(shape, np.uint8), finger_width * unit(joints)
    palm = joints[[0, 1, 2, *PALM[1:], 0]]
    cv2.fillConvexPoly(canvas, cv2.convexHull(palm.astype(np.int32)), (255,))
    for chain in (palm, *(joints[finger] for finger in FINGERS)):
        line(canvas, chain, (255,), width)
    return canvas


def same_pose(found: np.ndarray, goal: np.ndarray) -> bool:
    """The joints lie near the goal's, and so does every finger's tip."""
    distances = np.linalg.norm(found - goal, axis=1) / bounds(goal).side
    return bool(distances.mean() < SAME_POSE and distances[4::4].max() < 2 * SAME_POSE)
