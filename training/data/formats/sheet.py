"""A sheet of file names and labels: a workbook, or CSV in any of the forms that spreadsheets save."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from handcue.inference.errors import HandcueError
from handcue.inference.io import media
from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import DAMAGE, StatedHand, Statement, corner_box, stated_size
from handcue.training.data.labels import canonical

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)

_FILE = ("file", "filename", "filepath", "path", "image", "imagename", "imagepath", "imageid", "picture", "id")
_LABEL = ("label", "gesture", "class", "category", "pose", "labels", "classname", "labelname", "choice")
_PERSON = ("person", "personid", "user", "userid", "subject", "subjectid", "participant")
_BOX = ("xmin", "ymin", "xmax", "ymax")

Rows = list[list[str]]


def column_key(name: str) -> str:
    """One key for `File name`, `file_name` and `FILENAME`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _workbook_rows(book: "CalamineWorkbook", name: str, has_merged_cells: bool) -> Rows:
    """A merged cell's value stands in each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merged_cells)
    rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merged_cells else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _tables(entry: Entry) -> list[Rows]:
    if entry.suffix in WORKBOOKS:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(entry.read()))
            return [_workbook_rows(book, name, entry.suffix != ".ods") for name in book.sheet_names]
        except CalamineError as error:
            raise HandcueError(f"{entry.path}: not a workbook that can be read ({error})") from error
    lines = entry.text().splitlines(keepends=True)
    try:
        splits = [list(csv.reader(lines, delimiter=mark, skipinitialspace=True)) for mark in "\t;,|"]
    except csv.Error as error:
        raise HandcueError(f"{entry.path}: not a sheet that can be read ({error})") from error
    return [[list(map(_cell, row)) for row in max(splits, key=lambda rows: sum(len(row) > 1 for row in rows))]]


def _is_file_name(cell: str) -> bool:
    return media.is_picture(PurePosixPath(cell)) or media.is_video(PurePosixPath(cell))


def _column(header: list[str], names: tuple[str, ...]) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def _layout(rows: Rows) -> tuple[list[str], Rows, int] | None:
    """The header, the rows below it and the column of files. Titles may stand above, and the header may be absent."""
    for number, row in enumerate(rows):
        header = list(map(column_key, row))
        if _column(header, _LABEL) is not None and (named := _column(header, _FILE)) is not None:
            below = next((row for row in rows[number + 1 :] if any(map(_is_file_name, row))), [])
            return header, rows[number + 1 :], next((n for n, cell in enumerate(below) if _is_file_name(cell)), named)
        if files := [column for column, cell in enumerate(row) if _is_file_name(cell)]:
            above = rows[number - 1] if number else []
            return list(map(column_key, above)), rows[number:], files[0]
    return None


def _label_column(header: list[str], rows: Rows, files: int) -> int | None:
    """The one so headed, or else the only one that holds known labels."""
    if (named := _column(header, _LABEL)) is not None:
        return named
    known = {column for row in rows for column, cell in enumerate(row) if column != files and canonical(cell)}
    filled = {column for row in rows for column, cell in enumerate(row) if column != files and cell}
    candidates = known or (set() if any(header) else filled)
    return candidates.pop() if len(candidates) == 1 else None


def _statement(entry: Entry, name: str, label: str, columns: dict[str, str]) -> Statement:
    person = next((columns[key] for key in _PERSON if key in columns), "")
    if not all(columns.get(edge) for edge in _BOX):
        return Statement(entry, name, label, person=person, columns=columns)
    try:
        hand = StatedHand(label, corner_box(columns[edge] for edge in _BOX))
        size = (1.0, 1.0) if max(hand.box) <= 1 else stated_size(columns.get("width"), columns.get("height"))
    except DAMAGE:
        return Statement(entry, name, fault="has a box that is not four numbers")
    return Statement(entry, name, hands=(hand,), size=size, person=person, columns=columns)


def read(entry: Entry) -> Iterator[Statement]:
    """Nothing, for a sheet about something else."""
    for table in _tables(entry):
        if (layout := _layout([row for row in table if any(row)])) is None:
            continue
        header, rows, files = layout
        labels = _label_column(header, rows, files)
        has_suffixes = any(_is_file_name(cell) for row in rows for cell in row[files : files + 1])
        for row in rows:
            cells = dict(enumerate(row))
            name, label = cells.get(files, ""), "" if labels is None else cells.get(labels, "")
            is_row = _is_file_name(name) or (name and label and not (has_suffixes and canonical(label) is None))
            if is_row and (labels is not None or any(header)):  # not a total, a note, or a mere list of files
                yield _statement(entry, name, label, dict(zip(header, row, strict=False)))
