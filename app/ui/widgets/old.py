"""Widgets of the window that is being replaced."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout

from handcue.app.ui.widgets import button, filled, named, text_label

MORE_EMOJI = ("❤️", "👏", "🎉", "😂", "😮", "🤔", "🙏", "🔥", "⭐", "💯", "☕", "🖖", "🤞", "✅", "❓")


def typed_or_picked(name: str, choices: list[str], current: str, max_length: int) -> QComboBox:
    box = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), name)
    box.setCompleter(None)  # type: ignore[arg-type]  # it would turn "thumb" into "thumb_up"
    box.addItems(list(dict.fromkeys(choices)))
    box.setCurrentText(current)
    if line := box.lineEdit():
        line.setMaxLength(max_length)
    return box


def emoji_box(name: str, current: str) -> QComboBox:
    return typed_or_picked(name, [current, "👍", *MORE_EMOJI], current, max_length=16)


class Notice(QFrame):
    """A message that stays until it is dismissed."""

    def __init__(self, dismiss_text: str, dismissed: Callable[[], object] = lambda: None) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.hide()
        self.label = text_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button(dismiss_text, dismissed)
        self.button.clicked.connect(self.hide)
        filled(QHBoxLayout(self), self.label, self.button).setStretch(0, 1)
        self.setStyleSheet("Notice { background: rgba(255, 190, 40, 50); border-radius: 6px }")

    def tell(self, message: str) -> None:
        self.label.setText(message)
        self.show()
