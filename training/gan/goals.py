"""The skeletons to generate: of a built-in pose, or of the user's examples."""

from functools import cache

import numpy as np

from handcue.training.data import skeleton
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand

BUILT_IN = ("peace", "ok", "four", "rock")  # the paper's goal poses


@cache
def drawn_skeletons(pose: str, views: int = 40) -> list[np.ndarray]:
    """Without half-curled idle hands: flat on a picture, they pass for a palm or a fist."""
    rng = np.random.default_rng(0)
    shapes = [shape for shape in SHAPES[pose] if pose != "idle" or set(shape.fingers) <= set("Io")]
    return [draw_hand(pose, rng, 12, shapes[view % len(shapes)]).annotations[0].points for view in range(views)]


def nearest_pose(joints: np.ndarray) -> str:
    """The drawn pose that a skeleton is most like."""

    def distance(drawn: np.ndarray) -> float:
        return float(np.linalg.norm(skeleton.fitted_to(drawn, joints) - joints, axis=1).mean())

    return min(SHAPES, key=lambda pose: min(map(distance, drawn_skeletons(pose))))
