"""Edge Impulse's `info.labels` and `bounding_boxes.labels`: JSON, with a label or boxes in pixels for each file."""

from collections.abc import Iterator
from typing import Any

from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import StatedHand, Statement, sized_box


def is_edge_impulse(content: dict[str, Any]) -> bool:
    first = next(iter(content["files"]), None) if isinstance(content.get("files"), list) else None
    has_files = isinstance(first, dict) and "path" in first and bool(first.keys() & {"label", "boundingBoxes"})
    return has_files or isinstance(content.get("boundingBoxes"), dict)


def _hands(boxes: list[dict[str, Any]]) -> tuple[StatedHand, ...]:
    return tuple(
        StatedHand(box["label"], sized_box(box[key] for key in ("x", "y", "width", "height"))) for box in boxes
    )


def read(entry: Entry, content: dict[str, Any]) -> Iterator[Statement]:
    for name, boxes in content.get("boundingBoxes", {}).items():
        yield Statement(entry, name, hands=_hands(boxes))
    for file in content.get("files", ()):
        label, boxes = (file.get("label") or {}).get("label") or "", file.get("boundingBoxes")
        if boxes or (boxes is not None and label in ("", "-")):  # a dash is its label for no boxes
            yield Statement(entry, file["path"], hands=_hands(boxes))
        else:
            yield Statement(entry, file["path"], label)
