"""Fine-tunes the model on the captures, shows the verdict, and offers the switch."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QProgressBar, QVBoxLayout, QWidget

from handcue.app.captures.improving import Improving, is_installed
from handcue.app.captures.library import CaptureLibrary
from handcue.app.support.extras import install_hint
from handcue.app.ui.widgets import button, filled, heading, named, text_label

ABOUT = (
    "Handcue learns from most of your captures, tests the new model on the rest and on the real hands that it "
    "remembers, and says whether it is better. It takes a minute or two. Nothing changes until you switch."
)
HEADINGS = {"": "No model was made", "better": "The new model is better", "worse": "The new model is worse"}
UNPROVEN = "The new model is not shown to be better"


class ImproveDialog(QDialog):
    def __init__(self, library: CaptureLibrary, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: improve the model")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 600)
        self._library, self._run = library, Improving(library.store.folder, library.model, self)
        self.title, self.summary = heading("Improve the model", large=True), text_label(ABOUT)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.progress, self.log = named(QProgressBar(), "Progress"), named(QPlainTextEdit(readOnly=True), "Details")
        self.log.setStyleSheet(
            f'font-family: "{QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()}"'
        )
        self.go, self._close = button("Start", self._start, "play", primary=True), button("Cancel", self.reject)
        self.use, self.anyway = button("Switch to it", self._use, "check", True), button("Switch anyway", self._use)
        self._report = button("Open the report", self._open_report)
        buttons = filled(QHBoxLayout(), self._report, None, self._close, self.anyway, self.use, self.go)
        filled(QVBoxLayout(self), self.title, self.summary, self.progress, self.log, buttons).setStretch(3, 1)
        for widget in (self.progress, self.use, self.anyway, self._report):
            widget.hide()
        if not is_installed():
            self.summary.setText(f"This needs the train extra: {install_hint('train')}.")
            self.go.setEnabled(False)
        self._run.progressed.connect(self._show_step)
        self._run.printed.connect(self._show_log)
        self._run.finished.connect(self._show_verdict)

    def done(self, result: int) -> None:
        self._run.stop()
        super().done(result)

    def _start(self) -> None:
        self.go.hide()
        self._show_step(1, 0, "Starting…")
        self._run.start()

    def _show_step(self, step: int, steps: int, what: str) -> None:
        self.summary.setText(what)
        self.progress.setRange(0, steps)
        self.progress.setValue(step - 1)
        self.progress.show()

    def _show_log(self, text: str) -> None:
        self.log.setPlainText(text)
        self.log.verticalScrollBar().setValue(self.log.verticalScrollBar().maximum())

    def _show_verdict(self, verdict: str, reason: str) -> None:
        self.progress.hide()
        self.title.setText(HEADINGS.get(verdict, UNPROVEN))
        self.summary.setText(reason)
        self._close.setText("Keep the present model")
        self.use.setVisible(verdict == "better")
        self.anyway.setVisible(verdict not in ("", "better"))
        self._report.setVisible((self._run.folder / "report.html").exists())

    def _open_report(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._run.folder / "report.html"))

    def _use(self) -> None:
        self._library.model_chosen.emit(str(self._run.folder))
        self._library.messages.status.emit("The new model is in use. Settings, under Model, switches back.")
        self.accept()
