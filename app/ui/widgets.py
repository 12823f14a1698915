"""Small widgets that several panels use."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from handcue.inference.captures.capture import MAX_LABEL
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI, GESTURES, NONE

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)

MORE_EMOJI = ("❤️", "👏", "🎉", "😂", "😮", "🤔", "🙏", "🔥", "⭐", "💯", "☕", "🖖", "🤞", "✅", "❓")
_FORMATS = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_BGR888, 4: QImage.Format.Format_RGB32}


def as_qimage(image: Image) -> QImage:
    """A view of the array, which must outlive it."""
    return QImage(image.data, image.shape[1], image.shape[0], image.strides[0], _FORMATS[image.strides[1]])


def as_pixmap(image: Image) -> QPixmap:
    return QPixmap.fromImage(as_qimage(np.ascontiguousarray(image)).copy())


def text_label(text: str = "") -> QLabel:
    """Never read as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def by_tab_only(widget: W) -> W:
    """A click does not take the focus, so Space goes on capturing."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    made = by_tab_only(QPushButton(text, autoDefault=False))
    made.clicked.connect(lambda: clicked())
    return made


def switch(text: str, on: bool, toggled: Callable[[bool], object]) -> QCheckBox:
    made = by_tab_only(named(QCheckBox(text.replace("&", "&&")), text))
    made.setChecked(on)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made


def filled(layout: L, *parts: QWidget | QBoxLayout | None) -> L:
    """None is a stretch."""
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def typed_or_picked(name: str, choices: list[str], current: str, max_length: int) -> QComboBox:
    box = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), name)
    box.setCompleter(None)  # type: ignore[arg-type]  # it would turn "thumb" into "thumb_up"
    box.addItems(list(dict.fromkeys(choices)))
    box.setCurrentText(current)
    if line := box.lineEdit():
        line.setMaxLength(max_length)
    return box


def emoji_box(name: str, current: str) -> QComboBox:
    return typed_or_picked(name, [current, *EMOJI.values(), *MORE_EMOJI], current, max_length=16)


def label_box(current: str, known: list[str]) -> QComboBox:
    return typed_or_picked("Label", [NONE, *GESTURES, *known], current, MAX_LABEL)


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
