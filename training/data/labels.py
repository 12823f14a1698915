"""What each label in a data set stands for."""

import difflib
import re
from functools import cache

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import GESTURES
from handcue.training.data.poses import (
    CURLED,
    OUTPUTS,
    POSE_NAMES,
    POSES,
    UNKNOWN,
    gesture_of,
    poses_to_outputs,
    possible,
)

__all__ = ["CURLED", "OUTPUTS", "POSES", "UNKNOWN", "canonical", "gesture_of", "poses_to_outputs", "possible"]


@cache
def canonical(label: str) -> str | None:
    """The pose, `none` or `hand` that a label stands for. None for a pose of the user's own."""
    plain = re.sub(r"[\s_-]+", "_", label.strip().casefold())
    if plain in POSE_NAMES:
        return POSE_NAMES[plain]
    if near := difflib.get_close_matches(plain, GESTURES, n=1, cutoff=0.87):
        raise HandcueError(f"the label {label!r} is nearly {near[0]!r}: rename it to that, or to something unlike it")
    return None
