"""A sheet of file names and labels: a workbook, or CSV in any of the forms that spreadsheets save."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from handcue.inference.errors import HandcueError
from handcue.training.data.files import Entry
from handcue.training.data.formats.pictures import is_file_name
from handcue.training.data.formats.statement import DAMAGE, StatedHand, Statement, corner_box, stated_size
from handcue.training.data.labels import canonical

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)

_FILE = (
    "file",
    "filename",
    "filepath",
    "path",
    "image",
    "imagename",
    "imagepath",
    "imageid",
    "picture",
    "videoid",
    "id",
)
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


def _column(header: list[str], names: tuple[str, ...]) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def _layout(rows: Rows, folders: Collection[str]) -> tuple[list[str], Rows, int] | None:
    """The header, the rows below it and the column of files. Titles may stand above, and the header may be absent."""
    for number, row in enumerate(rows):
        header = list(map(column_key, row))
        if _column(header, _LABEL) is not None and (named := _column(header, _FILE)) is not None:
            below = next((row for row in rows[number + 1 :] if any(map(is_file_name, row))), [])
            return header, rows[number + 1 :], next((n for n, cell in enumerate(below) if is_file_name(cell)), named)
        if files := [column for column, cell in enumerate(row) if is_file_name(cell)]:
            above = rows[number - 1] if number else []
            return list(map(column_key, above)), rows[number:], files[0]
    is_of_folders = all(len(row) == 2 for row in rows) and any(row[0] in folders for row in rows)  # as Jester's is
    return ([], rows, 0) if is_of_folders else None


def _classes(header: list[str], rows: Rows, files: int) -> list[int]:
    """The columns of a sheet that has one for each class, filled with 0 and 1, as Roboflow's `_classes.csv` does."""
    columns = [column for column, name in enumerate(header) if name and column != files]
    values = {cell for row in rows if len(row) > files and is_file_name(row[files]) for cell in row[files + 1 :]}
    is_one_hot = "1" in values and values <= {"0", "1", ""} and any(canonical(header[one]) for one in columns)
    return [column for column in columns if column > files and header[column] != "unlabeled"] if is_one_hot else []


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


def read(entry: Entry, folders: Collection[str] = ()) -> Iterator[Statement]:
    """Nothing, for a sheet about something else. `folders` are the names of those that may be clips."""
    for table in _tables(entry):
        if (layout := _layout([row for row in table if any(row)], folders)) is None:
            continue
        header, rows, files = layout
        labels = _label_column(header, rows, files)
        classes = _classes(header, rows, files) if labels is None else []
        has_suffixes = any(is_file_name(cell) for row in rows for cell in row[files : files + 1])
        for row in rows:
            cells = dict(enumerate(row))
            name, label = cells.get(files, ""), "" if labels is None else cells.get(labels, "")
            is_row = is_file_name(name) or (name and label and not (has_suffixes and canonical(label) is None))
            if is_row and classes:
                yield from (Statement(entry, name, header[one]) for one in classes if cells.get(one) == "1")
            elif is_row and (labels is not None or any(header)):  # not a total, a note, or a mere list of files
                yield _statement(entry, name, label, dict(zip(header, row, strict=False)))
