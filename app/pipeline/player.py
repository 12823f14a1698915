"""Decides which source plays, and when the camera is open."""

from PySide6.QtCore import QObject, Signal

from handcue.app.pipeline.pipeline import Pipeline
from handcue.app.settings_store import SettingsStore
from handcue.app.sources.camera import Camera, ask_permission
from handcue.app.sources.source import DEMO, Source
from handcue.app.state import State


class Player(QObject):
    """GUI thread."""

    changed = Signal()  # the source

    def __init__(self, source: Source | None, pipeline: Pipeline, state: State, settings: SettingsStore) -> None:
        super().__init__()
        self.source = source or Camera(device=settings.current.camera)
        self._pipeline, self._state, self._settings = pipeline, state, settings

    def play(self, source: Source) -> None:
        """A camera that is picked by name is remembered."""
        if isinstance(source, Camera):
            ask_permission()
            if source.device:
                self._settings.change(camera=source.device)
        self.source = source
        self._state.is_demo, self._state.camera_open = source == DEMO, True
        self._pipeline.set_background(None)
        self._pipeline.play(source)
        self.changed.emit()
