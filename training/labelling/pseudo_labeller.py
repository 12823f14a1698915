"""What the shipped finder and tracker add to the data: boxes for pictures that have none, and their own mistakes."""

import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box
from handcue.inference.gestures import NO_HAND
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.items import Annotation, LabelledImage

RANDOM_BOXES = 8  # for each picture, from which the tracker starts


class PseudoLabeller(Locator):
    def false_hands(self, labelled: LabelledImage) -> list[Annotation]:
        """The finder's weak peaks, and where the tracker settles when it starts on no hand."""
        image = labelled.image
        height, width = image.shape[:2]
        face = Box(width // 4, 0, width - width // 4, height // 2 + 1)  # looked at again, from closer
        peaks = self.finder.find(image).hands + self.finder.find(image, face, zoom=2).hands
        rng = np.random.default_rng(image[::32, ::32].ravel())
        spots = rng.uniform(0.1, (0.9, 0.9, 0.6), (RANDOM_BOXES, 3)) * (width, height, min(width, height))
        starts = (Box.around(x, y, side, side) for x, y, side in spots)
        settled = [seen.box for box in starts if (seen := self.tracker.follow(image, box, min_passes=3))]
        hands = [annotation.box for annotation in labelled.annotations]
        # A sure peak may be a hand that the labels miss.
        hands += [box for box, confidence in peaks if confidence >= CONFIG.finding.sure_confidence]
        return [
            Annotation.from_box(NO_HAND, box, box_trust=0)
            for box in [box for box, _ in peaks] + settled
            if all(box.square(1.2).overlap(hand) < 0.1 for hand in hands)
        ]
