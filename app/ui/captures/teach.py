"""Teach a gesture: name it, pick an emoji, hold it for ten captures."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QLineEdit, QProgressBar, QVBoxLayout, QWidget

from handcue.app.session import Session
from handcue.app.ui.widgets import MORE_EMOJI, button, emoji_box, filled, named, text_label
from handcue.inference import HandcueError, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import MAX_LABEL, Moment, Role
from handcue.inference.gestures import EMOJI, NONE, title
from handcue.inference.personalization.enrolment import look_alike

CAPTURES = 10
READY_SECONDS, GAP_SECONDS = 3.0, 0.45


class TeachDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: teach a gesture")
        self.setMinimumWidth(340)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._label = session, ""
        self._moments: list[Moment] = []
        self._due: float | None = None
        self.name, self.emoji = named(QLineEdit(maxLength=MAX_LABEL), "Name"), emoji_box("Emoji", MORE_EMOJI[0])
        self.advice = text_label(f"Handcue stores {CAPTURES} captures of you making it, on this computer only.")
        self._progress = named(QProgressBar(maximum=CAPTURES, value=0, format="%v of %m"), "Captures")
        self.go = button("Start", self._go)
        self.go.setDefault(True)
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow("&Emoji", self.emoji)
        buttons = filled(QHBoxLayout(), None, self.go, button("Cancel", self.reject))
        filled(QVBoxLayout(self), self.advice, self._progress, buttons).insertLayout(0, form)
        self.move(parent.frameGeometry().right() - self.minimumWidth(), parent.frameGeometry().top() + 80)
        self.name.setFocus()
        session.teaching = True
        session.pipeline.looked.connect(self._on_looked)

    def done(self, result: int) -> None:
        self._session.teaching, self._label = False, ""
        super().done(result)

    def _go(self) -> None:
        if len(self._moments) == CAPTURES:
            self._store()
            return
        try:
            label = captures.clean_label(self.name.text())
            if label in (NONE, *EMOJI):
                raise HandcueError("give it a name that no built-in gesture has")
            if not self.emoji.currentText().strip():
                raise HandcueError("give it an emoji")
        except HandcueError as error:
            self.advice.setText(f"Not yet: {error}.")
            return
        self._label = label
        self._session.set_paused(False)
        for widget in (self.go, self.name, self.emoji):
            widget.setEnabled(False)

    def _on_looked(self, result: Result, moment: Moment, seconds: float) -> None:
        if not self._label or len(self._moments) == CAPTURES:
            return
        self._due = self._due or seconds + READY_SECONDS
        if seconds < self._due:
            if not self._moments:
                self.advice.setText(f"Make the gesture. Starting in {math.ceil(self._due - seconds)}…")
        elif len(moment.hands[-1]) != 1:
            self.advice.setText("Show one hand only." if moment.hand else "Show your hand to the camera.")
        else:
            self.advice.setText("Hold it. Slowly turn it a little, and move it nearer and farther.")
            self._moments.append(moment)
            self._due = seconds + GAP_SECONDS
            self._progress.setValue(len(self._moments))
            if len(self._moments) == CAPTURES:
                self._review()

    def _review(self) -> None:
        if near := look_alike(self._label, [moment.hands[-1][0] for moment in self._moments]):
            self.advice.setText(f"This is very like “{title(near)}”, and would take its place. Nothing is stored yet.")
            self.go.setText("Keep it anyway")
            self.go.setEnabled(True)
        else:
            self._store()

    def _store(self) -> None:
        session, moments, label = self._session, self._moments, self._label
        encode = partial(
            captures.encode, model_version=session.recognizer.model_version, emoji=self.emoji.currentText().strip()
        )
        done = f"“{title(label)}” is taught. Try it."
        session.library.add(Role.TAUGHT, label, lambda: list(map(encode, moments)), lambda _: session.noted.emit(done))
        self.accept()
