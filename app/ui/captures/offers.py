"""Keep or drop each reaction and near miss."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.captures.offers import Offer, Offers, clock
from handcue.app.ui.captures.fields import bind, label_box, name_field
from handcue.app.ui.captures.viewer import CaptureViewer
from handcue.app.ui.widgets import button, filled, form, heading, hint_label


class OffersDialog(QDialog):
    def __init__(self, offers: Offers, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: keep or drop")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 680)
        self._offers, self._viewer = offers, CaptureViewer()
        self._shown: Offer | None = None
        self._count, self._progress = heading(), hint_label()
        self.label, self.person = label_box(), name_field("Person", placeholder="Whose hand it is")
        self._choices = (button("Drop (D)", self.drop, "trash"), button("Keep (K)", self.keep, "check", primary=True))
        fields = filled(QHBoxLayout(), form(("Keep &as", self.label)), form(("&Person", self.person)))
        buttons = filled(QHBoxLayout(), button("Later", self.reject), None, *self._choices)
        filled(QVBoxLayout(self), self._count, self._progress, self._viewer, fields, buttons).setStretch(2, 1)
        bind(self, "K", self.keep)
        bind(self, "D; Del", self.drop)
        self.label.activated.connect(self._leave_field)
        for field in (self.label.lineEdit(), self.person):
            if field:
                field.returnPressed.connect(self._leave_field)
        offers.changed.connect(self._follow)
        self._follow()
        self._leave_field()

    def keep(self) -> None:
        if self._shown:
            self._offers.keep(self._shown, self.label.currentText(), self.person.text())

    def drop(self) -> None:
        if self._shown:
            self._offers.drop(self._shown)

    def _leave_field(self) -> None:
        self._viewer.setFocus()

    def _follow(self) -> None:
        offers = self._offers
        self._count.setText(f"{len(offers.waiting)} to review")
        self._progress.setText(offers.progress or "Only what you keep is stored.")
        for choice in self._choices:
            choice.setEnabled(bool(offers.waiting))
        if self._shown in offers.waiting:
            return
        self._shown = offer = next(iter(offers.waiting), None)
        if offer is None:
            self._viewer.say("Searching…" if offers.is_searching else "Nothing is left to review.")
        else:
            self._viewer.present(offer.files, "" if offer.seconds is None else f"at {clock(offer.seconds)}")
            self.person.setText(offer.person or self.person.text())
