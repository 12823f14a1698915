"""The picture with all that goes on and under it, following the state and the settings."""

import time
from dataclasses import replace

from PySide6.QtCore import QPoint, QRect, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from handcue.app.pipeline.recognition import Preview
from handcue.app.reactions.demo import caption_at
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Mode, State
from handcue.app.ui.stage import hints
from handcue.app.ui.stage.how_it_works import TWO_ROWS_BELOW, HowItWorks, Snapshot
from handcue.app.ui.stage.legend import Legend
from handcue.app.ui.stage.no_picture import NoPicture
from handcue.app.ui.stage.picture import Picture
from handcue.app.ui.stage.toasts import Toasts
from handcue.app.ui.widgets import filled
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import announce
from handcue.app.ui.widgets.gesture_card import SeenGestures
from handcue.inference import Result
from handcue.inference.captures.capture import Moment

PAUSED = "Paused. Press P to go on"
STALLED_MS = 400  # a fault after which frames still come is the recognizer's, and the picture stays
LEGEND_SHARE, HOW_IT_WORKS_SHARE = 0.16, 0.26  # of the height
SILHOUETTE_SHARE = 0.3  # of the picture


class Stage(QWidget):
    def __init__(
        self,
        window: QWidget,
        picture: Picture,
        no_picture: NoPicture,
        silhouette: QWidget,
        state: State,
        settings: SettingsStore,
    ) -> None:
        super().__init__(window)
        self._picture, self._no_picture, self._silhouette = picture, no_picture, silhouette
        self._state, self._settings = state, settings
        self._presenting = self._explaining = False
        self._hint, self._steady = "", hints.SteadyHint()
        self._stalled = QTimer(self, singleShot=True, interval=STALLED_MS)
        self._stalled.timeout.connect(self._drop_picture)
        self.seen = SeenGestures(self)
        self.legend, self.how_it_works = Legend(state, settings, self.seen), HowItWorks()
        for part in (no_picture, silhouette):
            part.setParent(picture)
        self.toasts = Toasts(window)  # a long message may be taller than the picture
        column = filled(QVBoxLayout(self), picture, self.how_it_works, self.legend, spacing=10)
        for row in range(column.count()):
            column.setStretch(row, 1)
        column.setContentsMargins(0, 0, 0, 0)
        picture.previewed.connect(self._on_preview)
        picture.area_changed.connect(self._place_on_picture)
        follow(self, self._refresh, state.changed, settings.changed)

    def set_view(self, presenting: bool, explaining: bool) -> None:
        """An audience sees the gestures or how it works, and no hints or messages."""
        self._presenting, self._explaining = presenting, explaining
        self.toasts.hold(presenting)
        self._refresh()

    def set_prompt(self, text: str) -> None:
        self._picture.set_marks(replace(self._picture.marks, prompt=text))
        announce(self, text)

    def set_as_sent(self, as_sent: bool) -> None:
        self._picture.set_marks(replace(self._picture.marks, as_sent=as_sent))

    def look(self, result: Result, moment: Moment) -> None:
        """Takes what the recognizer made of a frame."""
        preview, settings = self._picture.preview, self._settings.current
        if preview is None or not self.isVisible():
            return
        self.seen.see(result)
        reason = hints.reason(result.hands, self._state.mode, settings.quiet, hints.is_dark(preview.mirrored_bgra))
        if result.reactions and self._state.mode is Mode.REACTING:
            self._steady = hints.SteadyHint()
        if (hint := self._steady.update(reason, time.monotonic())) != self._hint:
            self._hint = hint
            announce(self, hint)
            self._refresh()
        if self._explaining:
            mask = preview.silhouette.mask if preview.silhouette else None
            self.how_it_works.present(Snapshot(moment.best_first(), settings.options.threshold, mask))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.legend.setMaximumHeight(round(LEGEND_SHARE * self.height()))
        smallest = 200 if self.width() < TWO_ROWS_BELOW else 130
        self.how_it_works.setMinimumHeight(smallest)
        self.how_it_works.setMaximumHeight(max(round(HOW_IT_WORKS_SHARE * self.height()), smallest))

    def _on_preview(self, preview: Preview) -> None:
        if not self._state.camera_open:  # it was on its way when the camera closed
            self._drop_picture()
            return
        if self._state.fault:
            self._stalled.start()
        self._no_picture.hide()
        caption = caption_at(preview.position_seconds) if self._state.is_demo else ""
        if caption != self._picture.marks.caption:
            self._picture.set_marks(replace(self._picture.marks, caption=caption))
            announce(self, caption)

    def _place_on_picture(self) -> None:
        area = self._picture.area.toRect()
        self._no_picture.setGeometry(area)
        inset = QRect(QPoint(), area.size() * SILHOUETTE_SHARE)
        inset.moveTopRight(area.topRight() + QPoint(-10, 10))
        self._silhouette.setGeometry(inset)
        self.toasts.set_room(QRect(self.pos() + QPoint(0, area.top()), self.size()))

    def _drop_picture(self) -> None:
        self._picture.clear()
        self._picture.set_marks(replace(self._picture.marks, caption=""))
        self.how_it_works.present(Snapshot())
        self._no_picture.show()
        self._hint = ""

    def _refresh(self) -> None:
        state, picture = self._state, self._picture
        if not state.camera_open:
            self._drop_picture()
        if state.fault:
            self._stalled.start()
        else:
            self._stalled.stop()
        self._no_picture.explain(state, self._presenting)
        hint = PAUSED if state.mode is Mode.PAUSED else "" if self._presenting else state.fault or self._hint
        asked = self._settings.current.show_boxes and not self._presenting
        boxes = asked or self._explaining or state.mode >= Mode.CAPTURING
        picture.set_marks(replace(picture.marks, boxes=boxes, joints=self._explaining, hint=hint))
        self._silhouette.setVisible(state.mode is Mode.CAPTURING and not self._explaining)
        self.how_it_works.setVisible(self._explaining)
        self.legend.setVisible(self._presenting and not self._explaining)
