"""Real hands' paths over four frames, along which the 3D-CNN's samples are moved."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from handcue.inference.gestures import WAVE
from handcue.inference.ring import FRAMES, GAP_SECONDS
from handcue.training.motion.takes import (
    MIDDLE_KNUCKLE,
    MIDDLE_TIP,
    STROKE,
    WRIST,
    Take,
    at_times,
    hand_size,
    read_takes,
    stroke_starts,
)

TEMPOS = (0.6, 0.8, 1, 1.25)  # the recordings' rates are guesses, and slow waves are missing from them
MOVING, STILL = 0.15, 0.04  # hand sizes that the fingertip ranges over in four frames: at least, and at most
MOST = (1.5, 1.5, 0.3, 45)  # from a path's mean; beyond it, the joints are wrong


def _paths(take: Take, hand: np.ndarray, tempo: float) -> tuple[np.ndarray, np.ndarray]:
    """Every path, and how far the fingertip ranges in each. Of a wave, only those among its strokes."""
    joints = at_times(hand, take.fps, np.arange(0, take.seconds, GAP_SECONDS * tempo)) / hand_size(hand)
    if take.kind == WAVE:
        starts = stroke_starts(joints[:, MIDDLE_TIP, 0].tolist(), STROKE)
        joints = joints[starts[1] - 1 : starts[-1] + 1] if len(starts) > 2 else joints[:0]
    if len(joints) < FRAMES:
        return np.zeros((0, FRAMES, 4)), np.zeros(0)
    low, high, up = joints.min(1), joints.max(1), joints[:, MIDDLE_KNUCKLE] - joints[:, WRIST]
    size, tilt = np.log((high - low).max(1) + 1e-6), np.degrees(np.arctan2(-up[:, 0], -up[:, 1]))
    paths = sliding_window_view(np.column_stack([(low + high) / 2, size, tilt]), FRAMES, 0).swapaxes(1, 2)
    ranges = np.linalg.norm(np.ptp(sliding_window_view(joints[:, MIDDLE_TIP], FRAMES, 0), axis=2), axis=1)
    paths = paths - paths.mean(1, keepdims=True)
    is_sound = (np.abs(paths) < MOST).all((1, 2))
    return paths[is_sound], ranges[is_sound]


def real_paths(data: Iterable[Path]) -> dict[str, np.ndarray]:
    """By the 3D-CNN's movement: paths x 4 frames x (x and y in hand sizes, log size, anticlockwise tilt in degrees).

    "waving" comes from waves, "passing" from talk and signs, and "held" from held poses. Each path's mean is 0.
    """
    found: dict[str, list[np.ndarray]] = {"waving": [], "passing": [], "held": []}
    for take in read_takes(data):
        name = {WAVE: "waving", "held": "held"}.get(take.kind, "passing")
        for hand in take.hands[: 1 if take.kind == WAVE else 2]:
            for tempo in TEMPOS if take.kind == WAVE else (1,):
                paths, ranges = _paths(take, hand, tempo)
                travel = np.linalg.norm(np.ptp(paths[..., :2], axis=1), axis=1)
                wanted = {"waving": ranges > MOVING, "passing": travel > 1.5 * MOVING, "held": ranges < STILL}
                found[name].append(paths[wanted[name]])
    return {name: np.concatenate(paths) for name, paths in found.items() if sum(map(len, paths))}
