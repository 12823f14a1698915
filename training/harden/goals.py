"""The skeletons to generate: of a built-in pose, or of the user's examples."""

from dataclasses import replace
from functools import cache

import numpy as np

from handcue.training.drawn_hand import SHAPES, draw_hand
from handcue.training.harden import skeleton

BUILT_IN = ("peace", "ok", "four", "rock")  # the paper's goal poses
VIEWS = 40


@cache
def drawn_skeletons(pose: str) -> list[np.ndarray]:
    rng, shapes = np.random.default_rng(0), SHAPES[pose]
    if pose == "ok":  # turned so that the ring stands clear of the palm
        shapes = tuple(replace(shape, yaw=(-55, -20)) for shape in shapes)
    return [draw_hand(pose, rng, 12, shapes[view % len(shapes)]).marks[0].points for view in range(VIEWS)]


def nearest_pose(joints: np.ndarray) -> str:
    """The drawn pose that a skeleton is most like."""

    def distance(drawn: np.ndarray) -> float:
        return float(np.linalg.norm(skeleton.fitted_to(drawn, joints) - joints, axis=1).mean())

    return min(SHAPES, key=lambda pose: min(map(distance, drawn_skeletons(pose))))
