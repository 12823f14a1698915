"""Asks about devices off the GUI thread, since a driver may be slow or hang."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Probe(QObject, Generic[T]):
    """GUI thread. `answer` is the latest one. Questions that come while one is under way are asked as one."""

    changed = Signal()
    _answered = Signal(object)

    def __init__(self, owner: QObject | None, question: Callable[[], T], answer: T) -> None:
        super().__init__(owner)
        self._question, self.answer = question, answer
        self._is_asking = self._ask_again = False
        self._answered.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def ask(self) -> None:
        self._ask_again = self._is_asking
        if not self._is_asking:
            self._is_asking = True
            Thread(target=self._run, name="probe", daemon=True).start()

    def _run(self) -> None:
        answer = self.answer
        try:
            answer = self._question()
        finally:
            with suppress(RuntimeError):  # its owner is gone
                self._answered.emit((answer,))

    def _take(self, boxed: tuple[T]) -> None:
        self._is_asking = False
        if boxed[0] != self.answer:
            (self.answer,) = boxed
            self.changed.emit()
        if self._ask_again:
            self.ask()
