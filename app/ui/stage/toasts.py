"""Messages over the picture. A status fades by itself; a warning or a question waits for the user."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QRect, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from handcue.app.ui.widgets import button, filled, icon_button
from handcue.app.ui.widgets.controls import announce, as_markup, message_label, of_kind
from handcue.app.ui.widgets.icons import IconLabel, icon

MAX_WIDTH, MARGIN = 520, 12
MAX_WAITING = 20
STATUS_MS, MS_PER_LETTER = 2500, 45


@dataclass(frozen=True)
class Notice:
    """A warning, or with `yes` a question."""

    text: str
    yes: str = ""
    no: str = ""
    accept: Callable[[], object] = field(default=lambda: None, compare=False)


class _Toast(QFrame):
    def __init__(self, parent: QWidget, label: QLabel) -> None:
        super().__init__(parent)
        self._label = label
        of_kind(self, "toast").hide()

    def place(self, room: QRect, text: str, beside_text: int) -> None:
        """At the top of the room, in the middle."""
        self._label.setText(as_markup(text))
        wanted = self._label.fontMetrics().horizontalAdvance(text.replace("`", "mm")) + beside_text
        width = min(max(wanted, self.minimumSizeHint().width()), MAX_WIDTH, room.width())
        self.setGeometry(room.center().x() - width // 2, room.top(), width, self.heightForWidth(width))
        self.show()
        self.raise_()


class Toasts(QObject):
    """At most one status and one notice show at a time, on the parent."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent = parent
        self.status = ""
        self.notices: deque[Notice] = deque(maxlen=MAX_WAITING)  # the last one is shown
        self._room, self._held = QRect(), False
        self._status_timer = QTimer(self, singleShot=True)
        self._status_timer.timeout.connect(lambda: self.show_status(""))
        status_label, notice_label = message_label(), message_label()
        self.status_toast, self.notice_toast = _Toast(parent, status_label), _Toast(parent, notice_label)
        filled(QHBoxLayout(self.status_toast), status_label).setContentsMargins(14, 8, 14, 8)
        self.yes = button("", self._accept, primary=True)
        self.no, self.dismiss = button("", self._drop), icon_button("close", "Dismiss", self._drop)
        self._warning_icon = IconLabel(icon("warning", "danger"))
        row = filled(QHBoxLayout(), self._warning_icon, notice_label, self.dismiss)
        row.setStretch(1, 1)
        row.setSpacing(10)
        answers = filled(QHBoxLayout(), None, self.no, self.yes)
        filled(QVBoxLayout(self.notice_toast), row, answers).setContentsMargins(14, 10, 10, 10)

    def show_status(self, text: str) -> None:
        self.status = text
        if text:
            self._status_timer.start(STATUS_MS + MS_PER_LETTER * len(text))
        announce(self._parent, text)
        self._lay_out()

    def warn(self, text: str) -> None:
        self.add(Notice(text))

    def withdraw(self, text: str) -> None:
        if Notice(text) in self.notices:
            self.notices.remove(Notice(text))
            self._lay_out()

    def add(self, notice: Notice) -> None:
        """It replaces one that says the same."""
        if notice in self.notices:
            self.notices.remove(notice)
        self.notices.append(notice)
        if notice.yes or QApplication.activeWindow():  # otherwise the desktop's notification is read out
            announce(self._parent, notice.text)
        self._lay_out()

    def hold(self, held: bool) -> None:
        """Keeps messages from an audience. Warnings and questions show afterwards."""
        self._held = held
        self._lay_out()

    def set_room(self, room: QRect) -> None:
        self._room = room.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        self._lay_out()

    def _accept(self) -> None:
        accept = self.notices[-1].accept
        self._drop()
        accept()

    def _drop(self) -> None:
        self.notices.pop()
        self._parent.window().setFocus()
        self._lay_out()

    def _lay_out(self) -> None:
        room = QRect(self._room)
        if self.notices and not self._held:
            notice = self.notices[-1]
            for answer, text in ((self.yes, notice.yes), (self.no, notice.no)):
                answer.setText(text.replace("&", "&&"))
                answer.setVisible(bool(text))
            for part in (self._warning_icon, self.dismiss):
                part.setVisible(not notice.yes)
            self.notice_toast.place(room, notice.text, beside_text=110)
            room.setTop(self.notice_toast.geometry().bottom() + MARGIN // 2)
        else:
            self.notice_toast.hide()
        if self.status and not self._held:
            self.status_toast.place(room, self.status, beside_text=36)
        else:
            self.status_toast.hide()
