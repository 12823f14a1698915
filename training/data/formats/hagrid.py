"""HaGRID's own JSON, of both versions: for each picture's id, its relative boxes, labels and user."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import RELATIVE, StatedHand, Statement, sized_box
from handcue.training.data.items import JOINTS


def is_hagrid(content: dict[str, Any]) -> bool:
    first = next(iter(content.values()), None)
    return isinstance(first, dict) and {"bboxes", "labels"} <= first.keys()


def read(entry: Entry, content: dict[str, Any]) -> Iterator[Statement]:
    for name, stated in content.items():
        boxes = list(zip(stated["labels"], stated["bboxes"], strict=True))
        landmarks = (stated.get("hand_landmarks") or stated.get("landmarks") or [])[: len(boxes)]
        hands = tuple(
            StatedHand(label or "", sized_box(box), np.array(joints, float) if len(joints or ()) == JOINTS else None)
            for (label, box), joints in zip_longest(boxes, landmarks)
        )
        # People keep the whole set's annotations beside a sample of its pictures.
        person = str(stated.get("user_id") or "")
        yield Statement(entry, name, hands=hands, size=RELATIVE, person=person, may_be_absent=True)
