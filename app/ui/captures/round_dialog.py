"""Sets up a guided round: who, how many captures, and the list of prompts."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QPlainTextEdit, QSpinBox, QVBoxLayout, QWidget

from handcue.app.captures.guided import GuidedRound
from handcue.app.captures.prompts import LISTS, parse_prompts
from handcue.app.captures.recorder import Recorder
from handcue.app.ui.captures.fields import name_field
from handcue.app.ui.widgets import button, filled, form, heading, hint_label, named, text_label
from handcue.inference import HandcueError
from handcue.inference.io.files import read_text

TARGET, MAX_TARGET = 72, 5000
ABOUT = (
    "Handcue asks for each line, close up and then from farther away, and captures it with no key pressed. "
    "Make sure that the person agrees: the pictures show their face."
)
SYNTAX = "One prompt a line. It is stored as “none”, unless the line ends with a label, as in “Thumb up = thumb_up”."


class RoundDialog(QDialog):
    def __init__(self, guided: GuidedRound, recorder: Recorder, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: guided round")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(540, 640)
        self._round, self._recorder = guided, recorder
        self.person = name_field("Person", recorder.person, "A name or a code, such as p07")
        self.target = QSpinBox(minimum=1, maximum=MAX_TARGET, value=guided.target or TARGET, suffix=" captures")
        self.prompts, self.summary = named(QPlainTextEdit(tabChangesFocus=True), "Prompts"), text_label()
        self.go = button("Start", self._start, "play", primary=True)
        self.go.setDefault(True)
        lists = [button(name, partial(self.prompts.setPlainText, text)) for name, text in LISTS.items()]
        filled(
            QVBoxLayout(self),
            heading("Guided round", large=True),
            hint_label(ABOUT),
            form(("&Person", self.person), ("&Target", self.target)),
            filled(QHBoxLayout(), *lists, None, button("Open…", self._open, "import")),
            self.prompts,
            hint_label(SYNTAX),
            self.summary,
            filled(QHBoxLayout(), None, button("Cancel", self.reject), self.go),
        )
        self.prompts.textChanged.connect(self._check)
        self._load(None)
        self.person.setFocus()

    def _open(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Open a list of prompts", "", "Text (*.txt);;All files (*)")[0]:
            self._load(Path(path))

    def _load(self, path: Path | None) -> None:
        try:
            self.prompts.setPlainText(read_text(path) if path else self._round.last_list())
        except HandcueError as error:
            self.summary.setText(str(error))

    def _check(self) -> None:
        try:
            labels = Counter(prompt.label for prompt in parse_prompts(self.prompts.toPlainText()))
            self.summary.setText("Prompts: " + ", ".join(f"{n} for “{label}”" for label, n in labels.most_common(12)))
        except HandcueError as error:
            self.summary.setText(f"{error}.")

    def _start(self) -> None:
        self._recorder.person = self.person.text()
        try:
            self._round.start(self.prompts.toPlainText(), self.target.value())
        except HandcueError as error:
            self.summary.setText(f"{error}.")
        else:
            self.accept()
