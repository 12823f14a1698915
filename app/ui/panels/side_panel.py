"""The tabs beside the picture. The Capture tab and capture mode go together."""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QToolButton, QVBoxLayout, QWidget

from handcue.app.state import Mode, State
from handcue.app.ui.widgets import filled, icon, named
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import tile_button
from handcue.app.ui.widgets.layouts import scrolling


class Page(Enum):
    """Each one's icon and key."""

    GESTURES = "hand", "Alt+G"
    CAMERA = "camera", "Alt+V"
    MEETING = "people", "Alt+M"
    CAPTURE = "capture", "Alt+C"
    SETTINGS = "sliders", "Alt+S"


class SidePanel(QWidget):
    def __init__(self, makers: Mapping[Page, Callable[[], QWidget]], state: State) -> None:
        """A page is made when it is first opened."""
        super().__init__()
        named(self, "Side panel")
        self._makers, self._state, self._stack = makers, state, QStackedLayout()
        self._made: dict[Page, QWidget] = {}
        self.page = self._before_capture = Page.GESTURES
        self.tabs = {page: self._tab(page) for page in Page}
        tabs = filled(QHBoxLayout(), *self.tabs.values(), spacing=2)
        filled(QVBoxLayout(self), tabs, self._stack).setContentsMargins(0, 0, 0, 0)
        follow(self, self._refresh, state.changed)

    def open(self, page: Page) -> None:
        if page is Page.CAPTURE:
            self._state.enter(Mode.CAPTURING)
        else:
            self._before_capture = page
            self._state.leave(Mode.CAPTURING)
        self._refresh()

    def _tab(self, page: Page) -> QToolButton:
        title, (icon_name, key) = page.name.capitalize(), page.value
        tab = tile_button(title, icon(icon_name, "muted"), "tab", partial(self.open, page))
        tab.setShortcut(key)
        tab.setToolTip(f"{title} ({key})")
        return tab

    def _refresh(self) -> None:
        if self._state.mode is not Mode.TEACHING:
            self.page = Page.CAPTURE if self._state.mode is Mode.CAPTURING else self._before_capture
        if self.page not in self._made:
            self._made[self.page] = scrolling(self._makers[self.page]())
            self._stack.addWidget(self._made[self.page])
        self._stack.setCurrentWidget(self._made[self.page])
        for page, tab in self.tabs.items():
            tab.setChecked(page is self.page)
