"""Linux: AT-SPI, over D-Bus. xa11y would not do here: it gives no page ids, and cannot read or press a toggle."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from handcue.app.outputs.meeting.tree.nodes import WAKE_SECONDS, Button, Window
from handcue.inference.errors import HandcueError

ANSWER_SECONDS = 3
MAX_BUTTONS = 1000  # of one window

_ROOT = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
_LAUNCHER = "org.a11y.Bus", "/org/a11y/bus"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_ACCESSIBLE = "org.a11y.atspi.Accessible"
_CHECK_BOX, _MENU_ITEM, _PUSH_BUTTON, _TOGGLE_BUTTON, _MENU_BUTTON = 7, 35, 43, 62, 129  # of AtspiRole
_CHECKED, _DEFUNCT, _PRESSED = 4, 6, 20  # of AtspiStateType
_MATCH_ALL, _MATCH_ANY, _IN_ORDER = 1, 2, 1
_GONE = DBusErrorResponse, OSError
_NO_SERVICE = "this desktop's accessibility service (at-spi2-core) is not running"


def _bit_set(*bits: int) -> list[int]:
    whole = sum(1 << bit for bit in bits)
    return [whole >> start & 0xFFFFFFFF for start in range(0, max(bits) + 1, 32)]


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
        with suppress(*_GONE):
            return _call(self.bus, *self.key, method, signature, *body)
        return if_gone

    @cached_property
    def name(self) -> str:
        return self._ask(("s", ""), f"{_PROPERTIES}.Get", "ss", _ACCESSIBLE, "Name")[1]

    def _has_state(self, *states: int) -> bool:
        return bool(self._ask(_bit_set(_DEFUNCT), f"{_ACCESSIBLE}.GetState")[0] & _bit_set(*states)[0])

    def children(self) -> list[tuple[str, str]]:
        return self._ask([], f"{_ACCESSIBLE}.GetChildren")


class _Button(_Node):
    @cached_property
    def id(self) -> str:
        return self._ask({}, f"{_ACCESSIBLE}.GetAttributes").get("id", "")

    @cached_property
    def pressed(self) -> bool | None:
        is_on = self._has_state(_PRESSED, _CHECKED)  # first, so that a button that goes meanwhile reads as None
        return is_on if self._ask(None, f"{_ACCESSIBLE}.GetRole") in (_TOGGLE_BUTTON, _CHECK_BOX) else None

    def reread(self, to_press: bool = False) -> Button | None:
        self._ask(None, "org.a11y.atspi.Component.GetAccessibleAtPoint", "iiu", -1, -1, 1)  # an action with no effect
        time.sleep(WAKE_SECONDS)
        return None if self._has_state(_DEFUNCT) else _Button(self.bus, self.key)

    def press(self) -> None:
        if not self._ask(False, "org.a11y.atspi.Action.DoAction", "i", 0):
            raise HandcueError("its button could not be pressed")


@dataclass(frozen=True)
class _Window(_Node):
    program: str

    @property
    def title(self) -> str:
        return self.name

    def buttons(self) -> list[Button]:
        """The program does the search, so a large page costs one call."""
        self._ask(None, f"{_ACCESSIBLE}.GetAttributes")  # this makes Chromium add its pages to the tree
        roles = _bit_set(_CHECK_BOX, _MENU_ITEM, _PUSH_BUTTON, _TOGGLE_BUTTON, _MENU_BUTTON)
        rule: tuple[object, ...] = [], _MATCH_ALL, {}, _MATCH_ALL, roles, _MATCH_ANY, [], _MATCH_ALL, False
        search = "org.a11y.atspi.Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, _IN_ORDER, MAX_BUTTONS, True
        return [_Button(self.bus, key) for key in self._ask([], *search)]

    def reread(self) -> Window | None:
        return _Window(self.bus, self.key, self.program)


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
        named = {key: node for key, node in self._programs.items() if node.name}
        self._programs = {key: named.get(key) or _Node(bus, key) for key in running}
        wanted = [program for program in self._programs.values() if is_wanted(program.name)]
        return [_Window(bus, key, program.name) for program in wanted for key in program.children()]

    def switch_on(self) -> None:
        _ask_launcher(f"{_PROPERTIES}.Set", "ssv", "org.a11y.Status", "IsEnabled", ("b", True))

    def is_switched_off(self) -> bool:
        return not _ask_launcher(f"{_PROPERTIES}.Get", "ss", "org.a11y.Status", "IsEnabled")[1]

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus, self._programs = None, {}
