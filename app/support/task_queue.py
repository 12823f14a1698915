"""Slow work, such as writing to disk, done in order and off the GUI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from handcue.app.support.errors import explain

T = TypeVar("T")


class TaskQueue(QObject):
    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(1, "handcue-tasks")
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], T], then: Callable[[T], object] = lambda _: None) -> None:
        """`then` runs on the GUI thread, unless the work fails."""
        if not self._closed:
            self._pool.submit(work).add_done_callback(lambda future: self._finished.emit(future, then))

    def close(self) -> None:
        """Waits, so that nothing that the user asked to store is lost."""
        self._closed = True
        self._pool.shutdown()

    def _deliver(self, future: Future[Any], then: Callable[[Any], object]) -> None:
        if error := future.exception():
            self.failed.emit(explain(error))
        elif not self._closed:
            then(future.result())
