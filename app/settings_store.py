"""The settings of a running app: saved off the GUI thread, and shared with other running copies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import msgspec
from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from handcue.app.settings import Settings, SettingsFile, merged
from handcue.app.support.task_queue import TaskQueue

LOCK_WAIT_MS = 3000

P = ParamSpec("P")


def _with_fields_of(struct: Callable[P, object]) -> Callable[[Any], Callable[Concatenate[Any, P], None]]:
    """Lets mypy check a method's keywords against a struct's fields."""
    return lambda method: method


class SettingsStore(QObject):
    """GUI thread."""

    changed = Signal()  # by this copy of the app, or by another

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        """`warn` may be called on any thread."""
        super().__init__()
        self._path, self._file, self._tasks = path, SettingsFile(path, warn), TaskQueue()
        self.current = self._saving = self._file.current
        self._is_syncing = self._sync_again = False
        self._tasks.failed.connect(warn)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._sync)
        self._watcher.directoryChanged.connect(self._on_folder_changed)
        self._watch()

    @_with_fields_of(Settings)
    def change(self, **changes: Any) -> None:
        """Applies at once, and is saved soon after."""
        self._show(msgspec.structs.replace(self.current, **changes))
        if self.current != self._saving:
            self._sync()

    def close(self) -> None:
        """Waits until every change is saved."""
        self._watcher.blockSignals(True)
        self._tasks.run(partial(self._save, self._saving, self.current))
        self._tasks.close()

    def _show(self, settings: Settings) -> None:
        if settings != self.current:
            self.current = settings
            self.changed.emit()

    def _watch(self) -> None:
        """The file, or until it exists the nearest folder. Each save replaces the file, which ends its watch."""
        nearest = str(next(path for path in (self._path, *self._path.absolute().parents) if path.exists()))
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._watcher.addPath(nearest)

    def _on_folder_changed(self) -> None:
        self._watch()
        if self._watcher.files():
            self._sync()

    def _sync(self) -> None:
        self._sync_again = self._is_syncing
        if not self._is_syncing:
            self._watch()
            self._is_syncing, before, self._saving = True, self._saving, self.current
            self._tasks.run(partial(self._save, before, self.current), self._on_synced)

    def _save(self, before: Settings, after: Settings) -> Settings:
        """Task thread."""
        lock = QLockFile(f"{self._path}.lock")
        if after != before:
            lock.tryLock(LOCK_WAIT_MS)
        try:
            return self._file.merge(before, after)
        finally:
            lock.unlock()

    def _on_synced(self, stored: Settings) -> None:
        before, self._saving, self._is_syncing = self._saving, stored, False
        self._show(merged(stored, before, self.current))
        if self._sync_again:
            self._sync()
