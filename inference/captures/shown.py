"""Picks the hand that a person is showing, so that a capture's label does not go to a poster, a logo or a mouth."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from handcue.inference.captures.capture import Moment
from handcue.inference.geometry import Box, Image, cut
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.tracker import Tracker
from handcue.inference.models.verifier import Verifier
from handcue.inference.results import Hand, Ignored, Person

MIN_SIZE = 0.6  # of the nearest head's; `benchmarks/shown.py` prints how few real hands are smaller
MAX_DROP = 3  # head sizes under the face's centre; a hand that is lower hangs, or lies on the desk
UNMOVED = 0.995  # correlation of a box's pixels with what was there before; a hand that is held still drifts more
EARLIER_SECONDS = 1.5  # at least, between those two looks
SAME_PICTURE = 0.5  # mean difference, in levels of 255; a camera's noise is more


class Shown(NamedTuple):
    moment: Moment  # with the likeliest hand first, and without what is not this person's hand
    raised: int  # how many of its hands are held up


def thumbnail(frame_bgr: Image, box: Box, cells: int = 12) -> np.ndarray:
    """A coarse grey picture of a hand, scaled so that the dot product of two is their correlation."""
    grey = cv2.cvtColor(cut(frame_bgr, box.square(1.25), 96), cv2.COLOR_BGR2GRAY)
    values = cv2.resize(grey, (cells, cells), interpolation=cv2.INTER_AREA).ravel().astype(np.float32)
    values -= values.mean()
    return values / (np.linalg.norm(values) + 1e-6)


def _is_scenery(box: Box, frame_bgr: Image, earlier_bgr: Image) -> bool:
    """It has not moved at all, and the source is a camera, not one picture that is shown again and again."""
    is_unmoved = thumbnail(frame_bgr, box, 24) @ thumbnail(earlier_bgr, box, 24) >= UNMOVED
    return bool(is_unmoved and cv2.absdiff(frame_bgr[::8, ::8], earlier_bgr[::8, ::8]).mean() > SAME_PICTURE)


class EarlierFrames:
    """Keeps a frame from a few seconds ago."""

    def __init__(self) -> None:
        self._frames: list[Image] = []
        self._due = 0.0

    def update(self, frame_bgr: Image, seconds: float) -> list[Image]:
        """That frame, once there is one."""
        if self._frames and self._frames[0].shape != frame_bgr.shape:
            self._frames = []
        if not self._frames or seconds >= self._due:
            self._frames, self._due = [*self._frames[-1:], frame_bgr], seconds + EARLIER_SECONDS
        return self._frames[:-1]


class HandPicker:
    """It asks the networks about every hand, which recognition does not, so it is for capturing and teaching only."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths = model_paths(model)
        self._tracker, self._verifier = Tracker(paths["tracker"]), Verifier(paths["verifier"])

    def is_hand(self, frame_bgr: Image, box: Box) -> bool:
        """Neither network finds it likelier to be something else."""
        return all(read(frame_bgr, box).poses[NO_HAND] < 0.5 for read in (self._tracker.detect, self._verifier.read))

    def pick(self, moment: Moment, people: Sequence[Person], earlier: Sequence[Image] = ()) -> Shown:
        """`people` has the nearest first. `earlier` are frames of the same size from a few seconds ago."""
        frame, head = moment.frames[-1], people[0].head if people else None

        def counts(hand: Hand) -> bool:
            is_near = head is None or hand.box.side >= MIN_SIZE * head.side
            is_scenery = hand.ignored is Ignored.SCENERY or any(_is_scenery(hand.box, frame, one) for one in earlier)
            return is_near and not is_scenery and self.is_hand(frame, hand.box)

        def is_raised(hand: Hand) -> bool:
            return head is None or hand.box.centre[1] - head.centre[1] < MAX_DROP * head.side

        def prominence(hand: Hand) -> tuple[bool, float]:
            """The larger and the higher, the likelier."""
            return is_raised(hand), hand.box.side * (2 - hand.box.centre[1] / len(frame))

        own = sorted(filter(counts, moment.hands[-1]), key=prominence, reverse=True)
        others = tuple(hand for hand in moment.hands[-1] if hand not in own)
        before = (
            tuple(hand for hand in hands if own and all(hand.box.overlap(other.box) < 0.5 for other in others))
            for hands in moment.hands[:-1]
        )
        picked = replace(moment, hands=(*before, tuple(own)), passed_over=others)
        return Shown(picked.about(own[0].box) if own else picked, sum(map(is_raised, own)))
