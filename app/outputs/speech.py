"""Says reactions aloud, with the system's own voice."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from handcue.app.settings_store import SettingsStore
from handcue.app.support.extras import install_hint
from handcue.inference import HandcueError


class Speech(QObject):
    """Follows the setting, and switches it off where there is no voice."""

    def __init__(self, settings: SettingsStore, warn: Callable[[str], object]) -> None:
        super().__init__()
        self._settings, self._warn = settings, warn
        self._voice: Any = None
        settings.changed.connect(self._follow)
        self._follow()

    def say(self, text: str) -> None:
        if self._voice:
            self._voice.say(text)

    def _follow(self) -> None:
        try:
            self._voice = (self._voice or _open_voice()) if self._settings.current.speak else None
        except HandcueError as error:
            self._warn(str(error))
            self._settings.change(speak=False)


def _open_voice() -> QObject:
    try:
        from PySide6.QtTextToSpeech import QTextToSpeech
    except ImportError as error:
        raise HandcueError(f"Speech needs an extra: {install_hint('speech')}.") from error
    voice = QTextToSpeech()
    if voice.state() == QTextToSpeech.State.Error:
        raise HandcueError(f"There is no voice ({voice.errorString()}). On Linux, install speech-dispatcher.")
    return voice
