"""The list behind the gallery: the captures that pass a filter, in an order."""

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.support.task_queue import TaskQueue
from handcue.inference.captures.capture import Entry
from handcue.inference.captures.catalogue import ORDERS, Filter, Summary, summarize


class Review(QObject):
    """GUI thread. The names are listed at once; the records are read once, on a thread of its own."""

    loaded = Signal()  # `everything` has changed
    changed = Signal()  # `shown` has

    def __init__(self, library: CaptureLibrary, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.everything = self.shown = [Summary(entry) for entry in library.store.entries()]
        self.filter, self.order, self.is_loaded = Filter(), next(iter(ORDERS)), False
        self._library, self._tasks = library, TaskQueue()
        self._known: dict[Entry, Summary] = {}
        self._is_reading = self._is_stale = self._are_records_stale = False
        self._tasks.failed.connect(library.messages.warning)
        library.changed.connect(self._reload)
        self._reload(False)

    def choose(self, chosen: Filter, order: str) -> None:
        self.filter, self.order = chosen, order
        self.shown = sorted(chosen.apply(self.everything), key=ORDERS[order])
        self.changed.emit()

    def of_person(self, person: str) -> list[Entry]:
        """Whatever the filter, and with the person's corrections and taught captures."""
        return [summary.entry for summary in Filter(person=person).apply(self.everything)]

    def close(self) -> None:
        self._tasks.close()

    def _reload(self, records_changed: bool) -> None:
        """Changes that come during a reading are taken together in the next."""
        self._are_records_stale |= records_changed
        self._is_stale = self._is_reading
        if not self._is_reading:
            store, known = self._library.store, {} if self._are_records_stale else self._known
            self._is_reading, self._are_records_stale = True, False
            self._tasks.run(
                lambda: {one: known.get(one) or summarize(store, one) for one in store.entries()}, self._set
            )

    def _set(self, summaries: dict[Entry, Summary]) -> None:
        self._known, self._is_reading = summaries, False
        self.everything, self.is_loaded = list(summaries.values()), True
        self.loaded.emit()
        self.choose(self.filter, self.order)
        if self._is_stale:
            self._reload(False)
