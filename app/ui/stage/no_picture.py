"""Stands in the picture's place while there is none, and says why."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.state import State
from handcue.app.ui.widgets import button, filled
from handcue.app.ui.widgets.controls import announce, as_markup, message_label, of_kind
from handcue.app.ui.widgets.icons import IconLabel, icon


def _why(state: State, presenting: bool) -> str:
    if not state.camera_on:
        return "The camera is off."
    if state.fault:
        return "Waiting for the camera…" if presenting else f"{state.fault}\nHandcue keeps trying."
    return "Starting the camera…"


class NoPicture(QWidget):
    def __init__(self, turn_camera_on: Callable[[], object], play_demo: Callable[[], object]) -> None:
        super().__init__()
        self.text = ""
        self._label = of_kind(message_label(), "on-picture")
        self._label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.camera_button = button("Turn the camera on", turn_camera_on, primary=True)
        self.demo_button = button("Try the demo", play_demo, "play", primary=True)
        picture = filled(QHBoxLayout(), None, IconLabel(icon("camera-off", "muted"), 36), None)
        buttons = filled(QHBoxLayout(), None, self.camera_button, self.demo_button, None)
        filled(QVBoxLayout(self), None, picture, self._label, buttons, None).setSpacing(10)

    def explain(self, state: State, presenting: bool) -> None:
        """An audience is shown no error."""
        if (text := _why(state, presenting)) != self.text:
            self.text = text
            self._label.setText(as_markup(text))
            announce(self, text if state.fault or not state.camera_on else "")
        self.camera_button.setVisible(not state.camera_on)
        self.demo_button.setVisible(state.camera_on and bool(state.fault) and not (presenting or state.is_demo))
