"""The virtual camera, and the meeting app's shortcuts."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QVBoxLayout, QWidget

from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.app.outputs.meeting.shortcuts import PRESETS
from handcue.app.session import Session
from handcue.app.settings import Meeting
from handcue.app.ui.widgets import filled, named, switch, text_label
from handcue.inference import HandcueError
from handcue.inference.gestures import RAISES, title

_OFF = "Others see your reactions when the meeting app uses the virtual camera."
_TITLES, _PROGRAMS, _RAISE = "Window title", "Program", "Raise hand"


class MeetingPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.state = text_label(_OFF)
        self.camera = switch("Virtual camera", session.settings.virtual_camera, self._switch_camera)
        self.apps = named(QComboBox(), "Meeting app for shortcuts")
        self.apps.addItems(["Off", *PRESETS])
        self.apps.setCurrentText(session.settings.meeting.app if session.settings.meeting else "Off")
        self.apps.textActivated.connect(self._pick)
        self._fields = QWidget()
        self._form = QFormLayout(self._fields, verticalSpacing=3)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.lines: dict[str, QLineEdit] = {}  # by caption, or by gesture
        self._gestures: list[str] = []
        filled(
            QVBoxLayout(self), self.camera, self.state, QLabel("Press the shortcuts of"), self.apps, self._fields, None
        )
        self._fill()
        session.pipeline.broadcast_changed.connect(self._on_broadcast)
        session.library.lessons_changed.connect(self._fill)

    def _switch_camera(self, on: bool) -> None:
        self.state.setText("Starting…" if on else _OFF)
        self._session.change(virtual_camera=on)

    def _on_broadcast(self, text: str, works: bool) -> None:
        message = f"In the meeting app, pick this camera: {text}" if works else text
        if message != self.state.text() and self.camera.isChecked():
            self.state.setText(message)
            (self._session.noted if works else self._session.told).emit(message)

    def _pick(self, app: str) -> None:
        meeting = self._session.settings.meeting
        if meeting is None or meeting.app != app:
            self._session.change(meeting=PRESETS.get(app))
            self._fill()

    def _fill(self) -> None:
        meeting = self._session.settings.meeting
        self._fields.setVisible(meeting is not None)
        if meeting is None:
            return
        self._gestures = [gesture for gesture in self._session.gestures if gesture not in RAISES]
        texts = {_TITLES: meeting.titles, _PROGRAMS: meeting.programs, _RAISE: meeting.raise_key}
        for name, text in (texts | {gesture: meeting.keys.get(gesture, "") for gesture in self._gestures}).items():
            if name not in self.lines:
                self.lines[name] = line = named(QLineEdit(), title(name) if name in texts else f"Key for {title(name)}")
                line.editingFinished.connect(self._save)
                self._form.addRow(text_label(title(name)), line)
            self.lines[name].setText(text)
            self.lines[name].setCursorPosition(0)

    def _save(self) -> None:
        texts = {name: line.text().strip() for name, line in self.lines.items()}
        keys = {gesture: texts[gesture] for gesture in self._gestures if texts[gesture]}
        try:
            for shortcut in filter(None, [texts[_RAISE], *keys.values()]):
                Chord.parse(shortcut)
        except HandcueError as error:
            self._session.told.emit(f"Not saved: {error}.")
            return
        if meeting := self._session.settings.meeting:
            self._session.change(meeting=Meeting(meeting.app, texts[_TITLES], texts[_PROGRAMS], texts[_RAISE], keys))
