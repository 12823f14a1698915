"""The skeletons to generate: of a built-in pose, or of the user's examples."""

from functools import cache

import cv2
import numpy as np

from handcue.training.data import skeleton
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand

PAPER_POSES = ("peace", "ok", "four", "rock")
BUILT_IN = (*PAPER_POSES, "three", "last_three", "little_finger", "point")
MAX_COMPARED = 50  # examples that each is compared with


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


def agreeing(examples: list[np.ndarray]) -> list[np.ndarray]:
    """Without the skeletons that are like no other: MediaPipe misreads some pictures of an unusual pose."""
    some = examples[:: len(examples) // MAX_COMPARED + 1]

    def is_confirmed(joints: np.ndarray) -> bool:
        return any(skeleton.same_pose(aligned(other, joints, 180), joints) for other in some if other is not joints)

    confirmed = list(filter(is_confirmed, examples))
    return confirmed if 2 * len(confirmed) >= len(examples) else examples


def aligned(goal: np.ndarray, seed: np.ndarray, max_degrees: float) -> np.ndarray:
    """The goal skeleton on the seed's palm, turned towards the seed's direction by at most `max_degrees`."""
    goal = skeleton.fitted_to(goal, seed)
    apart = np.angle(complex(*skeleton.direction(goal)) * complex(*skeleton.direction(seed)).conjugate(), deg=True)
    turn = cv2.getRotationMatrix2D((0, 0), float(np.clip(apart, -max_degrees, max_degrees)), 1)
    return skeleton.fitted_to(skeleton.moved(goal, turn), seed)


def another_view(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The skeleton foreshortened and sheared, as if from a little to one side, with a tremor in each joint."""
    view = np.array([[rng.uniform(0.85, 1.1), rng.normal(0, 0.06)], [rng.normal(0, 0.06), 1]])
    return joints @ view.T + rng.normal(0, 0.005 * skeleton.bounds(joints).side, joints.shape)
