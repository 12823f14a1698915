"""Look-alikes that the data lacks, each made from a real hand, and as often the gesture that it passes for."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from handcue.inference.geometry import VERIFIER_CONTEXT, Image
from handcue.inference.gestures import NONE
from handcue.training.data.items import Annotation, Subject
from handcue.training.data.poses import CURLED, TOUCHING
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import in_rough_box
from handcue.training.samplers.scenes import Stage
from handcue.training.synthesis import look_alikes
from handcue.training.synthesis.folding import sometimes_folded

# Each kind's share, and the poses that it is made from.
_KINDS = {
    "pen": (0.3, ("fist", "idle", NONE, CURLED)),
    "three": (0.18, ("ok",)),
    "frame": (0.12, ("l_shape",)),
    "gesture": (0.4, ("ok", "finger_raise", "thumb_up", "thumb_down")),
}
_TRIES = 200


def _cut_out(corpus: Corpus, poses: Collection[str], rng: np.random.Generator) -> Subject | None:
    drawn = (corpus.subject(rng, {"crop": 1}) for _ in range(_TRIES if corpus.has("crop") else 0))
    folded = (sometimes_folded(one, rng) if one[1].pose in ("three2", "thumb_up") else one for one in drawn)
    return next((one for one in folded if one[0].matte is not None and one[1].pose in poses), None)


def staged_scene(corpus: Corpus, size: int, rng: np.random.Generator) -> tuple[Image, Annotation] | None:
    """None if the data has no hand to make it from."""
    kind = list(_KINDS)[rng.choice(len(_KINDS), p=[share for share, _ in _KINDS.values()])]
    if (subject := _cut_out(corpus, _KINDS[kind][1], rng)) is None:
        return None
    stage = Stage(corpus, look_alikes.with_closed_ring(subject, rng) if kind == "three" else subject, size, rng)
    if kind == "frame":  # an L on its side, as when two hands frame a picture; its box may miss the finger
        hand_px = size / VERIFIER_CONTEXT * rng.uniform(1, 1.5)
        image, hand = stage.film(
            rng.normal(size / 2, 0.06 * size, 2), hand_px, rng.choice([-1, 1]) * rng.uniform(80, 130)
        )
        paired = stage.with_other_hand(image, hand, True, rng) if rng.random() < 0.7 else None
        return (image, replace(hand, pose="point")) if paired is None else (paired, replace(hand, pose=TOUCHING))
    image, hand = in_rough_box(stage, size, VERIFIER_CONTEXT, 0.45, rng)
    if kind == "pen":
        if rng.random() < 0.5:  # the tracker takes the pen for a finger, and boxes it too
            image, hand = stage.film(np.array([0.5, 0.58]) * size, size / VERIFIER_CONTEXT * rng.uniform(0.6, 0.85))
        look_alikes.draw_pen(image, hand, rng)
        return image, replace(hand, pose=NONE)
    return image, hand
