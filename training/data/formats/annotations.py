"""Reads every annotation file of a data set, and gathers what they say by picture."""

import json
from collections import defaultdict
from collections.abc import Iterable

from handcue.inference.errors import HandcueError
from handcue.training.data.files import Entry, Warn
from handcue.training.data.formats import coco, hagrid, sheet, voc, yolo
from handcue.training.data.formats.pictures import Pictures
from handcue.training.data.formats.statement import DAMAGE, Statement


def _read_json(entry: Entry, warn: Warn) -> Iterable[Statement]:
    """JSON of another kind is passed over. Damaged annotations stop the run, as their labels would be lost."""
    try:
        text = entry.text()
    except HandcueError as error:
        warn(str(error))
        return []
    try:
        content = json.loads(text)
        if isinstance(content, dict) and coco.is_coco(content):
            return list(coco.read(entry, content))
        if isinstance(content, dict) and hagrid.is_hagrid(content):
            return list(hagrid.read(entry, content))
    except (RecursionError, *DAMAGE) as error:
        if ('"images"' in text and '"file_name"' in text) or ('"bboxes"' in text and '"user_id"' in text):
            raise HandcueError(f"{entry.path}: damaged annotations ({type(error).__name__}: {error})") from error
    return []


def _batches(others: list[Entry], pictures: Pictures, warn: Warn) -> Iterable[list[Statement]]:
    """Statements that were saved together: those of one file, or of one folder's files for each picture."""
    batches: dict[object, list[Statement]] = defaultdict(list)
    for statement in yolo.read(others, pictures, warn):
        batches["yolo", statement.source.path.parent].append(statement)
    taken = {statement.source for batch in batches.values() for statement in batch}
    for entry in others:
        if entry.suffix == ".json":
            batches[entry] += _read_json(entry, warn)
        try:
            if entry.suffix == ".xml":
                batches["voc", entry.path.parent] += voc.read(entry)
            elif entry.suffix in sheet.SUFFIXES and entry not in taken and not entry.path.name.startswith("~$"):
                batches[entry] += sheet.read(entry)
        except HandcueError as error:
            warn(str(error))
    return batches.values()


def read_statements(media: list[Entry], others: list[Entry], warn: Warn) -> dict[Entry, list[Statement]]:
    pictures, by_picture, missing = Pictures(media), defaultdict(list), []
    for batch in _batches(others, pictures, warn):
        for statement, picture in zip(batch, pictures.locate(batch), strict=True):
            if picture:
                by_picture[picture].append(statement)
            elif statement.has_label and not statement.may_be_absent:
                missing.append(statement)
    if missing:
        count = len({statement.name for statement in missing})
        warn(f"{missing[0].source.path}: names {missing[0].name!r}, which is not there ({count} missing in all)")
    return dict(by_picture)
