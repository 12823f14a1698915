"""Collects Python's garbage on the GUI thread alone.

Python collects on whichever thread happens to allocate. A Qt object that dies on another thread than its own leaves
its timers running, and the next one to fire crashes the app.
"""

import gc

from PySide6.QtCore import QObject, QTimer

CHECK_MS = 1000
NEW_OBJECTS = 700  # as in Python's own rule


class GarbageCollector(QObject):
    def __init__(self) -> None:
        super().__init__()
        self._rounds = 0
        self._timer = QTimer(self, interval=CHECK_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        gc.disable()

    def close(self) -> None:
        self._timer.stop()
        gc.enable()

    def _collect(self) -> None:
        if gc.get_count()[0] > NEW_OBJECTS:
            self._rounds += 1
            gc.collect(2 if self._rounds % 100 == 0 else 1 if self._rounds % 10 == 0 else 0)
