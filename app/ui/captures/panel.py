"""Capture mode: B, R and Space, the label, and the last capture."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from handcue.app.captures.near_misses import NearMisses
from handcue.app.session import Session
from handcue.app.ui.captures.card import CaptureCard
from handcue.app.ui.captures.offers import OffersDialog
from handcue.app.ui.widgets import button, filled, label_box, named, switch
from handcue.inference.background import Background
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Role

BURST_GAP_MS = 400
_NO_PICTURE = "There is no picture yet."


class CapturePanel(QWidget):
    def __init__(self, session: Session, label: str, set_caption: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._set_caption = session, set_caption
        self._seconds_left = self._captures_left = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        self.label = label_box(label, [])
        self.countdown = named(QSpinBox(maximum=10, suffix=" s"), "Countdown")
        self.burst = named(QSpinBox(minimum=1, maximum=50), "Captures for one press")
        for editor in (self.label.lineEdit(), self.countdown.lineEdit(), self.burst.lineEdit()):
            if editor:
                editor.returnPressed.connect(self._leave_field)
        self.label.activated.connect(self._leave_field)
        form = QFormLayout()
        for caption, field in (("Label", self.label), ("Countdown", self.countdown), ("Burst", self.burst)):
            form.addRow(caption, field)
        self.card = CaptureCard(session)
        self._review = button("", lambda: OffersDialog(session, self).open())
        offering = switch("Offer false alarms and near misses", False, self._set_offering)
        keys = filled(QHBoxLayout(), button("B  Background", self.take_background), button("R  Reset", self.reset))
        column = filled(
            QVBoxLayout(self), keys, button("Space  Capture", self.trigger), self.card, offering, self._review, None
        )
        column.insertLayout(2, form)
        session.offered.connect(self._count_offers)
        self._count_offers()

    def take_background(self) -> None:
        if (moment := self._session.moment) is None:
            self._session.noted.emit(_NO_PICTURE)
            return
        self._session.control(background=Background(moment.frames))
        self._session.noted.emit("Background taken" + (", but with a hand in it." if moment.hand else "."))

    def reset(self) -> None:
        self._session.control(background=None)
        self._session.noted.emit("Background reset.")

    def trigger(self) -> None:
        """Starts the countdown and the burst, or stops them."""
        if self._timer.isActive():
            self.stop()
        else:
            self._seconds_left, self._captures_left = self.countdown.value(), self.burst.value()
            self._step()

    def stop(self) -> None:
        self._timer.stop()
        self._set_caption("")

    def _step(self) -> None:
        if self._seconds_left:
            self._set_caption(f"Capturing in {self._seconds_left}")
            self._seconds_left -= 1
            self._timer.start(1000)
            return
        self._capture()
        self._captures_left -= 1
        self._set_caption(f"{self._captures_left} to go" if self._captures_left else "")
        if self._captures_left:
            self._timer.start(BURST_GAP_MS)

    def _capture(self) -> None:
        session, label = self._session, self.label.currentText()
        moment, background = session.moment, session.pipeline.controls.background
        if moment is None:
            session.noted.emit(_NO_PICTURE)
            return

        def draft() -> list[Files]:
            silhouette = background and background.subtract(moment.frames[-1])
            mask = silhouette.mask if silhouette and not silhouette.camera_moved else None
            return [captures.encode(replace(moment.best_first(), mask=mask), session.recognizer.model_version)]

        def stored(drafts: list[Files]) -> None:
            session.say(self.card.present(drafts[0]))
            session.noted.emit(f"Stored as “{captures.clean_label(label)}”. Ctrl+Z undoes this.")

        session.library.add(Role.SAMPLE, label, draft, stored)

    def _leave_field(self) -> None:
        self.window().setFocus()

    def _set_offering(self, on: bool) -> None:
        self._session.near_misses = NearMisses() if on else None

    def _count_offers(self) -> None:
        self._review.setText(f"Review {len(self._session.offers)} offers…")
        self._review.setVisible(bool(self._session.offers))
