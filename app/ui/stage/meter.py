"""Frames a second and CPU, for those who ask. It measures only while it is shown."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from handcue.app.ui.stage.picture import Picture
from handcue.app.ui.widgets.controls import of_kind


class Meter(QLabel):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # it takes only spare room
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setToolTip("Frames a second, and the share of one CPU core")
        of_kind(self, "hint")
        self._picture = picture
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._last = self._reading()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _reading(self) -> tuple[float, float, int]:
        return time.monotonic(), time.process_time(), self._picture.frames_shown

    def _update(self) -> None:
        before, self._last = self._last, self._reading()
        seconds, cpu_seconds, frames = (new - old for new, old in zip(self._last, before, strict=True))
        self.setText(f"{frames / seconds:.0f} frames/s · CPU {cpu_seconds / seconds:.0%}")
