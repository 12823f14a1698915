"""Everything that has a key. The bars and the menu show these same actions."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from handcue.app.commands import Commands
from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.widgets import icon
from handcue.app.ui.widgets.bindings import follow


def add_action(
    window: QWidget, text: str, keys: str, run: Callable[[], object], icon_name: str = "", checkable: bool = False
) -> QAction:
    """`keys` are separated by "; ". They work whether or not a button shows the action."""
    action = QAction(text, window, autoRepeat=False, checkable=checkable)
    action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    if keys:
        action.setToolTip(f"{text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: run())
    window.addAction(action)
    return action


class CommandActions:
    """The user's commands, each showing whether it is in force."""

    def __init__(self, window: QWidget, commands: Commands, state: State, settings: SettingsStore) -> None:
        self._state, self._settings = state, settings

        def toggle_camera() -> None:
            (commands.camera_off if state.camera_on else commands.camera_on)()

        def toggle_quiet() -> None:
            commands.set_quiet(not settings.current.quiet)

        self.camera_off = add_action(window, "Camera off", "V", toggle_camera, checkable=True)
        self.pause = add_action(window, "Pause", "P", commands.toggle_pause, checkable=True)
        self.pause_for_an_hour = add_action(window, "Pause for an hour", "Shift+P", commands.pause_for_an_hour, "clock")
        self.quiet = add_action(window, "Quiet mode: only a raised hand", "Q", toggle_quiet, "moon", checkable=True)
        self.take_back = add_action(window, "Take back", "Backspace", commands.take_back, "undo")
        self.lower_hand = add_action(window, "Lower hand", "L", lambda: self._lower(commands), "hand", checkable=True)
        self.wrong = add_action(window, "That was wrong", "W", commands.wrong, "flag")
        follow(window, self._refresh, state.changed, settings.changed)

    def _lower(self, commands: Commands) -> None:
        commands.lower_hand()
        self._refresh()  # a press has toggled the button, even if no hand was up

    def _refresh(self) -> None:
        state = self._state
        self.camera_off.setChecked(not state.camera_on)
        self.camera_off.setIcon(icon("camera" if state.camera_on else "camera-off"))
        self.pause.setChecked(state.paused)
        self.pause.setIcon(icon("play" if state.paused else "pause"))
        self.quiet.setChecked(self._settings.current.quiet)
        self.lower_hand.setChecked(state.hand_raised)
