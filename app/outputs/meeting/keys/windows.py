"""Windows: the key is posted to one window's queue, with the modifiers set for that window's thread alone."""

import ctypes
import time
from contextlib import suppress

import psutil
import pywintypes
import win32api
import win32con
import win32gui
import win32process

from handcue.app.outputs.meeting.keys.chord import Chord, Window
from handcue.inference import HandcueError

_MODIFIERS = {"ctrl": win32con.VK_CONTROL, "alt": win32con.VK_MENU, "shift": win32con.VK_SHIFT, "cmd": win32con.VK_LWIN}
_ALT_HELD, _RELEASED = 1 << 29, 3 << 30
READ_SECONDS = 0.1  # the window reads the modifiers when it takes the message, not when it is posted


def windows() -> list[Window]:
    handles: list[int] = []
    win32gui.EnumWindows(lambda handle, _: handles.append(handle) or True, None)  # type: ignore[func-returns-value]
    found = []
    for handle in filter(win32gui.IsWindowVisible, handles):
        with suppress(psutil.Error, ValueError, pywintypes.error):
            program = psutil.Process(win32process.GetWindowThreadProcessId(handle)[1]).name()
            found.append(Window(handle, win32gui.GetWindowText(handle), program))
    return found


def _set_keyboard_state(state: bytes) -> None:
    ctypes.windll.user32.SetKeyboardState(state)  # type: ignore[attr-defined]  # pywin32 lacks it


def _post(handle: int, chord: Chord) -> None:
    code = ord(chord.key.upper()) if len(chord.key) == 1 else getattr(win32con, f"VK_{chord.key.upper()}")
    flags = 1 | win32api.MapVirtualKey(code, 0) << 16
    down, up = win32con.WM_KEYDOWN, win32con.WM_KEYUP
    if "alt" in chord.modifiers and "ctrl" not in chord.modifiers:
        down, up, flags = win32con.WM_SYSKEYDOWN, win32con.WM_SYSKEYUP, flags | _ALT_HELD
    win32gui.PostMessage(handle, down, code, flags)
    win32gui.PostMessage(handle, up, code, flags | _RELEASED)


def send(target: Window, chord: Chord) -> None:
    try:
        threads = win32api.GetCurrentThreadId(), win32process.GetWindowThreadProcessId(target.handle)[0]
        win32gui.PeekMessage(0, 0, 0, win32con.PM_NOREMOVE)  # only a thread with a queue can attach
        win32process.AttachThreadInput(*threads, True)
        before, held = win32api.GetKeyboardState(), bytearray(256)
        try:
            for name in chord.modifiers:
                held[_MODIFIERS[name]] = 0x80
            _set_keyboard_state(bytes(held))
            _post(target.handle, chord)
            time.sleep(READ_SECONDS)
        finally:
            _set_keyboard_state(before)
            win32process.AttachThreadInput(*threads, False)
    except pywintypes.error as error:
        raise HandcueError(f"No key was sent: {error.strerror}") from error
