"""What is missing on this computer and why, with a button where Handcue can mend it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.checks import Check, Fix, setup_checks
from handcue.app.state import State
from handcue.app.support.probe import Probe
from handcue.app.support.task_queue import TaskQueue
from handcue.app.ui.widgets import button, filled, icon
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import announce, as_markup, message_label
from handcue.app.ui.widgets.icons import IconLabel


class CheckList(QWidget):
    """It checks only while it is shown: when the state changes, and when the user comes back from another app."""

    def __init__(self, state: State, topic: str, with_passed: bool) -> None:
        super().__init__()
        self._topic, self._with_passed = topic, with_passed
        self._checks = Probe(self, lambda: setup_checks(state), list[Check]())
        self._checks.changed.connect(self._show_checks)
        self._details: list[str] = []
        self._rows, self.outcome = QWidget(), message_label()
        self._column = filled(QVBoxLayout(self), self._rows, self.outcome)
        self._column.setContentsMargins(0, 0, 0, 0)
        self.outcome.hide()
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        follow(self, self._refresh, state.changed, application.applicationStateChanged)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._checks.ask()

    def _show_checks(self) -> None:
        checks = [one for one in self._checks.answer if one.topic == self._topic]
        checks = [one for one in checks if self._with_passed or not one.ok]
        if (details := [check.detail for check in checks]) != self._details:
            old, self._rows, self._details = self._rows, QWidget(), details
            filled(QVBoxLayout(self._rows), *map(self._row, checks)).setContentsMargins(0, 0, 0, 0)
            self._column.replaceWidget(old, self._rows)
            old.deleteLater()

    def _row(self, check: Check) -> QHBoxLayout:
        label = message_label()
        label.setText(as_markup(check.detail))
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
        words = filled(QVBoxLayout(), label)
        if check.fix:
            words.addWidget(button(check.fix.label, partial(self._mend, check.fix), primary=True))
        mark = IconLabel(icon("info", "muted") if check.ok else icon("warning", "danger"))
        row = filled(QHBoxLayout(), mark, words)
        row.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
        return row

    def _mend(self, fix: Fix) -> None:
        self.setEnabled(False)
        self._tasks = TaskQueue()
        self._tasks.failed.connect(self._report)
        self._tasks.run(fix.run, lambda _: self._report(f"{fix.label}: done."))

    def _report(self, text: str) -> None:
        self._tasks.close()
        self.setEnabled(True)
        self.outcome.setText(as_markup(text))
        self.outcome.show()
        announce(self, text)
        self._refresh()
