"""Asks about captures whose label the model contradicts."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.captures.doubts import Doubts
from handcue.app.ui.captures.viewer import HandPicture
from handcue.app.ui.widgets import button, card, filled, text_label


class DoubtCard(QWidget):
    """Hidden while there is nothing to ask."""

    def __init__(self, doubts: Doubts) -> None:
        super().__init__()
        self._doubts, self._hand, self.question = doubts, HandPicture("The hand in doubt"), text_label()
        self.as_seen = button("", lambda: doubts.answer(doubts.waiting[0].looks_like), primary=True)
        self.as_labelled = button("", lambda: doubts.answer(doubts.waiting[0].label))
        delete = button("Delete", lambda: doubts.answer(None), "trash")
        made = card(filled(QHBoxLayout(), self._hand, self.question), self.as_seen, self.as_labelled, delete)
        filled(QVBoxLayout(self), made).setContentsMargins(0, 0, 0, 0)
        doubts.changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        self.setVisible(bool(self._doubts.waiting))
        for doubt in self._doubts.waiting[:1]:
            self._hand.present_capture(doubt.files)
            self.question.setText(doubt.question)
            self.as_seen.setText(f"Relabel as “{doubt.looks_like}”".replace("&", "&&"))
            self.as_labelled.setText(f"Keep as “{doubt.label}”".replace("&", "&&"))
