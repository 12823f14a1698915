"""Reads every annotation file of a data set, and gathers what they say by picture."""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from handcue.inference.errors import HandcueError
from handcue.training.data.files import Entry, Warn
from handcue.training.data.formats import coco, edge_impulse, hagrid, label_studio, sheet, voc, yolo
from handcue.training.data.formats.folders import is_generic
from handcue.training.data.formats.pictures import Pictures
from handcue.training.data.formats.statement import DAMAGE, Statement

MIN_STEM = 4  # characters, from which a name without its suffix is no chance word
_WORD = re.compile(r"[^\s\"',;|/\\<>=:\x00-\x1f]+")
_ANNOTATION_SUFFIXES = {".json", ".labels", ".xml", *sheet.SUFFIXES} - {".txt"}
_TELLING_KEYS = (("images", "file_name"), ("bboxes", "user_id"), ("path", "label"), ("annotations", "from_name"))


def _read_json(entry: Entry, pictures: Pictures, warn: Warn) -> Iterable[Statement]:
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
        if isinstance(content, dict) and edge_impulse.is_edge_impulse(content):
            return list(edge_impulse.read(entry, content))
        if label_studio.is_label_studio(content):
            return list(label_studio.read(entry, content, pictures))
    except (RecursionError, *DAMAGE) as error:
        if any(all(f'"{key}"' in text for key in keys) for keys in _TELLING_KEYS):
            raise HandcueError(f"{entry.path}: damaged annotations ({type(error).__name__}: {error})") from error
    return []


def _batches(
    others: list[Entry], pictures: Pictures, folders: Collection[str], warn: Warn
) -> Iterable[list[Statement]]:
    """Statements that were saved together: those of one file, or of one folder's files for each picture."""
    batches: dict[object, list[Statement]] = defaultdict(list)
    for statement in yolo.read(others, pictures, warn):
        batches["yolo", statement.source.path.parent].append(statement)
    taken = {statement.source for batch in batches.values() for statement in batch}
    for entry in others:
        if entry.suffix in (".json", ".labels"):
            batches[entry] += _read_json(entry, pictures, warn)
        try:
            if entry.suffix == ".xml":
                batches["voc", entry.path.parent] += voc.read(entry)
            elif entry.suffix in sheet.SUFFIXES and entry not in taken and not entry.path.name.startswith("~$"):
                batches[entry] += sheet.read(entry, folders)
        except HandcueError as error:
            warn(str(error))
    return batches.values()


def read_statements(media: list[Entry], others: list[Entry], warn: Warn) -> dict[Entry, list[Statement]]:
    pictures, by_picture, missing = Pictures(media), defaultdict(list), []
    folders = {entry.path.stem for entry in media if entry.is_folder}
    for batch in _batches(others, pictures, folders, warn):
        for statement, picture in zip(batch, pictures.locate(batch), strict=True):
            if picture:
                by_picture[picture].append(statement)
            elif statement.has_label and not statement.may_be_absent:
                missing.append(statement)
    if missing:
        count = len({statement.name for statement in missing})
        warn(f"{missing[0].source.path}: names {missing[0].name!r}, which is not there ({count} missing in all)")
    return dict(by_picture)


def not_understood(others: list[Entry], unlabelled: list[Entry]) -> Entry | None:
    """A file that names some of these pictures, or is named like one, and so is meant to label them.

    For folders such as `test` and `images`, which are no labels, any sheet, JSON or XML will do.
    """
    stems = {entry.path.stem.casefold() for entry in unlabelled}
    names = {entry.path.name.casefold().split()[-1] for entry in unlabelled}
    names |= {stem for stem in stems if len(stem) >= MIN_STEM}
    for entry in others:
        with contextlib.suppress(HandcueError):
            if entry.suffix in (".json", ".xml") and entry.path.stem.casefold() in stems:
                return entry
            text = entry.text() if entry.suffix in (".csv", ".tsv", ".txt") else entry.read().decode(errors="replace")
            if not names.isdisjoint(_WORD.findall(text.casefold())):
                return entry
    is_unsorted = all(is_generic(entry.path.parent.name) for entry in unlabelled)
    return next((entry for entry in others if is_unsorted and entry.suffix in _ANNOTATION_SUFFIXES), None)
