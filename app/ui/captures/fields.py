"""The fields that name a capture's label and person."""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox, QLineEdit

from handcue.app.ui.widgets import named
from handcue.inference.captures.capture import MAX_LABEL
from handcue.inference.gestures import EMOJI, NONE


def name_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    return named(QLineEdit(text, maxLength=MAX_LABEL, placeholderText=placeholder), name)


def label_box(current: str = NONE, choices: Iterable[str] = (NONE, *EMOJI)) -> QComboBox:
    """Typed or picked."""
    box = named(QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert), "Label")
    box.setLineEdit(name_field("Label"))
    box.setCompleter(None)  # type: ignore[arg-type]  # it would turn "thumb" into "thumb_up"
    box.addItems(list(choices))
    box.setCurrentText(current)
    return box
