"""A sheet of file names and labels: a workbook, or CSV in any of the forms that spreadsheets save."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from handcue.inference.errors import HandcueError
from handcue.training.data.files import Entry
from handcue.training.data.formats.pictures import is_file_name
from handcue.training.data.formats.statement import DAMAGE, StatedHand, Statement, corner_box, numbers, stated_size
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
_THOUSANDS = re.compile(r"[1-9][.,]\d{3}")  # or a few pixels, with three decimals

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
    if any(row[0] in folders and sum(map(bool, row)) == 2 for row in rows):  # a clip and its label, as Jester has it
        return [], [row for row in rows if row[0][:1].isdecimal() or row[0] in folders], 0
    return None


def _flag(cell: str) -> bool | None:
    """None if it is neither 1 nor 0, in any spelling."""
    try:
        return {1.0: True, 0.0: False}.get(numbers([{"true": 1, "false": 0, "": 0}.get(cell.casefold(), cell)])[0])
    except DAMAGE:
        return None


def _classes(header: list[str], rows: Rows, files: int) -> list[int]:
    """The columns of a sheet that has one for each class, filled with 0 and 1, as Roboflow's `_classes.csv` does."""

    def is_flags(column: int) -> bool:
        cells = [row[column] for row in rows if column < len(row) and row[column]]
        return 2 * sum(_flag(cell) is not None for cell in cells) > len(cells)

    named = (column for column, name in enumerate(header) if column != files and name not in ("", "unlabeled"))
    columns = list(filter(is_flags, named))
    return columns if any(canonical(header[column]) for column in columns) else []


def _flagged(entry: Entry, name: str, cells: dict[str, str]) -> list[Statement]:
    """`cells` are by class."""
    if odd := [cell for cell in cells.values() if _flag(cell) is None]:
        return [Statement(entry, name, fault=f"has {odd[0]!r} where it should have 0 or 1")]
    return [Statement(entry, name, label) for label, cell in cells.items() if _flag(cell)]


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
    if not (all(edge in columns for edge in _BOX) and any(map(columns.get, _BOX))):
        return Statement(entry, name, label, person=person, columns=columns)
    if unclear := [cell for key in (*_BOX, "width", "height") if _THOUSANDS.fullmatch(cell := columns.get(key, ""))]:
        return Statement(entry, name, fault=f"has {unclear[0]!r}, which may be thousands. Save it without separators")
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
                yield from _flagged(entry, name, {header[one]: cells.get(one, "") for one in classes})
            elif is_row and (labels is not None or any(header)):  # not a total, a note, or a mere list of files
                yield _statement(entry, name, label, dict(zip(header, row, strict=False)))
