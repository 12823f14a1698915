"""One file of a data set with its labels, before it is decoded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import WAVE
from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import RELATIVE
from handcue.training.data.items import Annotation
from handcue.training.data.poses import UNKNOWN

SHAPE_TOLERANCE = 0.05  # between a picture's aspect ratio and the one that its annotations state


@dataclass(frozen=True, slots=True)
class LabelledFile:
    """A picture, a clip, or one frame of a capture."""

    entry: Entry
    pose: str | None  # of the whole file; None if only its boxes have labels
    hands: tuple[Annotation, ...] | None = None  # None if no boxes came with it
    size: tuple[float, float] | None = None  # the width and height that `hands` assume, if stated
    person: str = ""
    group: str = ""  # its person, or else its near copies
    columns: Mapping[str, str] = field(default_factory=dict)  # of its row in a sheet, or a capture's sitting
    taught: str = ""  # the name of the user's own gesture that it shows; its pose is then `none`
    emoji: str = ""  # of that gesture
    has_checked_boxes: bool = False  # a user has drawn, moved or rejected a box of this capture
    is_person_a_guess: bool = False  # `person` is a folder's name, which may as well name a kind of picture

    @property
    def path(self) -> PurePosixPath:
        """Of the file, of its capture, or of its folder of frames."""
        if self.entry.is_folder:
            return self.entry.path.with_suffix("")
        return self.entry.path.parent if self.entry.capture else self.entry.path

    @property
    def stands_alone(self) -> bool:
        """False for the frames that lead up to a capture's last."""
        return not self.entry.capture or self.entry.path.name == captures.FRAME_FILES[-1]

    def hands_in(self, width: int, height: int) -> tuple[Annotation, ...]:
        """In the pixels of the decoded picture, which may have been resized since it was annotated."""
        if self.size is None or self.size == (width, height):
            return self.hands or ()
        x, y = width / self.size[0], height / self.size[1]
        if self.hands and self.size != RELATIVE and abs(x / y - 1) > SHAPE_TOLERANCE:
            stated = f"{self.size[0]:.0f} x {self.size[1]:.0f}"
            raise HandcueError(f"{self.path}: is {width} x {height} when upright, but its boxes are for {stated}")
        return tuple(hand.moved(np.array([[x, 0, 0], [0, y, 0]])) for hand in self.hands or ())


def still_pose(pose: str) -> str:
    """One frame of a wave shows a hand in no certain pose."""
    return UNKNOWN if pose == WAVE else pose
