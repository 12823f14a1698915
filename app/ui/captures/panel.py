"""The page of capture mode: who is captured, a guided round, single captures, and offers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QProgressBar, QPushButton, QSpinBox, QWidget

from handcue.app.captures.captures import Captures
from handcue.app.captures.offers import Offers
from handcue.app.ui.captures.doubts import DoubtCard
from handcue.app.ui.captures.fields import label_box, name_field
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.offers import OffersDialog
from handcue.app.ui.captures.round_dialog import RoundDialog
from handcue.app.ui.captures.viewer import HandAndSilhouette, HandPicture
from handcue.app.ui.widgets import (
    button,
    card,
    filled,
    form,
    heading,
    hint_label,
    named,
    panel_layout,
    switch,
    text_label,
)
from handcue.inference.captures.capture import Files

LIVE_SIDE = 72


class _NumberBox(QSpinBox):
    """A number has no use for Space, so the key goes on capturing."""

    def __init__(self, minimum: int, maximum: int, suffix: str, on_space: Callable[[], None]) -> None:
        super().__init__(minimum=minimum, maximum=maximum, suffix=suffix)
        self._on_space = on_space

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.interpretText()
            self.window().setFocus()
            self._on_space()


class CapturePanel(QWidget):
    def __init__(self, captures: Captures) -> None:
        super().__init__()
        self._captures, self._round, recorder = captures, captures.round, captures.recorder
        self.person = name_field("Person", recorder.person, "Who is captured")
        self.sitting, self.label = name_field("Sitting", recorder.sitting), label_box(recorder.label)
        self.countdown = _NumberBox(0, 10, " s", captures.trigger)
        self.burst = named(_NumberBox(1, 50, "", captures.trigger), "Captures for one press")
        for changed, field in (
            (self.person.textChanged, "person"),
            (self.sitting.textChanged, "sitting"),
            (self.label.currentTextChanged, "label"),
            (self.countdown.valueChanged, "countdown_seconds"),
            (self.burst.valueChanged, "burst"),
        ):
            changed.connect(partial(setattr, recorder, field))
        for line in (
            self.person,
            self.sitting,
            self.label.lineEdit(),
            self.countdown.lineEdit(),
            self.burst.lineEdit(),
        ):
            if line:
                line.returnPressed.connect(self._leave_field)
        self.label.activated.connect(self._leave_field)
        self._pictures, self.verdict = HandAndSilhouette(), text_label()
        self._last = card(filled(QHBoxLayout(), self._pictures, None), self.verdict)
        self._last.hide()
        self.hand, self.doubt = HandPicture("The hand that gets the label", LIVE_SIDE), DoubtCard(captures.doubts)
        live = card(filled(QHBoxLayout(), self.hand, hint_label("The label goes to this hand.")))
        panel_layout(self, live, self.doubt, self._round_card(), self._single_card(), self._last, self._offers_card())
        captures.hand_shown.connect(self.hand.present)
        captures.judged.connect(self._show_last)

    def _round_card(self) -> QWidget:
        self._start = button("Guided round…", self._set_up_round, "play", primary=True)
        self._progress = named(QProgressBar(format="%v of %m"), "Captures of this round")
        self._running = (button("Skip", self._round.skip, "right"), button("Stop (Space)", self._round.stop, "close"))
        fields = form(("Person", self.person), ("Sitting", self.sitting))
        gallery = button("Gallery (G)", lambda: self._open(Gallery(self._captures.library, self.window())), "gallery")
        made = card(fields, self._progress, self._start, filled(QHBoxLayout(), *self._running), gallery)
        self._round.changed.connect(self._follow_round)
        self._follow_round()
        return made

    def _single_card(self) -> QWidget:
        recorder = self._captures.recorder
        keys = (button("Background (B)", recorder.take_background), button("Reset (R)", recorder.reset_background))
        return card(
            form(("Label", self.label), ("Countdown", self.countdown), ("Burst", self.burst)),
            button("Capture (Space)", self._captures.trigger, "capture"),
            filled(QHBoxLayout(), *keys),
        )

    def _offers_card(self) -> QWidget:
        camera, recording = self._captures.camera_offers, self._captures.recording_offers
        self._reviews = {
            offers: (button("", partial(self._review, offers), "gallery"), source)
            for offers, source in ((camera, "the camera"), (recording, "the recording"))
        }
        reviews: list[QPushButton] = [review for review, _ in self._reviews.values()]
        made = card(
            heading("False alarms and near misses"),
            switch("Offer those at the camera", False, camera.set_collecting),
            button("Search a recording…", self._search, "search"),
            *reviews,
        )
        for offers in self._reviews:
            offers.changed.connect(self._count_offers)
        self._count_offers()
        return made

    def _leave_field(self) -> None:
        self.window().setFocus()

    def _open(self, dialog: QDialog) -> None:
        dialog.finished.connect(self.activateWindow)  # with no window manager, the keys would stay dead
        dialog.finished.connect(self._leave_field)
        dialog.open()

    def _set_up_round(self) -> None:
        self._open(RoundDialog(self._round, self._captures.recorder, self))

    def _follow_round(self) -> None:
        running = self._round.is_running
        self.person.setText(self._captures.recorder.person)
        self._progress.setMaximum(self._round.target)
        self._progress.setValue(self._round.count)
        self._progress.setVisible(self._round.target > 0)
        self._start.setVisible(not running)
        for widget in self._running:
            widget.setVisible(running)
        for field in (self.person, self.sitting):
            field.setEnabled(not running)

    def _show_last(self, files: Files, verdict: str) -> None:
        self._pictures.present(files)
        self.verdict.setText(verdict)
        self._last.show()

    def _search(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Search a recording")[0]:
            self._captures.recording_offers.search(Path(path))
            self._review(self._captures.recording_offers)

    def _review(self, offers: Offers) -> None:
        self._open(OffersDialog(offers, self))

    def _count_offers(self) -> None:
        for offers, (review, source) in self._reviews.items():
            review.setText(f"Review {len(offers.waiting)} from {source}…")
            review.setVisible(bool(offers.waiting) or offers.is_searching)
