"""The settings of a running app: saved off the GUI thread, and shared with other running copies."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import msgspec
from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from handcue.app.settings import Settings, SettingsFile, merged
from handcue.app.support.task_queue import TaskQueue
from handcue.inference.io.files import existing_parent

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
        self.is_camera_known = self._file.is_camera_known  # at the start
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
        watched = None
        while (nearest := self._nearest()) != watched:  # again, if more was made meanwhile
            if earlier := self._watcher.files() + self._watcher.directories():
                self._watcher.removePaths(earlier)
            self._watcher.addPath(str(watched := nearest))

    def _nearest(self) -> Path | None:
        with suppress(OSError):  # the settings' file has already told of a folder that cannot be entered
            return self._path if self._path.exists() else existing_parent(self._path)
        return None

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
            with suppress(OSError):  # the save will fail too, and say why
                self._path.parent.mkdir(parents=True, exist_ok=True)
        lock.tryLock(LOCK_WAIT_MS)  # to read as well, since Windows cannot replace a file that is open
        try:
            return self._file.merge(before, after)
        finally:
            lock.unlock()

    def _on_synced(self, stored: Settings) -> None:
        before, self._saving, self._is_syncing = self._saving, stored, False
        self._show(merged(stored, before, self.current))
        if self._sync_again:
            self._sync()
