"""The verifier's samples: a hand and what lies around it, which says whether a pose is shown or only happens."""

from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import GREY, VERIFIER_CONTEXT, Box, Image, cut
from handcue.inference.gestures import NO_HAND
from handcue.training.data.poses import PICTURE, TOUCHING
from handcue.training.samplers import samples, scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import Sample
from handcue.training.synthesis.pasting import log_uniform
from handcue.training.synthesis.webcam_faults import relight

SIZE = 160
SHARES = {"crop": 0.5, "frame": 0.28, "candid": 0.05, "located": 0.02, "generated": 0.06, "drawn": 0.09}
# Shares of the samples: with a second hand, in a picture on the wall, cut by the frame's edge, with less around them.
PAIRED, HUNG, CUT_OFF, BARE = 0.14, 0.04, 0.25, 0.15


def _around(box: Box, low: float, high: float, rng: np.random.Generator) -> tuple[int, ...]:
    """The box with a margin of between `low` and `high` hand sizes on each side."""
    return tuple((box + rng.uniform(low, high, 4) * box.side * (-1, -1, 1, 1)).clip(1).astype(int).tolist())


def _framed(picture: Image, edges: tuple[int, ...], outside: Image) -> Image:
    x0, y0, x1, y1 = edges
    outside[y0:y1, x0:x1] = picture[y0:y1, x0:x1]
    return outside


def _on_the_wall(corpus: Corpus, image: Image, box: Box, rng: np.random.Generator) -> Image:
    """As a poster, photograph or screen: it ends on every side, and so does its arm."""
    edges, picture = _around(box, -0.02, 0.4, rng), relight(image, rng)
    if rng.random() < 0.25:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    wall = _framed(picture, edges, scenes.handless_view(corpus, len(image), rng))
    if rng.random() < 0.4:
        colour = rng.uniform(0, 215) + rng.uniform(0, 40, 3)
        cv2.rectangle(wall, edges[:2], edges[2:], colour.tolist(), max(round(rng.uniform(0, 0.1) * box.side), 1))
    return wall


def verifier_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    pool, size = corpus.pool(rng, SHARES), min(round(log_uniform(rng, 52, 220)), SIZE)
    subject = samples.choose_subject(corpus, rng, {pool: 1}, negative, handless=0.35) or samples.false_hand(corpus, rng)
    stage = scenes.Stage(corpus, subject, size, rng)
    if stage.has_outline and rng.random() < 2 * HUNG:  # a real hand before a picture: its arm crosses the frame
        behind = Box.around(*rng.normal(size / 2, size / 12, 2), *rng.uniform(0.3, 0.55, 2) * size)
        stage.background = _on_the_wall(corpus, stage.background, behind, rng)
    image, hand = samples.in_rough_box(stage, size, VERIFIER_CONTEXT, 0.45, rng)
    if stage.has_outline and hand.has_joints and rng.random() < PAIRED:
        touching = hand.pose != "thumb_up" and rng.random() < 0.6  # two thumbs up often touch, and are meant
        if (paired := stage.with_other_hand(image, hand, touching, rng)) is not None:
            image, hand = paired, replace(hand, pose=TOUCHING) if touching else hand
    elif hand.pose != NO_HAND and rng.random() < HUNG:
        image, hand = _on_the_wall(corpus, image, hand.box, rng), replace(hand, pose=PICTURE)
    image, kind, window = samples.filmed(image, rng), rng.random(), Box(0, 0, size, size)
    if kind < CUT_OFF:  # by the frame's edge, a black bar, or the next tile of a gallery
        other = rng.random()
        fill = GREY if other < 0.8 else 0 if other < 0.9 else scenes.handless_view(corpus, size, rng)
        samples.cut_off(image, hand, rng, fill)
    elif kind < CUT_OFF + BARE and hand.pose not in (PICTURE, TOUCHING):  # a hand that fills the frame
        image = _framed(image, _around(hand.box, -0.04, 0.4, rng), np.full_like(image, GREY))
    targets = samples.pose_targets(corpus, pool, hand.pose) | samples.point_targets(hand, window)
    return {"image": cut(image, window, SIZE), **targets}
