"""Captures for other tools: a zip of each one's last frame, and COCO annotations."""

import json
import zipfile
from typing import Any

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI
from handcue.inference.io.pictures import decode_picture

ANNOTATIONS = "annotations.json"
ANY_HAND = "hand"  # the category of a hand that does not have the label


class CocoWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []
        self._categories: dict[str, int] = {}

    def add(self, entry: Entry, files: Files) -> None:
        """COCO cannot say that something is in doubt, so such a capture is refused."""
        record, picture = Record.decode(files[captures.RECORD], entry.path), files[captures.FRAME_FILES[-1]]
        if record.looks_like:
            raise HandcueError(f"{entry.path}: left out, as its label waits to be checked in the gallery")
        if record.box is None and (record.passed_over or record.emoji or entry.label in EMOJI):
            raise HandcueError(f"{entry.path}: left out, as its hand has no box. Draw one in the gallery")
        height, width = decode_picture(picture, entry.path).shape[:2]
        number, name = len(self._images) + 1, f"images/{entry.id}.jpg"
        self._archive.writestr(name, picture)
        details = {"person": record.person, "sitting": record.sitting, "prompt": record.prompt}
        self._images.append({"id": number, "file_name": name, "width": width, "height": height, **details})
        for place, whole in enumerate(record.boxes[-1]):
            box = whole.intersection(Box(0, 0, width, height))
            category = self._categories.setdefault(ANY_HAND if place else entry.label, len(self._categories) + 1)
            self._annotations.append(
                {"id": len(self._annotations) + 1, "image_id": number, "category_id": category, "iscrowd": 0}
                | {"bbox": [round(one, 1) for one in (box.x0, box.y0, box.width, box.height)], "area": round(box.area)}
            )

    def finish(self) -> None:
        categories = [
            {"id": number, "name": name, "supercategory": "hand"} for name, number in self._categories.items()
        ]
        content = {"images": self._images, "annotations": self._annotations, "categories": categories}
        self._archive.writestr(ANNOTATIONS, json.dumps({"info": {}, "licenses": [], **content}))
