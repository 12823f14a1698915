"""What an annotation file says about a picture, in the same terms for every format."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from handcue.inference.geometry import Box
from handcue.training.data.files import Entry

RELATIVE = (1.0, 1.0)  # the size of a picture whose boxes are shares of its width and height
DAMAGE = (ValueError, KeyError, IndexError, TypeError, AttributeError, OverflowError)  # from a value of the wrong form


@dataclass(frozen=True)
class StatedHand:
    label: str  # as written; empty if it has none
    box: Box
    joints: np.ndarray | None = None  # 21 x 2


@dataclass(frozen=True)
class Statement:
    source: Entry  # the annotation file
    name: str  # of the picture, as written there
    label: str = ""  # of the whole picture
    hands: tuple[StatedHand, ...] | None = None  # empty if it is said to show none
    size: tuple[float, float] | None = None  # the width and height that the boxes assume
    person: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # of its row in a sheet
    fault: str = ""  # why the picture cannot be used
    may_be_absent: bool = False

    @property
    def has_label(self) -> bool:
        return bool(self.label or self.fault) or self.hands is not None


def numbers(values: Iterable[Any]) -> list[float]:
    """Raises one of DAMAGE unless all are finite. A spreadsheet may have written a decimal comma, or spaces."""
    parsed = [float("".join(one.split()).replace(",", ".") if isinstance(one, str) else one) for one in values]
    if not all(map(math.isfinite, parsed)):
        raise ValueError("not a finite number")
    return parsed


def corner_box(values: Iterable[Any]) -> Box:
    """From two opposite corners."""
    x0, y0, x1, y1 = numbers(values)
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def sized_box(values: Iterable[Any]) -> Box:
    """From the left, top, width and height."""
    x, y, width, height = numbers(values)
    return corner_box((x, y, x + width, y + height))


def stated_size(width: Any, height: Any) -> tuple[float, float] | None:
    """Tools write 0, or nothing, for a size that they do not know."""
    x, y = numbers((width or 0, height or 0))
    return (x, y) if x > 0 and y > 0 else None
