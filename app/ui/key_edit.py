"""A field that records one shortcut."""

import sys

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit

from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.inference import HandcueError

# On macOS, Qt calls the Command key Ctrl, and the Control key Meta.
_CTRL, _CMD = ("Meta", "Ctrl") if sys.platform == "darwin" else ("Ctrl", "Meta")
_QT_NAMES = {"ctrl": _CTRL, "cmd": _CMD, "alt": "Alt", "shift": "Shift"}


class KeyEdit(QKeySequenceEdit):
    picked = Signal(str)  # by the user, as the settings store it; empty for none

    def __init__(self) -> None:
        super().__init__(maximumSequenceLength=1, clearButtonEnabled=True)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.keySequenceChanged.connect(self._on_changed)

    def show_key(self, text: str) -> None:
        try:
            chord = Chord.parse(text)
            sequence = QKeySequence("+".join([*(_QT_NAMES[name] for name in chord.modifiers), chord.key]))
        except HandcueError:
            sequence = QKeySequence()
        self.blockSignals(True)
        self.setKeySequence(sequence)
        self.blockSignals(False)

    def _on_changed(self, sequence: QKeySequence) -> None:
        stored_names = {_CTRL: "Ctrl", _CMD: "Cmd" if sys.platform == "darwin" else "Meta"}
        self.picked.emit("+".join(stored_names.get(part, part) for part in sequence.toString().split("+")))
