"""Linux: AT-SPI, over D-Bus."""

import re
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from handcue.app.outputs.meeting.keys import x11
from handcue.app.outputs.meeting.tree.nodes import ANSWER_SECONDS, MAX_BUTTONS, NO_ANSWER, WAKE_SECONDS, Button, Window
from handcue.inference.errors import HandcueError

_ROOT = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
_LAUNCHER = "org.a11y.Bus", "/org/a11y/bus"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_ACCESSIBLE, _ACTION = "org.a11y.atspi.Accessible", "org.a11y.atspi.Action"
_CHECK_BOX, _MENU_ITEM, _PUSH_BUTTON, _TOGGLE_BUTTON, _MENU_BUTTON = 7, 35, 43, 62, 129  # of AtspiRole
_PAGE_TAB = 37
_CHECKED, _DEFUNCT, _PRESSED = 4, 6, 20  # of AtspiStateType
_MATCH_ALL, _MATCH_ANY, _IN_ORDER = 1, 2, 1
_GONE = DBusErrorResponse, OSError
_NO_SERVICE = "this desktop's accessibility service (at-spi2-core) is not running"


def _bit_set(*bits: int) -> list[int]:
    """In signed words, as D-Bus is told."""
    words = max(bits) // 32 + 1
    return list(struct.unpack(f"<{words}i", sum(1 << bit for bit in bits).to_bytes(4 * words, "little")))


def _call(bus: DBusConnection, name: str, path: str, method: str, signature: str = "", *body: object) -> Any:
    interface, _, member = method.rpartition(".")
    message = new_method_call(DBusAddress(path, name, interface), member, signature or None, body)
    return next(iter(unwrap_msg(bus.send_and_get_reply(message, timeout=ANSWER_SECONDS))), None)


def _ask_launcher(method: str, signature: str = "", *body: object) -> Any:
    try:
        with open_dbus_connection("SESSION") as session:
            return _call(session, *_LAUNCHER, method, signature, *body)
    except (*_GONE, KeyError, RuntimeError, ValueError) as error:  # the last three: there is no usable session bus
        raise HandcueError(_NO_SERVICE) from error


@dataclass(frozen=True)
class _Node:
    bus: DBusConnection
    key: tuple[str, str]  # its program's bus name, and its path

    def _ask(self, if_gone: Any, method: str, signature: str = "", *body: object) -> Any:
        try:
            return _call(self.bus, *self.key, method, signature, *body)
        except TimeoutError as error:
            raise HandcueError(NO_ANSWER) from error
        except _GONE:
            return if_gone

    def _get(self, if_gone: Any, interface: str, name: str) -> Any:
        return self._ask(("", if_gone), f"{_PROPERTIES}.Get", "ss", interface, name)[1]

    @cached_property
    def name(self) -> str:
        return self._get("", _ACCESSIBLE, "Name")

    @cached_property
    def _states(self) -> int:
        return self._ask(_bit_set(_DEFUNCT), f"{_ACCESSIBLE}.GetState")[0]

    def _has_state(self, *states: int) -> bool:
        return bool(self._states & _bit_set(*states)[0])

    def children(self) -> list[tuple[str, str]]:
        return self._ask([], f"{_ACCESSIBLE}.GetChildren")


class _Button(_Node):
    @cached_property
    def id(self) -> str:
        return self._ask({}, f"{_ACCESSIBLE}.GetAttributes").get("id", "")

    @cached_property
    def pressed(self) -> bool | None:
        if self._has_state(_PRESSED, _CHECKED):  # whatever its role: Firefox calls a page's toggles push buttons
            return True
        return False if self._ask(None, f"{_ACCESSIBLE}.GetRole") in (_TOGGLE_BUTTON, _CHECK_BOX) else None

    def reread(self) -> Button | None:
        """Firefox collects a page's states and actions only after it is first asked for them."""
        self._ask(None, "org.a11y.atspi.Component.GetAccessibleAtPoint", "iiu", -1, -1, 1)  # an action with no effect
        self._wait_for_actions()
        time.sleep(WAKE_SECONDS)
        now = _Button(self.bus, self.key)
        _ = now.name, now.id  # before the state, which then also tells that the button was there for them
        return None if now._has_state(_DEFUNCT) else now

    def press(self) -> None:
        if not self._ask(False, f"{_ACTION}.DoAction", "i", 0):
            raise HandcueError("its button could not be pressed")

    def _wait_for_actions(self) -> None:
        """Until Firefox has them, it answers a press with yes and drops it."""
        end = time.monotonic() + ANSWER_SECONDS
        while not _Node(self.bus, self.key)._has_state(_DEFUNCT) and time.monotonic() < end:
            if self._get(None, _ACTION, "NActions") != 0:
                return
            time.sleep(WAKE_SECONDS)


@dataclass(frozen=True)
class _Window(_Node):
    program: str

    @property
    def title(self) -> str:
        return self.name

    def buttons(self) -> list[Button]:
        self._ask(None, f"{_ACCESSIBLE}.GetAttributes")  # this makes Chromium add its pages to the tree
        return [*self._search(_CHECK_BOX, _MENU_ITEM, _PUSH_BUTTON, _TOGGLE_BUTTON, _MENU_BUTTON)]

    def tabs(self) -> list[str]:
        return [tab.name for tab in self._search(_PAGE_TAB)]

    def reread(self) -> Window | None:
        return _Window(self.bus, self.key, self.program)

    def hover(self) -> bool:
        with suppress(HandcueError):
            return x11.hover_in_window(self._is_x11_window)
        return False

    def dismiss(self) -> None:
        with suppress(HandcueError):  # Wayland lets no key be sent
            x11.escape_in_window(self._is_x11_window)

    def _is_x11_window(self, title: str, _: str) -> bool:
        """In the tree, Chromium adds words such as "Camera recording" between the page's title and its own name."""
        parts = re.split(" [-–—] ", title)
        return bool(title) and self.title.startswith(parts[0]) and all(part in self.title for part in parts)

    def _search(self, *roles: int) -> list[_Button]:
        """The program does the search, so a large page costs one call."""
        rule: tuple[object, ...] = [], _MATCH_ALL, {}, _MATCH_ALL, _bit_set(*roles), _MATCH_ANY, [], _MATCH_ALL, False
        search = "org.a11y.atspi.Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, _IN_ORDER, MAX_BUTTONS, True
        return [_Button(self.bus, key) for key in self._ask([], *search)]


class AtspiTree:
    def __init__(self) -> None:
        self._bus: DBusConnection | None = None
        self._programs: dict[tuple[str, str], _Node] = {}  # each remembers its name

    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        try:
            bus = self._bus = self._bus or open_dbus_connection(_ask_launcher("org.a11y.Bus.GetAddress"))
            running = _call(bus, *_ROOT, f"{_ACCESSIBLE}.GetChildren")
        except _GONE as error:
            self.close()
            raise HandcueError(_NO_SERVICE) from error
        known, self._programs, windows = self._programs, {}, list[Window]()
        for key in running:
            with suppress(HandcueError):  # a program that hangs must not hide the others
                program = known.get(key) or _Node(bus, key)
                if program.name:
                    self._programs[key] = program
                if is_wanted(program.name):
                    found = (_Window(bus, child, program.name) for child in program.children())
                    windows += [window for window in found if window.title]
        return windows

    def switch_on(self) -> None:
        _ask_launcher(f"{_PROPERTIES}.Set", "ssv", "org.a11y.Status", "IsEnabled", ("b", True))

    def is_switched_off(self) -> bool:
        return not _ask_launcher(f"{_PROPERTIES}.Get", "ss", "org.a11y.Status", "IsEnabled")[1]

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus, self._programs = None, {}
