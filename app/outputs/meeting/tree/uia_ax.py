"""Windows' UI Automation and macOS's AX, through xa11y."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import xa11y

from handcue.app.outputs.meeting.tree.nodes import WAKE_SECONDS, Button, Window
from handcue.inference.errors import HandcueError

MAX_NODES = 5000  # of one window

_BUTTONS = {"button", "check_box", "switch", "menu_item", "combo_box"}  # macOS calls a button with a menu a combo box
_LEAVES = _BUTTONS | {"static_text", "image", "link", "heading", "text_field", "text_area", "menu_bar"}


def _children(parent: xa11y.Element | xa11y.App) -> list[xa11y.Element]:
    with suppress(xa11y.XA11yError):
        return parent.children()
    return []


@dataclass(frozen=True)
class _Child:
    """An element is a snapshot, so it is read again through its parent."""

    window: "_Window"
    parent: xa11y.Element
    index: int
    element: xa11y.Element

    @property
    def key(self) -> Hashable:
        bounds = self.element.bounds
        return self.id or (bounds and (bounds.x, bounds.y))

    @property
    def name(self) -> str:
        return self.element.name or ""

    @property
    def id(self) -> str:
        return self.element.stable_id or ""

    @property
    def pressed(self) -> bool | None:
        return {"on": True, "off": False}.get(self.element.checked or "")

    def reread(self, to_press: bool = False) -> Button | None:
        window = self.window.reread()
        if not window or window.title != self.window.title:  # another tab is in front
            return None
        if to_press:
            with suppress(xa11y.XA11yError):
                self.element.scroll_into_view()
            time.sleep(WAKE_SECONDS)
        siblings = _children(self.parent)
        return replace(self, element=siblings[self.index]) if self.index < len(siblings) else None

    def press(self) -> None:
        try:
            self.element.press()
        except xa11y.XA11yError as error:
            raise HandcueError(f"its button could not be pressed ({error})") from error


def _descendants(window: "_Window") -> Iterator[_Child]:
    parents = [window.element]
    while parents:
        parent = parents.pop()
        for index, element in enumerate(_children(parent)):
            yield _Child(window, parent, index, element)
            if element.role not in _LEAVES:
                parents.append(element)


@dataclass(frozen=True)
class _Window:
    app: xa11y.App
    element: xa11y.Element

    @property
    def title(self) -> str:
        return self.element.name or ""

    @property
    def program(self) -> str:
        return self.app.name

    def buttons(self) -> list[Button]:
        return [child for child in islice(_descendants(self), MAX_NODES) if child.element.role in _BUTTONS]

    def reread(self) -> Window | None:
        """macOS gives a window no id, so there its title must have stayed."""
        known = self.element.stable_id or self.title
        return next((one for one in _windows(self.app) if (one.element.stable_id or one.title) == known), None)


def _windows(app: xa11y.App) -> list[_Window]:
    """Not the minimised ones, whose buttons show an old state."""
    return [_Window(app, window) for window in _children(app) if window.role != "menu_bar" and not window.minimized]


class Xa11yTree:
    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        try:
            apps = [app for app in xa11y.App.list() if is_wanted(app.name)]
        except xa11y.PermissionDeniedError as error:
            raise HandcueError("allow Handcue under Accessibility, in System Settings > Privacy & Security") from error
        except xa11y.XA11yError as error:
            raise HandcueError(f"other programs' windows cannot be read ({error})") from error
        return [window for app in apps for window in _windows(app)]

    def switch_on(self) -> None:
        """These systems have no such setting."""

    def is_switched_off(self) -> bool:
        return False

    def close(self) -> None:
        """xa11y keeps its connection for the life of the process."""
