"""Decides which source plays, and keeps the camera's light off unless its picture is needed."""

from PySide6.QtCore import QObject, Signal

from handcue.app.outputs.broadcast import OutputStatus
from handcue.app.pipeline.pipeline import Pipeline
from handcue.app.settings_store import SettingsStore
from handcue.app.sources.camera import Camera, ask_permission
from handcue.app.sources.file import FileSource
from handcue.app.sources.source import DEMO, Source
from handcue.app.state import Messages, Mode, State

DEMO_WITHHELD = "The demo is not sent to the virtual camera. To send it, switch the virtual camera off and on."
CAME_ON = "Your webcam is on"


class Player(QObject):
    """GUI thread."""

    changed = Signal()  # the source
    demo_ending = Signal()

    def __init__(
        self, source: Source | None, pipeline: Pipeline, state: State, settings: SettingsStore, messages: Messages
    ) -> None:
        super().__init__()
        self.source = source or Camera(device=settings.current.camera)
        self._pipeline, self._state, self._settings, self._messages = pipeline, state, settings, messages
        self._output = OutputStatus()
        self._playing: tuple[object, ...] = ()
        self._is_started = self._is_on_standby = self._has_meeting = self._is_withheld = False
        self._is_window_coming = False
        self._was_given = source is not None
        state.is_demo = self.source == DEMO
        pipeline.output_changed.connect(self._on_output)
        for signal in (pipeline.view_changed, state.changed, settings.changed):
            signal.connect(self._update)

    def start(self, in_background: bool = False) -> None:
        """In the background, the camera stays closed until the user asks for it or a meeting does."""
        if not self._is_started:
            self._is_started, self._is_on_standby = True, in_background and not self._was_given
            self._is_window_coming = not in_background
            self._select(self.source)
            self._is_window_coming = False

    def play(self, source: Source) -> None:
        """The user's choice. A camera that is picked by name is remembered. One that is switched off stays off."""
        self._select(source)
        self.end_standby()
        if isinstance(source, Camera) and source.device:
            self._settings.change(camera=source.device)

    def end_standby(self) -> None:
        """The user has asked for the camera."""
        self._is_on_standby = False
        self._update()

    def set_meeting_found(self, found: bool) -> None:
        self._has_meeting = found
        self._update()

    def close(self) -> None:
        self._is_started = False

    def _select(self, source: Source) -> None:
        if self._state.is_demo and source != DEMO:
            self.demo_ending.emit()
        self.source = source
        self._is_withheld = source == DEMO and self._settings.current.virtual_camera
        self._update()
        self._state.is_demo = source == DEMO
        if self._is_withheld:
            self._messages.status.emit(DEMO_WITHHELD)
        self.changed.emit()

    def _on_output(self, status: OutputStatus) -> None:
        self._output = status
        self._state.virtual_camera_fault, self._state.virtual_camera = status.fault, status.device
        self._update()
        if status.fault:
            self._messages.warning.emit(status.fault)

    def _is_needed(self) -> bool:
        output, is_reacting = self._output, self._state.mode is Mode.REACTING
        if self._pipeline.controls.view_wh or self._state.mode > Mode.PAUSED:
            return True
        if self._settings.current.virtual_camera and output == OutputStatus():
            return False  # it will soon be known whether anyone reads it
        if output.is_read is None:
            return (self._has_meeting or not self._is_on_standby) and (is_reacting or bool(output.device))
        return output.is_read or (is_reacting and self._has_meeting)

    def _update(self) -> None:
        """Setting the state calls this again, so it is set only after the work."""
        if not self._is_started:
            return
        state, settings = self._state, self._settings.current
        self._is_on_standby &= not self._pipeline.controls.view_wh
        self._is_withheld &= settings.virtual_camera
        source = self.source.set_up(settings) if isinstance(self.source, Camera) else self.source
        is_open = state.camera_on and self._is_needed()
        playing = source, source.setup if isinstance(source, Camera) else None, is_open, self._is_withheld
        if playing != self._playing:
            self._playing = playing
            if is_open and isinstance(source, Camera):
                ask_permission()
            self._pipeline.play(source, is_open, self._is_withheld)
        self._pipeline.set_output(settings.output_device if settings.virtual_camera else None)
        was_open, state.camera_open = state.camera_open, is_open
        if is_open and not was_open:
            self._tell_if_unseen()

    def _tell_if_unseen(self) -> None:
        if not (self._pipeline.controls.view_wh or self._is_window_coming or isinstance(self.source, FileSource)):
            why = ": a program is using the virtual camera." if self._output.is_read else ", to watch for gestures."
            self._messages.notification.emit(CAME_ON + why)
