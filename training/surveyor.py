"""What the finder and the tracker, once trained, add to the data: boxes for loose pictures, and their mistakes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND, NONE
from handcue.inference.tracks import Locator
from handcue.training.labels import UNKNOWN
from handcue.training.stills import Mark, Still

SURE_HEAT = 0.35  # a hotter peak may be a hand that the labels miss


def with_thumbs_up_named(still: Still) -> Still:
    """Sources that have no class for a thumb up call it "no gesture", and mining then drills that in."""

    def is_thumb_up(mark: Mark) -> bool:
        joints = mark.points / mark.box.side
        (across, down), tips, knuckles = joints[4] - joints[2], joints[8::4], joints[5::4]
        is_upright = abs(across) < -0.65 * down and joints[4, 1] < joints[5:, 1].min() - 0.12
        is_fist = np.linalg.norm(np.diff(tips, axis=0), axis=1).max() < 0.19
        return bool(is_upright and is_fist and np.linalg.norm(tips - knuckles, axis=1).max() < 0.4)

    doubtful = [mark.pose in (NONE, UNKNOWN) and mark.has_joints and is_thumb_up(mark) for mark in still.marks]
    marks = (
        replace(mark, pose="thumb_up") if doubt else mark for mark, doubt in zip(still.marks, doubtful, strict=True)
    )
    return Still(still.image, tuple(marks))


class Surveyor:
    def __init__(self, folder: Path) -> None:
        self._locator = Locator(folder)

    def hands(self, image: Image) -> list[Box]:
        peaks = [peak for peak in self._locator.finder.find(image) if peak.heat >= SURE_HEAT]
        sightings = (self._locator.tracker.follow(image, peak.box, min_passes=2) for peak in peaks)
        boxes = [sighting.box for sighting in sightings if sighting]
        return [box for number, box in enumerate(boxes) if all(box.overlap(other) < 0.5 for other in boxes[:number])]

    def false_hands(self, still: Still) -> list[Mark]:
        """In the whole picture, and in its upper middle, where the face is, from closer."""
        height, width = still.image.shape[:2]
        left = width // 4
        near = [
            peak._replace(box=Box(peak.box.x0 + left, peak.box.y0, peak.box.x1 + left, peak.box.y1))
            for peak in self._locator.finder.find(still.image[: height // 2 + 1, left : width - left])
        ]
        return [
            Mark.from_box(NO_HAND, box, box_trust=0)
            for box, heat in self._locator.finder.find(still.image) + near
            if heat < SURE_HEAT and all(box.square(1.2).overlap(mark.box) < 0.1 for mark in still.marks)
        ]
