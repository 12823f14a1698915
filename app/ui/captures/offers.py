"""Keep or drop each reaction and near miss."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMessageBox, QVBoxLayout, QWidget

from handcue.app.captures.doubts import sure_gesture
from handcue.app.captures.offers import Offer, Offers, clock
from handcue.app.ui.captures.fields import bind, label_box, name_field
from handcue.app.ui.captures.viewer import CaptureViewer
from handcue.app.ui.widgets import button, filled, form, heading, hint_label
from handcue.inference.captures.capture import RECORD, Record, clean_label
from handcue.inference.gestures import EMOJI, title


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
        """A sure gesture is kept as a negative only if the user says so."""
        if (offer := self._shown) is None:
            return
        label, scores = clean_label(self.label.currentText()), Record.decode(offer.files[RECORD], "the capture").scores
        keep_as = partial(self._offers.keep, offer, person=self.person.text())
        if not (gesture := sure_gesture(label, scores, {*EMOJI, *scores})):
            keep_as(label)
            return
        text = f"This looks like a real “{title(gesture)}”. As a negative, it would teach the model to miss that."
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Handcue: keep as what?", text, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key, one in (("It &is", gesture), ("It is &not", label)):
            choice = box.addButton(f"{key}: keep as “{one.replace('&', '&&')}”", QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _=False, one=one: keep_as(one))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.open()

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
