"""What is missing on this computer and why, with a button where Handcue can mend it."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from handcue.app.state import State


class CheckList(QWidget):
    def __init__(self, state: State, topic: str) -> None:
        super().__init__()
        self._state, self._topic = state, topic
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
