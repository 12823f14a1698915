"""One labelled picture, as every part of training sees it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from handcue.inference.geometry import Box, Image

JOINTS = 21
BOX_MARGIN = 0.1  # a box is the joints' extent, plus a tenth of its longer side all round

# A box with its corners cut stands in for a hand's outline when a picture without joints is turned.
_OCTAGON = np.array([(0.3, 0), (0.7, 0), (1, 0.3), (1, 0.8), (0.75, 1), (0.25, 1), (0, 0.8), (0, 0.3)])


@dataclass(frozen=True)
class Annotation:
    """A hand in a picture."""

    pose: str
    points: np.ndarray  # its 21 joints, or else its outline
    box_trust: float = 1.0  # its weight in a box loss

    @classmethod
    def from_box(cls, pose: str, box: Box, box_trust: float) -> "Annotation":
        return cls(pose, _OCTAGON * (box.width, box.height) + (box.x0, box.y0), box_trust)

    @property
    def has_joints(self) -> bool:
        return len(self.points) == JOINTS

    @cached_property
    def box(self) -> Box:
        (x0, y0), (x1, y1) = self.points.min(0).tolist(), self.points.max(0).tolist()
        margin = BOX_MARGIN * max(x1 - x0, y1 - y0) if self.has_joints else 0
        return Box(x0 - margin, y0 - margin, x1 + margin, y1 + margin)

    def moved(self, affine: np.ndarray) -> "Annotation":
        return Annotation(self.pose, self.points @ affine[:, :2].T + affine[:, 2], self.box_trust)


@dataclass(frozen=True)
class LabelledImage:
    image: Image  # BGR; a drawn hand is BGRA
    annotations: tuple[Annotation, ...]
    matte: Image | None = None  # of a cut-out: what its hand covers, from 0 to 255
    is_edited: bool = False  # its matte shows another pose than its picture
    faces: tuple[Box, ...] | None = None  # None where it is not known whether there are any
    may_hide_hands: bool = False  # beside those that are marked


@dataclass(frozen=True)
class Item:
    """A picture from the user's data."""

    labelled: LabelledImage
    pose: str | None  # the folder's label; None when boxes came with the picture
    group: str  # near copies share a group, and a group is never split between training and validation
    name: str = ""  # of its file or capture


Subject = tuple[LabelledImage, Annotation]  # one hand, and the picture that it is in
