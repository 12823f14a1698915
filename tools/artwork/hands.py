"""Hands in clay. Unturned, a hand has its wrist at 0, its fingers up, its thumb right and its palm to the camera."""

from dataclasses import dataclass

import cv2
import numpy as np
from clay import Material, Point, Solid, limb

KNUCKLES = np.array([(2.7, 9.0, 0), (0.6, 9.5, -0.2), (-1.4, 9.0, 0), (-3.2, 8.1, 0.3)])
BONES = np.array([(4.1, 2.4, 1.6), (4.5, 2.7, 1.7), (4.2, 2.5, 1.7), (3.3, 1.9, 1.5)])
RADII = np.outer((1, 1.02, 0.97, 0.88), (1.16, 1.09, 0.99, 0.88))

# Degrees of bend at a finger's three joints.
STRAIGHT, LOOSE, CUPPED, PINCHING = (2, 4, 3), (14, 18, 10), (35, 48, 28), (42, 56, 38)
FOLDED, CURLED = (68, 98, 42), (82, 98, 52)
# The thumb's two joints and its tip.
OPEN = (4.4, 4.7, 1.1), (6.3, 7.1, 1.2), (7.9, 8.8, 1.0)
OUT = (4.5, 5.3, 1.3), (7.3, 6.6, 1.5), (9.7, 6.6, 1.4)
ACROSS = (3.3, 4.8, 2.8), (1.6, 6.6, 4.9), (-0.7, 7.6, 5.5)
CLENCHED = (3.9, 4.9, 2.8), (3.0, 7.0, 5.2), (0.6, 7.5, 5.8)
TOUCHING = (3.7, 4.8, 2.8), (3.6, 6.9, 5.1), (3.0, 8.9, 6.2)


@dataclass(frozen=True)
class Pose:
    fingers: tuple[tuple[int, int, int], ...]  # from the index to the little finger
    thumb: tuple[tuple[float, float, float], ...]
    spread: tuple[int, int, int, int] = (0, 0, 0, 0)  # degrees towards the thumb
    yaw: float = 0  # degrees about the hand's own length; 180 shows its back
    roll: float = 0  # degrees anticlockwise
    pitch: float = 0  # degrees towards the camera


_FIST, _FLAT = (CURLED,) * 4, (STRAIGHT,) * 4
POSES = {
    "thumb_up": Pose(_FIST, OUT, yaw=12, roll=68),
    "thumb_down": Pose(_FIST, OUT, yaw=-12, roll=-84),
    "hand_raise": Pose(_FLAT, OPEN, (7, 1, -5, -13)),
    "wave": Pose(_FLAT, OPEN, (13, 2, -9, -22)),
    "finger_raise": Pose((STRAIGHT, FOLDED, CURLED, CURLED), ACROSS, yaw=-10),
    "peace": Pose((STRAIGHT, STRAIGHT, FOLDED, FOLDED), ACROSS, (15, -9, 4, 8)),
    "ok": Pose((PINCHING, LOOSE, STRAIGHT, STRAIGHT), TOUCHING, (4, 3, -10, -25), yaw=48),
    "rock": Pose((STRAIGHT, FOLDED, FOLDED, STRAIGHT), ACROSS, (8, 0, 0, -13)),
    "call": Pose((CURLED, CURLED, CURLED, STRAIGHT), OUT, (0, 0, 0, -35), roll=45),
    "fist": Pose(_FIST, CLENCHED, pitch=12),
    "l_shape": Pose((STRAIGHT, CURLED, CURLED, CURLED), OUT),
    "three": Pose((STRAIGHT, STRAIGHT, STRAIGHT, FOLDED), ACROSS, (14, 0, -13, 10)),
    "thinking": Pose((CUPPED, FOLDED, FOLDED, CURLED), TOUCHING, yaw=140, roll=-22),
    "talking": Pose((LOOSE, LOOSE, CUPPED, CUPPED), OPEN, (8, 0, -7, -16), yaw=-35, roll=58, pitch=-25),
}


def _turn(pose: Pose) -> np.ndarray:
    turns = (0, 0, pose.roll), (pose.pitch, 0, 0), (0, pose.yaw, 0)
    return np.linalg.multi_dot([cv2.Rodrigues(np.radians(degrees))[0] for degrees in turns])


def _finger(pose: Pose, number: int) -> np.ndarray:
    bends, spread = np.radians(pose.fingers[number]).cumsum(), np.radians(pose.spread[number])
    steps = np.column_stack([np.sin(spread) * np.cos(bends), np.cos(spread) * np.cos(bends), np.sin(bends)])
    return KNUCKLES[number] + np.vstack([np.zeros(3), steps * BONES[number, :, None]]).cumsum(0)


def hand(pose: Pose, skin: Material, arm_end: Point, facing: int = 1) -> list[Solid]:
    """With its wrist, which runs on to `arm_end`. A `facing` of -1 mirrors it."""
    turn = np.diag((facing, 1, 1)) @ _turn(pose)

    def part(start: np.ndarray, end: np.ndarray, radii: tuple[float, float], blend: float) -> Solid:
        return Solid(limb(turn @ start, turn @ end, *radii), skin, blend)

    thumb = np.array([(1.4, 2.2, 0.6), *pose.thumb])
    solids = [part(knuckle * (0.45, 0.15, 0), knuckle - (0, 0.2, 0), (1.45, 1.2), 1.1) for knuckle in KNUCKLES]
    solids += [
        Solid(limb(turn @ (0, 0.5, 0), arm_end, 2.35, 2.5), skin, 1),
        part(np.array((-1.7, 2.4, 0.7)), np.array((-2.9, 6.2, 0.7)), (1.6, 1.2), 0.9),  # the heel of the palm
        part(KNUCKLES[0] + (0, -0.3, 0.2), KNUCKLES[3] + (0.2, -0.2, 0.1), (1, 0.95), 1),
        part(thumb[1], KNUCKLES[0] - (0, 1.5, 0), (0.9, 0.8), 0.9),  # the web of the thumb
        part(thumb[0], thumb[1], (2.0, 1.45), 0.8),
        part(thumb[1], thumb[2], (1.35, 1.24), 0.3),
        part(thumb[2], thumb[3], (1.24, 1.06), 0.08),
    ]
    for number, radii in enumerate(RADII.tolist()):
        joints = _finger(pose, number)
        for bone, blend in enumerate((0.25, 0.04, 0.04)):
            solids.append(part(joints[bone], joints[bone + 1], (radii[bone], radii[bone + 1]), blend))
    return solids
