"""What the finder and the tracker, once trained, add to the data: boxes for loose pictures, and their mistakes."""

from pathlib import Path

import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.items import Annotation, LabelledImage

SURE_HEAT = 0.35  # a hotter peak may be a hand that the labels miss
STRAYS = 12


class PseudoLabeller:
    def __init__(self, folder: Path) -> None:
        self._locator = Locator(folder)

    def hands(self, image: Image) -> list[Box]:
        return [detection.box for detection in self._locator.detections(image)]

    def false_hands(self, labelled: LabelledImage) -> list[Annotation]:
        """The finder's faint peaks, and where the tracker settles once it has lost a hand."""
        image, finder = labelled.image, self._locator.finder
        height, width = image.shape[:2]
        face = image[: height // 2 + 1, width // 4 : width - width // 4]  # looked at again, from closer
        shift = np.array([width // 4, 0] * 2)
        peaks = finder.find(image) + [(Box(*(box + shift).tolist()), heat) for box, heat in finder.find(face)]
        rng = np.random.default_rng(image[::32, ::32].ravel())
        spots = rng.uniform(0.1, (0.9, 0.9, 0.6), (STRAYS, 3)) * (width, height, min(width, height))
        strays = (Box.around(x, y, side, side) for x, y, side in spots)
        settled = [seen.box for box in strays if (seen := self._locator.tracker.follow(image, box, min_passes=3))]
        hands = [annotation.box for annotation in labelled.annotations] + [
            box for box, heat in peaks if heat >= SURE_HEAT
        ]
        return [
            Annotation.from_box(NO_HAND, box, box_trust=0)
            for box in [box for box, _ in peaks] + settled
            if all(box.square(1.2).overlap(hand) < 0.1 for hand in hands)
        ]
