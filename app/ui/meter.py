"""Frames a second and CPU, for the status bar."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel

from handcue.app.ui.picture import Picture
from handcue.app.ui.widgets import named


class Meter(QLabel):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        named(self, "Frames a second and CPU")
        self._picture = picture
        self._last = self._reading()
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._update)
        timer.start()

    def _reading(self) -> tuple[float, float, int]:
        return time.monotonic(), time.process_time(), self._picture.frames_painted

    def _update(self) -> None:
        before, self._last = self._last, self._reading()
        seconds, cpu_seconds, frames = (new - old for new, old in zip(self._last, before, strict=True))
        self.setText(f"{frames / seconds:.0f} frames/s · CPU {cpu_seconds / seconds:.0%} of one core")
