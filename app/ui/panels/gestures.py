"""A card for each gesture. A card opens its editor."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.panels.gesture_editor import GestureEditor
from handcue.app.ui.widgets import button, filled, hint_label, named, panel_layout
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import of_kind
from handcue.app.ui.widgets.gesture_card import GestureCard, SeenGestures

COLUMNS = 3


class GesturesPage(QWidget):
    def __init__(self, state: State, settings: SettingsStore, seen: SeenGestures, teach: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._settings, self._seen = state, settings, seen
        self.cards: dict[str, GestureCard] = {}
        self.editor: GestureEditor | None = None
        self._teach = of_kind(named(button("Teach", teach, "plus"), "Teach a gesture"), "add")
        self._teach.setToolTip("Teach a gesture of your own (T)")
        self._teach.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self._overview, self._grid = QWidget(), QGridLayout()
        self._grid.setSpacing(6)
        panel_layout(
            self._overview, self._grid, hint_label("Hold one still for half a second. Click a card to edit it.")
        )
        self._column = filled(QVBoxLayout(self), self._overview)
        self._column.setContentsMargins(0, 0, 0, 0)
        follow(self, self._refresh, state.changed, settings.changed)

    def edit(self, gesture: str) -> None:
        by_keyboard = self.cards[gesture].hasFocus()
        self.editor = GestureEditor(gesture, self._state, self._settings, self._close_editor)
        self._column.addWidget(self.editor)
        self._overview.hide()
        self.editor.show()
        if by_keyboard:
            self.editor.back.setFocus()

    def _close_editor(self) -> None:
        if editor := self.editor:
            self.editor, by_keyboard = None, editor.back.hasFocus()
            editor.hide()
            editor.deleteLater()
            self._overview.show()
            if by_keyboard and editor.gesture in self.cards:
                self.cards[editor.gesture].setFocus()

    def _refresh(self) -> None:
        gestures = self._state.gestures
        if list(gestures) != list(self.cards):
            self._make_cards()
        if self.editor and self.editor.gesture not in gestures:
            self._close_editor()
        off = self._settings.current.switched_off(gestures)
        for gesture, card in self.cards.items():
            card.present(gestures[gesture], gesture not in off)

    def _make_cards(self) -> None:
        for old in self.cards.values():
            old.hide()
            old.deleteLater()
        self.cards = {name: GestureCard(name, emoji, self._seen) for name, emoji in self._state.gestures.items()}
        for gesture, card in self.cards.items():
            card.clicked.connect(partial(self.edit, gesture))
        before: QWidget = self._overview
        for number, tile in enumerate((*self.cards.values(), self._teach)):
            self._grid.addWidget(tile, *divmod(number, COLUMNS))
            if number:
                QWidget.setTabOrder(before, tile)
            before = tile
