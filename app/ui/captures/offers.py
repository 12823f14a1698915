"""Keep or drop each false alarm and near miss of the run."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.session import Session
from handcue.app.ui.captures.card import CaptureCard
from handcue.app.ui.widgets import button, filled, label_box
from handcue.inference.captures.capture import Role
from handcue.inference.gestures import NONE


class OffersDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._card, self._label = session, CaptureCard(session, side=256), label_box(NONE, [])
        form = QFormLayout()
        form.addRow("Keep as", self._label)
        choices = filled(
            QHBoxLayout(), button("&Keep", self.keep), button("&Drop", self.drop), button("Later", self.reject)
        )
        filled(QVBoxLayout(self), self._card, choices).insertLayout(1, form)
        self._present()

    def keep(self) -> None:
        files = self._shown
        self._session.library.add(Role.SAMPLE, self._label.currentText(), lambda: [files], lambda _: None)
        self.drop()

    def drop(self) -> None:
        if self._shown in self._session.offers:  # newer ones may have pushed it out
            self._session.offers.remove(self._shown)
        self._session.offered.emit()
        if self._session.offers:
            self._present()
        else:
            self.accept()

    def _present(self) -> None:
        self._shown = self._session.offers[0]
        self._card.present(self._shown)
        self.setWindowTitle(f"Handcue: {len(self._session.offers)} offers")
