"""The list behind the gallery: the captures that pass a filter, in an order."""

from collections.abc import Collection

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
        self._is_reading = self._is_stale = False
        self._changed: set[str] | None = set()  # the ids of those to read again, or None for all
        self._tasks.failed.connect(library.messages.warning)
        library.changed.connect(self._reload)
        self._reload(())

    def choose(self, chosen: Filter, order: str) -> None:
        self.filter, self.order = chosen, order
        self.shown = sorted(chosen.apply(self.everything), key=ORDERS[order])
        self.changed.emit()

    def of_person(self, person: str) -> list[Entry]:
        """Whatever the filter, and with the person's corrections and taught captures."""
        return [summary.entry for summary in Filter(person=person).apply(self.everything)]

    def close(self) -> None:
        self._tasks.close()

    def _reload(self, changed: Collection[str] | None) -> None:
        """Changes that come during a reading are taken together in the next."""
        self._changed = None if changed is None or self._changed is None else self._changed.union(changed)
        self._is_stale = self._is_reading
        if not self._is_reading:
            store, stale, known = self._library.store, self._changed, self._known
            self._is_reading, self._changed = True, set()

            def summary(entry: Entry) -> Summary:
                is_current = stale is not None and entry.id not in stale and entry in known
                return known[entry] if is_current else summarize(store, entry)

            self._tasks.run(lambda: {entry: summary(entry) for entry in store.entries()}, self._set)

    def _set(self, summaries: dict[Entry, Summary]) -> None:
        self._known, self._is_reading = summaries, False
        self.everything, self.is_loaded = list(summaries.values()), True
        self.loaded.emit()
        self.choose(self.filter, self.order)
        if self._is_stale:
            self._reload(())
