"""The thumbnails. A picture is read only when it scrolls into view."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListView, QWidget

from handcue.app.ui.widgets import as_pixmap, colours, icon, named
from handcue.inference import HandcueError
from handcue.inference.captures.capture import HAND, Entry, Role
from handcue.inference.captures.catalogue import Summary
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import title

THUMBNAIL = 104
CELL = QSize(THUMBNAIL + 16, THUMBNAIL + 36)
Select = QItemSelectionModel.SelectionFlag


def caption(summary: Summary) -> str:
    entry = summary.entry
    if summary.problem:
        return "unreadable"
    text = f"not {title(summary.note)}" if entry.role == Role.CORRECTION and summary.note else entry.label
    mark = "? " if summary.is_in_doubt else "≠ " * (summary.disagrees and entry.role == Role.SAMPLE)
    return f"{'' if entry.active else 'off: '}{mark}{text}"


class _Thumbnails(QStringListModel):
    """Its strings are blank: they only let Qt count the rows without a call into Python for each."""

    def __init__(self, store: CaptureStore, parent: QWidget) -> None:
        super().__init__(parent)
        self.summaries: list[Summary] = []
        self._store = store
        self.thumbnail = lru_cache(maxsize=300)(self._read)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        summary = self.summaries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return caption(summary)
        if role == Qt.ItemDataRole.ForegroundRole and (summary.disagrees or summary.problem):
            return QColor(colours().danger)
        return self.thumbnail(summary.entry) if role == Qt.ItemDataRole.DecorationRole else None

    def _read(self, entry: Entry) -> QIcon:
        try:
            pixmap: QPixmap = as_pixmap(self._store.picture(entry, HAND))
        except HandcueError:
            # A picture of the icon: a model that hands out the themed icon itself crashes PySide before 6.12.
            pixmap = icon("warning", "muted").pixmap(THUMBNAIL)
        made = QIcon(pixmap)
        made.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
        return made


class Grid(QListView):
    def __init__(self, store: CaptureStore) -> None:
        super().__init__(uniformItemSizes=True)
        named(self, "Captures").setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        self.setGridSize(CELL)
        self.setMinimumWidth(CELL.width() + 20)
        self._model = _Thumbnails(store, self)
        self.setModel(self._model)

    @property
    def current(self) -> Summary | None:
        index = self.currentIndex()
        return self._model.summaries[index.row()] if index.isValid() else None

    def selected(self) -> list[Entry]:
        return [self._model.summaries[row].entry for row in self._selected_rows()]

    def present(self, summaries: list[Summary]) -> None:
        """The same captures stay current and selected. If the current one is gone, so does its place."""
        current, place = self.current, self.currentIndex().row()
        chosen = {entry.id for entry in self.selected()}
        self.selectionModel().reset()
        self._model.summaries = summaries
        self._model.setStringList([""] * len(summaries))
        rows = {summary.entry.id: row for row, summary in enumerate(summaries)}
        self._go_to(rows.get(current.entry.id, place) if current else 0)
        selection, index = QItemSelection(), self._model.index
        for _, pairs in groupby(enumerate(sorted(rows[one] for one in chosen & rows.keys())), lambda p: p[1] - p[0]):
            run = [row for _, row in pairs]  # consecutive
            selection.select(index(run[0]), index(run[-1]))
        if selection.count():
            self.selectionModel().select(selection, Select.ClearAndSelect)

    def forget_pictures(self) -> None:
        self._model.thumbnail.cache_clear()

    def step(self, by: int) -> None:
        """From the end of the selection."""
        rows = self._selected_rows() or [self.currentIndex().row()]
        self._go_to((max if by > 0 else min)(rows) + by)

    def keyboardSearch(self, search: str) -> None:
        """A stray letter must not jump to another capture."""

    def _selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        return [
            row for part in map(selection.at, range(selection.count())) for row in range(part.top(), part.bottom() + 1)
        ]

    def _go_to(self, row: int) -> None:
        index = self._model.index(min(max(row, 0), len(self._model.summaries) - 1))
        self.selectionModel().setCurrentIndex(index, Select.ClearAndSelect)
