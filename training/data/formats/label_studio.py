"""Label Studio's own exports, JSON and JSON-MIN: a list of tasks, with choices or boxes in percent."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from handcue.inference.geometry import Box
from handcue.training.data.files import Entry
from handcue.training.data.formats.pictures import Pictures, is_file_name
from handcue.training.data.formats.statement import DAMAGE, RELATIVE, StatedHand, Statement, sized_box

_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # which it puts before an uploaded file's name


def _file_name(task: dict[str, Any]) -> str:
    """From a path, a link to local storage (`?d=PATH`), or a signed link."""
    values = (task["data"] if isinstance(task.get("data"), dict) else task).values()
    paths = (unquote(value.rpartition("?d=")[2].partition("?")[0]) for value in values if isinstance(value, str))
    return next(filter(is_file_name, paths), "")


def is_label_studio(content: object) -> bool:
    first = content[0] if isinstance(content, list) and content else None
    return isinstance(first, dict) and bool(first.keys() & {"annotations", "annotation_id"} and _file_name(first))


def _answers(task: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """The values that each annotator gave. A model's predictions and skipped tasks do not count."""
    if "annotations" in task:
        done = (one for one in task["annotations"] if not one.get("was_cancelled"))
        return [[result["value"] for result in one["result"] if "value" in result] for one in done]
    chosen = task.get("choice")
    regions = [one for value in task.values() if isinstance(value, list) for one in value if isinstance(one, dict)]
    values = [*regions, *([chosen if isinstance(chosen, dict) else {"choices": [chosen]}] if chosen else [])]
    return [values] if values else []


def _hand(value: dict[str, Any]) -> StatedHand:
    if value.get("rotation"):
        raise ValueError("a rotated box")
    box = sized_box(value[key] for key in ("x", "y", "width", "height"))
    return StatedHand(next(iter(value.get("rectanglelabels") or ()), ""), Box(*(edge / 100 for edge in box)))


def read(entry: Entry, content: list[dict[str, Any]], pictures: Pictures) -> Iterator[Statement]:
    for task in content:
        name = _file_name(task)
        if not pictures.has_name(name):  # the user's own files, which were uploaded
            name = _UPLOAD_PREFIX.sub("", PurePosixPath(name).name)
        for values in _answers(task):
            try:
                hands = tuple(_hand(value) for value in values if "height" in value and "keypointlabels" not in value)
            except DAMAGE:
                yield Statement(entry, name, fault="has a box that is rotated, or is not four numbers")
                continue
            if hands:
                yield Statement(entry, name, hands=hands, size=RELATIVE)
            else:
                yield from (Statement(entry, name, label) for value in values for label in value.get("choices", ()))
