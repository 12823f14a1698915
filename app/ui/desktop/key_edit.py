"""A field that records one shortcut."""

import sys

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit

from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.inference import HandcueError

# On macOS, Qt calls the Command key Ctrl, and the Control key Meta.
_CTRL, _CMD = ("Meta", "Ctrl") if sys.platform == "darwin" else ("Ctrl", "Meta")
_QT_NAMES = {"ctrl": _CTRL, "cmd": _CMD, "alt": "Alt", "shift": "Shift"}
_STORED_NAMES = {"Meta": "Ctrl", "Ctrl": "Cmd"} if sys.platform == "darwin" else {}


class KeyEdit(QKeySequenceEdit):
    """Qt empties the field at the first key press, and reports it again at every loss of focus. Neither is a choice."""

    picked = Signal(str)  # by the user, as the settings store it; empty for none

    def __init__(self) -> None:
        super().__init__(maximumSequenceLength=1, clearButtonEnabled=True)
        self._shown, self._is_recording = QKeySequence(), False
        self.keySequenceChanged.connect(self._on_changed)

    def show_key(self, text: str) -> None:
        try:
            chord = Chord.parse(text)
            self._shown = QKeySequence("+".join([*(_QT_NAMES[name] for name in chord.modifiers), chord.key]))
        except HandcueError:
            self._shown = QKeySequence()
        self.setKeySequence(self._shown)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._is_recording = event.key() not in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        if event.key() == Qt.Key.Key_Escape:
            self.window().setFocus()
        elif self._is_recording:
            super().keyPressEvent(event)
        else:
            self.clear()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._is_recording = False
        self.setKeySequence(self._shown)

    def _on_changed(self, sequence: QKeySequence) -> None:
        if sequence != self._shown and not (self._is_recording and sequence.isEmpty()):
            self._shown, self._is_recording = QKeySequence(sequence), False
            self.picked.emit("+".join(_STORED_NAMES.get(part, part) for part in sequence.toString().split("+")))
            if not sequence.isEmpty():
                self.window().setFocus()  # or the user's next shortcut would replace this one
