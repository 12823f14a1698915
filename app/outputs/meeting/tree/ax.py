"""macOS: the accessibility API, through PyObjC. An element stays the same button, wherever the page moves it."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import AppKit
import ApplicationServices
import objc
import Quartz

from handcue.app.outputs.meeting.tree.nodes import ANSWER_SECONDS, MINIMISED, NO_ANSWER, WAKE_SECONDS, Button, Window
from handcue.inference.errors import HandcueError

MAX_NODES = 5000  # of one window

_TOGGLES = {"AXCheckBox"}  # which is what a page's `aria-pressed` makes
_BUTTONS = _TOGGLES | {"AXButton", "AXMenuButton", "AXPopUpButton", "AXMenuItem"}
_LEAVES = _BUTTONS | {"AXRadioButton", "AXStaticText", "AXImage", "AXLink", "AXHeading", "AXTextField", "AXTextArea"}
_WAKERS = "AXManualAccessibility", "AXEnhancedUserInterface"  # a browser builds its tree once one of them is set
_CANNOT_COMPLETE = -25204  # of AXError
_REGULAR_APP, _ESCAPE = 0, 53


@dataclass(frozen=True)
class _Node:
    key: Hashable  # its AXUIElement

    def _get(self, attribute: str) -> Any:
        """None if it has no such attribute, or is gone."""
        with objc.autorelease_pool():
            error, value = ApplicationServices.AXUIElementCopyAttributeValue(self.key, attribute, None)
        if error == _CANNOT_COMPLETE:
            raise HandcueError(NO_ANSWER)
        return None if error else value

    @cached_property
    def role(self) -> str:
        return str(self._get("AXRole") or "")

    @cached_property
    def name(self) -> str:
        """Chromium puts a page's `aria-label` in the description, and leaves the title empty."""
        return str(self._get("AXTitle") or self._get("AXDescription") or "")


@dataclass(frozen=True)
class _Button(_Node):
    window: "_Window"

    @cached_property
    def id(self) -> str:
        return str(self._get("AXDOMIdentifier") or "")

    @cached_property
    def pressed(self) -> bool | None:
        return self._get("AXValue") == 1 if self.role in _TOGGLES else None

    def reread(self) -> Button | None:
        time.sleep(WAKE_SECONDS)
        if not self.window.reread():
            return None
        now = _Button(self.key, self.window)
        _ = now.name, now.id, now.pressed
        return now if self._get("AXRole") and self.window.shows_same_page() else None

    def press(self) -> None:
        if ApplicationServices.AXUIElementPerformAction(self.key, "AXPress"):
            raise HandcueError("its button could not be pressed")


@dataclass(frozen=True)
class _Window(_Node):
    program: str
    pid: int

    @property
    def title(self) -> str:
        return self.name

    def buttons(self) -> list[Button]:
        if self._get("AXMinimized"):  # its buttons show an old state
            raise HandcueError(MINIMISED)
        app = _Node(ApplicationServices.AXUIElementCreateApplication(self.pid))
        for attribute in _WAKERS:
            if not app._get(attribute):
                ApplicationServices.AXUIElementSetAttributeValue(app.key, attribute, True)
        return [node for node in islice(self._descendants(), MAX_NODES) if node.role in _BUTTONS]

    def tabs(self) -> list[str]:
        nodes = islice(self._descendants(without="AXWebArea"), MAX_NODES)
        return [node.name for node in nodes if node.role == "AXRadioButton"]

    def reread(self) -> Window | None:
        try:
            is_there = self._get("AXRole")
        except HandcueError:  # a program that has quit gives the same error as one that is busy
            if AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(self.pid):
                raise
            return None
        return _Window(self.key, self.program, self.pid) if is_there else None

    def shows_same_page(self) -> bool:
        """A page that is minimised, or behind another tab, shows an old state."""
        return _Node(self.key).name == self.title and not self._get("AXMinimized")

    def hover(self) -> bool:
        return False

    def dismiss(self) -> None:
        for is_down in (True, False):
            event = Quartz.CGEventCreateKeyboardEvent(None, _ESCAPE, is_down)
            Quartz.CGEventPostToPid(self.pid, event)

    def _descendants(self, without: str = "") -> Iterator[_Button]:
        parents: list[_Node] = [self]
        while parents:
            for child in parents.pop()._get("AXChildren") or ():
                yield (node := _Button(child, self))
                if node.role not in _LEAVES and node.role != without:
                    parents.append(node)


class AxTree:
    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        if not ApplicationServices.AXIsProcessTrusted():  # asked each time, so that allowing it needs no restart
            raise HandcueError("allow Handcue under Accessibility, in System Settings > Privacy & Security")
        ApplicationServices.AXUIElementSetMessagingTimeout(
            ApplicationServices.AXUIElementCreateSystemWide(), ANSWER_SECONDS
        )
        with objc.autorelease_pool():
            running = AppKit.NSWorkspace.sharedWorkspace().runningApplications()
            regular = (app for app in running if app.activationPolicy() == _REGULAR_APP)
            programs = {app.processIdentifier(): str(app.localizedName()) for app in regular}
        return [window for pid, name in programs.items() if is_wanted(name) for window in _windows_of(pid, name)]

    def switch_on(self) -> None:
        """macOS has no such setting."""

    def is_switched_off(self) -> bool:
        return False

    def close(self) -> None:
        """Each element lets go of itself."""


def _windows_of(pid: int, program: str) -> list[_Window]:
    try:
        elements = _Node(ApplicationServices.AXUIElementCreateApplication(pid))._get("AXWindows")
        return [window for element in elements or () if (window := _Window(element, program, pid)).title]
    except HandcueError:  # a program that hangs must not hide the others
        return []
