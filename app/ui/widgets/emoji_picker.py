"""A searchable grid of every emoji, with skin tones. It draws pictures, so it needs no emoji font."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QLineEdit, QListView, QPushButton, QVBoxLayout, QWidget

from handcue.app.reactions import emoji as catalogue
from handcue.app.reactions.sprites import sprite
from handcue.app.settings_store import SettingsStore
from handcue.app.ui.widgets.controls import by_tab_only, hint_label, named, of_kind
from handcue.app.ui.widgets.icons import icon
from handcue.app.ui.widgets.layouts import filled

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

CELL, COLUMNS, ROWS = 44, 8, 6


def emoji_icon(emoji: str) -> QIcon:
    made, pixmap = QIcon(), QPixmap.fromImage(sprite(emoji, 72))
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt would tint the selected one
        made.addPixmap(pixmap, mode)
    return made


def pop_up(popup: QWidget, anchor: QWidget) -> None:
    """Shows it below the anchor, or above if there is no room, and wholly on the screen."""
    popup.adjustSize()
    screen, corner = anchor.screen().availableGeometry(), anchor.mapToGlobal(QPoint(0, 0))
    x = min(corner.x() + (anchor.width() - popup.width()) // 2, screen.right() - popup.width())
    below = corner.y() + anchor.height() + 4
    y = below if below + popup.height() <= screen.bottom() else corner.y() - popup.height() - 4
    popup.move(max(x, screen.left()), max(y, screen.top()))
    popup.show()


class _Matches(QAbstractListModel):
    """Draws an emoji only when it scrolls into view."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._found: list[catalogue.Emoji] = []
        self._tone = 0

    def search(self, text: str, tone: int) -> None:
        self.beginResetModel()
        self._found, self._tone = catalogue.search(text), tone
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self._found)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        emoji = self._found[index.row()]
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            return emoji.name
        if role == Role.DecorationRole:
            return emoji_icon(emoji.toned(self._tone))
        return emoji.toned(self._tone) if role == Role.UserRole else None


class EmojiPicker(QFrame):
    """A popup. Type to search, Down for the grid, Enter to pick."""

    picked = Signal(str)

    def __init__(self, settings: SettingsStore, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        of_kind(named(self, "Emoji"), "popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._settings, self._matches, self._name = settings, _Matches(self), hint_label()
        self.search = named(QLineEdit(placeholderText="Search"), "Search emoji")
        self.search.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.tone = named(QComboBox(iconSize=QSize(18, 18)), "Skin tone")
        self.tone.setToolTip("Skin tone")
        hand = catalogue.search("✋")[0]
        for tone, name in enumerate(catalogue.SKIN_TONES):
            self.tone.addItem(emoji_icon(hand.toned(tone)), name)
        self.tone.setCurrentIndex(settings.current.skin_tone)
        self.grid = named(QListView(uniformItemSizes=True), "Emoji found")
        self.grid.setIconSize(QSize(30, 30))
        self.grid.setViewMode(QListView.ViewMode.IconMode)
        self.grid.setMovement(QListView.Movement.Static)
        self.grid.setGridSize(QSize(CELL, CELL))
        self.grid.setFixedSize(COLUMNS * CELL + 16, ROWS * CELL)
        self.grid.setStyleSheet("QListView { border: none }")
        self.grid.setModel(self._matches)
        filled(QVBoxLayout(self), filled(QHBoxLayout(), self.search, self.tone), self.grid, self._name)
        self.search.textChanged.connect(self._search)
        self.tone.activated.connect(self._set_tone)
        self.grid.clicked.connect(self._pick)
        self.grid.selectionModel().currentChanged.connect(
            lambda index: self._name.setText(index.data(Role.ToolTipRole))
        )
        self._search()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.grid.currentIndex())
        elif event.key() == Qt.Key.Key_Down:
            self.grid.setFocus()
        else:
            super().keyPressEvent(event)

    def _set_tone(self, tone: int) -> None:
        self._settings.change(skin_tone=tone)
        self._search()

    def _search(self) -> None:
        self._matches.search(self.search.text(), self.tone.currentIndex())
        self._name.setText("No emoji has that name.")
        self.grid.setCurrentIndex(self._matches.index(0))

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(index.data(Role.UserRole))
            self.close()


class EmojiButton(QPushButton):
    """Shows an emoji, and opens the picker. `picked` comes from the user alone."""

    picked = Signal(str)

    def __init__(self, name: str, emoji: str, settings: SettingsStore) -> None:
        super().__init__(" Change…", autoDefault=False)
        self.setIconSize(QSize(24, 24))
        by_tab_only(named(self, name))
        self._settings = settings
        self.set_emoji(emoji)
        self.clicked.connect(self._open)

    def set_emoji(self, emoji: str) -> None:
        self.emoji = emoji
        self.setIcon(emoji_icon(emoji))

        self.setAccessibleDescription(catalogue.name_of(emoji))

    def _open(self) -> None:
        picker = EmojiPicker(self._settings, self)
        picker.picked.connect(self.set_emoji)
        picker.picked.connect(self.picked)
        pop_up(picker, self)
