"""The stored captures, with counts: relabel, delete, undo, export and import."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeySequence, QPixmap, QPixmapCache
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QListView, QListWidget, QVBoxLayout, QWidget

from handcue.app.captures.library import CaptureLibrary
from handcue.app.ui.widgets import as_pixmap, button, filled, label_box, named, text_label
from handcue.inference import HandcueError
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import NONE, title

THUMBNAIL = 112
Index = QModelIndex | QPersistentModelIndex


class _Thumbnails(QAbstractListModel):
    """Reads a capture only when it scrolls into view."""

    def __init__(self, store: CaptureStore, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self.entries: list[Entry] = []

    def set_entries(self, entries: list[Entry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._caption(self.entries[index.row()])
        return self._thumbnail(self.entries[index.row()]) if role == Qt.ItemDataRole.DecorationRole else None

    def _caption(self, entry: Entry) -> str:
        try:
            record = self._store.record(entry)
        except HandcueError as error:
            return str(error).rpartition(": ")[2]
        if entry.role == Role.CORRECTION:
            return f"not {title(record.misfired)}"
        return f"{record.emoji} {entry.label}".strip()

    def _thumbnail(self, entry: Entry) -> QPixmap:
        pixmap = QPixmap(THUMBNAIL, THUMBNAIL)
        if not QPixmapCache.find(entry.id, pixmap):
            try:
                pixmap = as_pixmap(self._store.hand_picture(entry)[:, ::-1])
                pixmap.setDevicePixelRatio(pixmap.width() / THUMBNAIL)
                QPixmapCache.insert(entry.id, pixmap)
            except HandcueError:
                pixmap.fill(Qt.GlobalColor.gray)
        return pixmap


class Gallery(QDialog):
    def __init__(self, library: CaptureLibrary, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: captures")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 560)
        self._library = library
        self._groups: list[tuple[str, Callable[[Entry], bool]]] = []
        self.groups = named(QListWidget(), "Labels")
        self.groups.setMaximumWidth(200)
        self._model = _Thumbnails(library.store, self)
        self.view = named(QListView(uniformItemSizes=True, spacing=4), "Captures")
        self.view.setViewMode(QListView.ViewMode.IconMode)
        self.view.setMovement(QListView.Movement.Static)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setGridSize(QSize(THUMBNAIL + 16, THUMBNAIL + 32))
        self.view.setModel(self._model)
        self.label, self.message = label_box(NONE, []), text_label()
        self._undo, delete = button("Undo", library.undo), button("Delete", self.delete)
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        delete.setShortcut(QKeySequence.StandardKey.Delete)
        edits = (button("Re&label as", self.relabel), self.label, delete, self._undo)
        bar = filled(QHBoxLayout(), *edits, None, button("&Import…", self._import), button("&Export…", self._export))
        filled(QVBoxLayout(self), filled(QHBoxLayout(), self.groups, self.view), bar, self.message)
        self.groups.currentRowChanged.connect(self._show_group)
        library.changed.connect(self._reload)
        library.told.connect(self.message.setText)
        self._reload()

    def relabel(self) -> None:
        self._library.relabel(self._selected(), self.label.currentText())

    def delete(self) -> None:
        self._library.delete(self._selected())

    def _selected(self) -> list[Entry]:
        return [self._model.entries[index.row()] for index in self.view.selectionModel().selectedIndexes()]

    def _reload(self) -> None:
        shown = self._groups[self.groups.currentRow()][0] if self._groups else ""
        self._entries = self._library.store.entries()
        labels = Counter(entry.label for entry in self._entries)
        roles = Counter(entry.role for entry in self._entries)
        groups: list[tuple[str, int, Callable[[Entry], bool]]] = [
            ("All", len(self._entries), lambda entry: True),
            ("Corrections", roles[Role.CORRECTION], lambda entry: entry.role == Role.CORRECTION),
            ("Taught", roles[Role.TAUGHT], lambda entry: entry.role == Role.TAUGHT),
            *((label, labels[label], _has_label(label)) for label in sorted(labels)),
        ]
        self.groups.clear()
        self._groups = [(name, fits) for name, _, fits in groups]
        self.groups.addItems([f"{name} ({count})" for name, count, _ in groups])
        self.groups.setCurrentRow(next((row for row, group in enumerate(groups) if group[0] == shown), 0))
        self._undo.setEnabled(self._library.can_undo)

    def _show_group(self, row: int) -> None:
        self._model.set_entries(list(filter(self._groups[row][1], self._entries)) if row >= 0 else [])

    def _import(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Import captures", "", "Captures (*.zip *.ZIP)")[0]:
            self.message.setText("Importing…")
            self._library.import_zip(Path(path))

    def _export(self) -> None:
        if path := QFileDialog.getSaveFileName(self, "Export all captures", "captures.zip", "Captures (*.zip)")[0]:
            self.message.setText("Exporting…")
            self._library.export_zip(Path(path))


def _has_label(label: str) -> Callable[[Entry], bool]:
    return lambda entry: entry.label == label
