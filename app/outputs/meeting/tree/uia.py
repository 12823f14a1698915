"""Windows: UI Automation, through comtypes. An element stays the same button, wherever the page moves it."""

import ctypes
import sys
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import psutil

from handcue.app.outputs.meeting.tree.nodes import MAX_BUTTONS, MINIMISED, NO_ANSWER, WAKE_SECONDS, Button, Window
from handcue.inference.errors import HandcueError

vars(sys).setdefault("coinit_flags", 0)  # read by comtypes: UI Automation wants a thread with no message loop
import comtypes.client  # noqa: E402

_CHILDREN, _DESCENDANTS = 2, 4  # of TreeScope
_RUNTIME_ID, _PROCESS, _TYPE, _NAME, _ID, _HANDLE = 30000, 30002, 30003, 30005, 30011, 30020
_CAN_INVOKE, _CAN_TOGGLE, _VISUAL_STATE, _TOGGLE_STATE = 30031, 30041, 30075, 30086
_PROPERTIES = _RUNTIME_ID, _PROCESS, _NAME, _ID, _HANDLE, _CAN_INVOKE, _CAN_TOGGLE, _VISUAL_STATE, _TOGGLE_STATE
_INVOKE, _TOGGLE, _LEGACY = 10000, 10015, 10018  # patterns
_BUTTONS, _TAB = (50000, 50002, 50011, 50031), 50019  # button, check box, menu item, split button
_ON, _MINIMISED, _TIMEOUT = 1, 2, 0x80131505
_WM_GETOBJECT, _WM_KEYDOWN, _WM_KEYUP, _WM_MOUSEMOVE = 0x3D, 0x100, 0x101, 0x200
_OBJID_CLIENT, _ESCAPE, _ESCAPE_DOWN, _ESCAPE_UP = -4, 0x1B, 0x00010001, 0xC0010001
_PAGE_CLASS = "Chrome_RenderWidgetHostHWND"  # Chromium's window itself ignores posted input


def _unless_gone(ask: Callable[[], Any]) -> Any:
    try:
        return ask()
    except comtypes.COMError as error:
        if error.hresult & 0xFFFFFFFF == _TIMEOUT:
            raise HandcueError(NO_ANSWER) from error
        return None


class _Client:
    def __init__(self) -> None:
        self.types = comtypes.client.GetModule("UIAutomationCore.dll")
        self.api = comtypes.client.CreateObject(self.types.CUIAutomation, interface=self.types.IUIAutomation)
        self.request = self.api.CreateCacheRequest()
        for one in _PROPERTIES:
            self.request.AddProperty(one)

    def search(self, parent: Any, scope: int, *kinds: int) -> list[Any]:
        """One call, which brings every property too. With no kinds, all elements."""
        conditions = [self.api.CreatePropertyCondition(_TYPE, kind) for kind in kinds]
        wanted = reduce(self.api.CreateOrCondition, conditions or [self.api.CreateTrueCondition()])
        found = _unless_gone(lambda: parent.FindAllBuildCache(scope, wanted, self.request))
        return [found.GetElement(index) for index in range(min(found.Length, MAX_BUTTONS))] if found else []


@dataclass(frozen=True)
class _Node:
    client: _Client
    element: Any

    def _get(self, property_id: int) -> Any:
        return self.element.GetCachedPropertyValue(property_id)

    @property
    def key(self) -> Hashable:
        return tuple(self._get(_RUNTIME_ID) or ())

    @property
    def name(self) -> str:
        return self._get(_NAME) or ""

    def _updated(self) -> Any:
        return _unless_gone(lambda: self.element.BuildUpdatedCache(self.client.request))


@dataclass(frozen=True)
class _Button(_Node):
    window: "_Window"

    @property
    def id(self) -> str:
        return self._get(_ID) or ""

    @property
    def pressed(self) -> bool | None:
        """A page's `aria-pressed` makes a button with the Toggle pattern."""
        return self._get(_TOGGLE_STATE) == _ON if self._get(_CAN_TOGGLE) else None

    def reread(self) -> Button | None:
        time.sleep(WAKE_SECONDS)
        element = self.window.shows_same_page() and self._updated()
        return replace(self, element=element) if element else None

    def press(self) -> None:
        types = self.client.types
        try:
            if self._get(_CAN_INVOKE):
                self._pattern(_INVOKE, types.IUIAutomationInvokePattern).Invoke()
            elif self._get(_CAN_TOGGLE):
                self._pattern(_TOGGLE, types.IUIAutomationTogglePattern).Toggle()
            else:  # one that opens a menu
                self._pattern(_LEGACY, types.IUIAutomationLegacyIAccessiblePattern).DoDefaultAction()
        except (comtypes.COMError, ValueError) as error:  # the second: it has no such pattern
            raise HandcueError("its button could not be pressed") from error

    def _pattern(self, pattern_id: int, interface: Any) -> Any:
        return self.element.GetCurrentPattern(pattern_id).QueryInterface(interface)


def _user32(function: str, handle: int | None, *arguments: Any) -> Any:
    return getattr(vars(ctypes)["windll"].user32, function)(ctypes.c_void_p(handle), *arguments)


def _pages_in(handle: int) -> list[int]:
    """The handles of Chromium's pages that show in a window."""
    pages, child = list[int](), None
    while child := _user32("FindWindowExW", handle, ctypes.c_void_p(child), None, None):
        name = ctypes.create_unicode_buffer(64)
        _user32("GetClassNameW", child, name, len(name))
        if _user32("IsWindowVisible", child):
            pages += [child] if name.value == _PAGE_CLASS else _pages_in(child)
    return pages


def _post(handle: int, message: int, first: int, second: int) -> None:
    _user32("PostMessageW", handle, message, ctypes.c_size_t(first), ctypes.c_ssize_t(second))


@dataclass(frozen=True)
class _Window(_Node):
    program: str

    @property
    def title(self) -> str:
        return self.name

    def buttons(self) -> list[Button]:
        if self._get(_VISUAL_STATE) == _MINIMISED:  # its buttons show an old state
            raise HandcueError(MINIMISED)
        for page in self._pages():  # as a screen reader does, which makes Chromium build its tree
            _user32("SendNotifyMessageW", page, _WM_GETOBJECT, ctypes.c_size_t(0), ctypes.c_ssize_t(_OBJID_CLIENT))
        return [_Button(self.client, one, self) for one in self._search(*_BUTTONS)]

    def tabs(self) -> list[str]:
        return [_Node(self.client, one).name for one in self._search(_TAB)]

    def reread(self) -> Window | None:
        return replace(self, element=element) if (element := self._updated()) else None

    def shows_same_page(self) -> bool:
        """A page that is minimised, or behind another tab, shows an old state."""
        now = replace(self, element=self._updated())
        return bool(now.element) and now.title == self.title and now._get(_VISUAL_STATE) != _MINIMISED

    def hover(self) -> bool:
        pages = self._pages()
        for page in pages:
            for x in (100, 103):
                _post(page, _WM_MOUSEMOVE, 0, 100 << 16 | x)
        return bool(pages)

    def dismiss(self) -> None:
        for page in self._pages():
            _post(page, _WM_KEYDOWN, _ESCAPE, _ESCAPE_DOWN)
            _post(page, _WM_KEYUP, _ESCAPE, _ESCAPE_UP)

    def _pages(self) -> list[int]:
        return _pages_in(handle) if (handle := self._get(_HANDLE)) else []

    def _search(self, *kinds: int) -> list[Any]:
        return self.client.search(self.element, _DESCENDANTS, *kinds)


class UiaTree:
    def __init__(self) -> None:
        try:
            self._client = _Client()
        except (comtypes.COMError, OSError) as error:
            raise HandcueError(f"other programs' windows cannot be read ({error})") from error

    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        windows: list[Window] = []
        for element in self._client.search(self._client.api.GetRootElement(), _CHILDREN):
            with suppress(psutil.Error):
                program = psutil.Process(element.GetCachedPropertyValue(_PROCESS)).name().removesuffix(".exe")
                if is_wanted(program):
                    windows.append(_Window(self._client, element, program))
        return windows

    def switch_on(self) -> None:
        """Windows has no such setting."""

    def is_switched_off(self) -> bool:
        return False

    def close(self) -> None:
        """Each element lets go of itself."""
