"""What the user can ask for. The window, the tray, the hotkeys and `handcue remote` all call this."""

from PySide6.QtCore import QObject, Signal

from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.switches import Switches

HOUR_SECONDS = 3600


class Commands(QObject):
    """GUI thread. What another part carries out is a signal, which the session connects."""

    take_back_asked = Signal()
    wrong_asked = Signal()
    lower_hand_asked = Signal()
    react_asked = Signal(str)
    camera_asked = Signal()

    def __init__(self, state: State, settings: SettingsStore, switches: Switches) -> None:
        super().__init__()
        self._state, self._settings, self._switches = state, settings, switches

    def pause(self) -> None:
        self._switches.pause()

    def pause_for_an_hour(self) -> None:
        self._switches.pause(HOUR_SECONDS)

    def resume(self) -> None:
        self._switches.resume()

    def toggle_pause(self) -> None:
        (self.resume if self._state.paused else self.pause)()

    def set_quiet(self, quiet: bool) -> None:
        """In quiet mode, only a raised hand counts."""
        self._settings.change(quiet=quiet)

    def camera_on(self) -> None:
        self._switches.set_camera(True)
        self.camera_asked.emit()

    def camera_off(self) -> None:
        """Releases the device, in every running copy. The virtual camera goes black."""
        self._switches.set_camera(False)

    def take_back(self) -> None:
        self.take_back_asked.emit()

    def wrong(self) -> None:
        """Takes the last reaction back, as one that should not have fired."""
        self.wrong_asked.emit()

    def lower_hand(self) -> None:
        self.lower_hand_asked.emit()

    def react(self, emoji: str) -> None:
        """Sends an emoji with no gesture."""
        self.react_asked.emit(emoji)

    def status(self) -> dict[str, bool | str]:
        self._switches.follow()
        state = self._state
        return {
            "paused": state.paused,
            "camera": state.camera_on,
            "camera_open": state.camera_open,
            "hand_raised": state.hand_raised,
            "quiet": self._settings.current.quiet,
            "mode": state.mode.name.lower(),
            "virtual_camera": state.virtual_camera,
            "meeting": state.meeting,
            "fault": state.fault,
        }
