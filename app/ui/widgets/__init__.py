"""The look of the app, and the small widgets that every panel is built from."""

from handcue.app.ui.widgets.controls import (
    button,
    by_tab_only,
    heading,
    hint_label,
    icon_button,
    named,
    text_label,
)
from handcue.app.ui.widgets.icons import icon
from handcue.app.ui.widgets.images import as_pixmap, as_qimage
from handcue.app.ui.widgets.layouts import card, filled, form, panel_layout
from handcue.app.ui.widgets.switches import switch
from handcue.app.ui.widgets.theme import colours

__all__ = [
    "as_pixmap",
    "as_qimage",
    "button",
    "by_tab_only",
    "card",
    "colours",
    "filled",
    "form",
    "heading",
    "hint_label",
    "icon",
    "icon_button",
    "named",
    "panel_layout",
    "switch",
    "text_label",
]
