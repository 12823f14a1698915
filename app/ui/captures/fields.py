"""The fields that name a capture's label and person, and the keys of the dialogs that have them."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from handcue.app.ui.widgets import named
from handcue.inference.captures.capture import MAX_LABEL
from handcue.inference.gestures import EMOJI, NONE


def name_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    return named(QLineEdit(text, maxLength=MAX_LABEL, placeholderText=placeholder), name)


def label_box(current: str = NONE) -> QComboBox:
    """Typed or picked."""
    box = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), "Label")
    box.setCompleter(None)  # type: ignore[arg-type]  # it would turn "thumb" into "thumb_up"
    box.addItems([NONE, *EMOJI])
    box.setCurrentText(current)
    if line := box.lineEdit():
        line.setMaxLength(MAX_LABEL)
    return box


def bind(widget: QWidget, keys: str, action: Callable[[], object], repeats: bool = False) -> QShortcut:
    """`keys` are separated by "; ". A field that has the focus gets its own keys first."""
    shortcut = QShortcut(widget)
    shortcut.setKeys(QKeySequence.listFromString(keys))
    shortcut.setAutoRepeat(repeats)
    shortcut.activated.connect(action)
    return shortcut
