"""The row of gestures under the picture in full screen, for an audience to try."""

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.widgets import named
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.gesture_card import GestureCard, SeenGestures

CARD_SHAPE, GAP = 1.08, 0.08  # as shares of the height


class Legend(QWidget):
    def __init__(self, state: State, settings: SettingsStore, seen: SeenGestures) -> None:
        super().__init__()
        named(self, "Gestures to try")
        self.cards: list[GestureCard] = []
        self._gestures: dict[str, str] = {}
        self._state, self._settings, self._seen = state, settings, seen
        follow(self, self._fill, state.changed, settings.changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _fill(self) -> None:
        off = self._settings.current.switched_off(self._state.gestures)
        gestures = {name: emoji for name, emoji in self._state.gestures.items() if name not in off}
        if not self.isVisible() or gestures == self._gestures:
            return
        for card in self.cards:
            card.deleteLater()
        self._gestures = gestures
        self.cards = [GestureCard(name, emoji, self._seen, is_button=False) for name, emoji in gestures.items()]
        for card in self.cards:
            card.setParent(self)
            card.show()
        self._place()

    def _place(self) -> None:
        gap = round(GAP * self.height())
        step = min(round(CARD_SHAPE * self.height()) + gap, self.width() // max(len(self.cards), 1))
        left = (self.width() - step * len(self.cards) + gap) // 2
        for number, card in enumerate(self.cards):
            card.setGeometry(left + number * step, 0, step - gap, self.height())
