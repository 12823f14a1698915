"""Windows: RegisterHotKey, which posts a message to this thread."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import wintypes

from PySide6.QtCore import QAbstractEventDispatcher, QAbstractNativeEventFilter

from handcue.app.outputs.meeting.keys.chord import Chord

assert sys.platform == "win32"

_MODIFIERS = {"alt": 0x1, "ctrl": 0x2, "shift": 0x4, "cmd": 0x8}
_NO_REPEAT, _WM_HOTKEY, _VK_F1 = 0x4000, 0x312, 0x70


def virtual_key(chord: Chord) -> int:
    if chord.is_function_key:
        return _VK_F1 + int(chord.key[1:]) - 1
    return ord(" " if chord.key == "space" else chord.key.upper())


class WindowsHotkeys(QAbstractNativeEventFilter):
    def __init__(self) -> None:
        super().__init__()
        self._actions: dict[int, Callable[[], None]] = {}
        QAbstractEventDispatcher.instance().installNativeEventFilter(self)

    def add(self, chord: Chord, pressed: Callable[[], None]) -> bool:
        number, modifiers = len(self._actions) + 1, sum(_MODIFIERS[name] for name in chord.modifiers)
        if not ctypes.windll.user32.RegisterHotKey(None, number, modifiers | _NO_REPEAT, virtual_key(chord)):
            return False
        self._actions[number] = pressed
        return True

    def close(self) -> None:
        QAbstractEventDispatcher.instance().removeNativeEventFilter(self)
        for number in self._actions:
            ctypes.windll.user32.UnregisterHotKey(None, number)

    def nativeEventFilter(self, kind: object, pointer: int) -> bool:
        message = wintypes.MSG.from_address(int(pointer))
        if message.message != _WM_HOTKEY or message.wParam not in self._actions:
            return False
        self._actions[message.wParam]()
        return True
