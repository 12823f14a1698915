"""What the finder and the tracker, once trained, add to the data: boxes for loose pictures, and their own mistakes."""

from pathlib import Path

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.tracks import Locator
from handcue.training.stills import Mark, Still

SURE_HEAT = 0.35  # a hotter peak may be a hand that the labels miss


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
