"""Says reactions aloud, with the system's own voice."""

from PySide6.QtCore import QObject

from handcue.app.support.extras import install_hint
from handcue.inference import HandcueError


class Speech:
    def __init__(self, parent: QObject) -> None:
        try:
            from PySide6.QtTextToSpeech import QTextToSpeech
        except ImportError as error:
            raise HandcueError(f"Speech needs an extra: {install_hint('speech')}.") from error
        self._voice = QTextToSpeech(parent)
        if self._voice.state() == QTextToSpeech.State.Error:
            raise HandcueError(f"No voice is there ({self._voice.errorString()}). On Linux, install speech-dispatcher.")

    def say(self, text: str) -> None:
        self._voice.say(text)
