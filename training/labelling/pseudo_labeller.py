"""What a finder and a tracker add to the data: boxes for pictures that have none, and their own mistakes."""

import numpy as np

from handcue.inference.geometry import Box
from handcue.inference.gestures import NO_HAND
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.items import Annotation, LabelledImage

RANDOM_BOXES = 2  # for each picture, from which the tracker starts
ZOOMS = (0.5, 1, 1.5, 2.2)
WEAK = 0.22  # a lower peak is no mistake
SURE = 0.5  # beside marked hands, a peak this high may be one that the labels miss


class PseudoLabeller(Locator):
    def false_hands(self, labelled: LabelledImage) -> list[Annotation]:
        """The finder's peaks at every zoom, and where the tracker settles when it starts on no hand."""
        image, hands = labelled.image, [annotation.box for annotation in labelled.annotations]
        height, width = image.shape[:2]
        zooms = [1] if hands else [zoom for zoom in ZOOMS if zoom <= 1 or zoom * self.finder.scale(image) < 1.8]
        peaks = [peak for zoom in zooms for peak in self.finder.find(image, zoom=zoom).hands if peak.confidence > WEAK]
        hands += [box for box, confidence in peaks if hands and confidence >= SURE]

        def is_false(box: Box) -> bool:
            return all(box.square(1.2).overlap(hand) < 0.1 for hand in hands)

        rng = np.random.default_rng(image[::32, ::32].ravel())
        spots = rng.uniform(0.1, (0.9, 0.9, 0.6), (RANDOM_BOXES, 3)) * (width, height, min(width, height))
        found = [box for box, _ in peaks if is_false(box)]
        starts = found + [Box.around(x, y, side, side) for x, y, side in spots]
        settled = [seen.box for box in filter(is_false, starts) if (seen := self.tracker.follow(image, box))]
        return [Annotation.from_box(NO_HAND, box, box_trust=0) for box in found + list(filter(is_false, settled))]
