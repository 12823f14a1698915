"""Labels, buttons and boxes."""

import html
import re
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction, QIcon
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from handcue.app.ui.widgets.icons import icon

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def of_kind(widget: W, kind: str) -> W:
    """Picks one of the variants in theme.qss."""
    widget.setProperty("kind", kind)
    return widget


def by_tab_only(widget: W) -> W:
    """A click does not take the focus, so Space goes on capturing."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def text_label(text: str = "") -> QLabel:
    """Never read as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def as_markup(message: str) -> str:
    """A message for a label, with its `commands` in a fixed-width font. The rest stays text."""
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message))
    return f'<p style="white-space: pre-wrap">{text}</p>'


def message_label() -> QLabel:
    """Takes `as_markup` text, which the user can copy."""
    label = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
    label.setMinimumWidth(60)  # or one long path would widen the window
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label


def announce(widget: QWidget, message: str) -> None:
    """To screen readers."""
    if message:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, message))


def hint_label(text: str = "") -> QLabel:
    return of_kind(text_label(text), "hint")


def heading(text: str = "", large: bool = False) -> QLabel:
    return of_kind(text_label(text), "title" if large else "heading")


def button(text: str, clicked: Callable[[], object], icon_name: str = "", primary: bool = False) -> QPushButton:
    made = of_kind(by_tab_only(QPushButton(text, autoDefault=False)), "primary" if primary else "")
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: clicked())
    return made


def _tool_button(kind: str, icon_side: int) -> QToolButton:
    made = of_kind(by_tab_only(QToolButton()), kind)
    made.setIconSize(QSize(icon_side, icon_side))
    return made


def tile_button(text: str, picture: QIcon, kind: str, clicked: Callable[[], object]) -> QToolButton:
    """One of a row of choices, all as wide as each other, with its text under its icon."""
    made = _tool_button(kind, 20)
    made.setText(text)
    made.setIcon(picture)
    made.setCheckable(True)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon_name: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    """`name` is its tooltip too."""
    made = named(_tool_button("", 18), name)
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction, kind: str = "", side: int = 34, icon_side: int = 20) -> QToolButton:
    """Shows the action's icon, with its text and key as the tooltip."""
    made = _tool_button(kind, icon_side)
    made.setDefaultAction(action)
    made.setFixedSize(side, side)
    return made
