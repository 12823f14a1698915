"""X11: input is addressed to one window, or a key goes to the one program that has grabbed it."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

from Xlib import XK, X, Xutil, error
from Xlib.display import Display
from Xlib.protocol import event

from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.inference.errors import HandcueError

_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "cmd": X.Mod4Mask}
_KEYSYMS = {"ctrl": XK.XK_Control_L, "alt": XK.XK_Alt_L, "shift": XK.XK_Shift_L, "cmd": XK.XK_Super_L}
_LOCKS = 0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask  # Caps Lock and Num Lock
_MOUSE_BUTTONS = X.Button1Mask | X.Button2Mask | X.Button3Mask
_SAME_SCREEN = 2  # a flag of EnterNotify
ALL_MODIFIERS = sum(_MASKS.values())


def open_display() -> Any:
    try:
        display = Display()
    except error.DisplayError as cause:
        raise HandcueError("keys need X11, or a program that runs on XWayland") from cause
    display.set_error_handler(lambda *_: None)  # a window may close at any time
    return display


def hears_every_window() -> bool:
    """Under Wayland, a grab works only while an X11 window has the focus."""
    return bool(os.environ.get("DISPLAY")) and not os.environ.get("WAYLAND_DISPLAY")


def mask(chord: Chord) -> int:
    return sum(_MASKS[name] for name in chord.modifiers)


def key_code(display: Any, chord: Chord) -> int:
    code = display.keysym_to_keycode(XK.string_to_keysym(chord.key.upper() if chord.is_function_key else chord.key))
    if not code:
        raise HandcueError(f"this keyboard layout has no {chord.key.upper()}")
    return code


def grab(display: Any, chord: Chord) -> bool:
    """Makes it a hotkey of this connection. False if another program has it."""
    root, code, taken = display.screen().root, key_code(display, chord), error.CatchError(error.BadAccess)
    for locks in _LOCKS:
        root.grab_key(code, mask(chord) | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
    display.sync()
    if taken.get_error():
        for locks in _LOCKS:
            root.ungrab_key(code, mask(chord) | locks)
        display.sync()
    return not taken.get_error()


def press_hotkey(chord: Chord) -> bool:
    """False, with nothing pressed, unless another program has grabbed it."""
    if not hears_every_window():
        return False
    with closing(open_display()) as display:
        if grab(display, chord):
            return False
        codes = [*(display.keysym_to_keycode(_KEYSYMS[name]) for name in chord.modifiers), key_code(display, chord)]
        for kind, ordered in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
            for code in ordered:
                display.xtest_fake_input(kind, code)
        display.sync()
        return True


def _windows(display: Any, fits: Callable[[str, str], bool]) -> Iterator[Any]:
    root = display.screen().root
    managed = root.get_full_property(display.intern_atom("_NET_CLIENT_LIST"), X.AnyPropertyType)
    for handle in managed.value if managed else [child.id for child in root.query_tree().children]:
        with suppress(error.XError, UnicodeDecodeError):
            window = display.create_resource_object("window", handle)
            if managed or window.get_attributes().map_state == X.IsViewable:
                title = window.get_full_text_property(display.intern_atom("_NET_WM_NAME")) or window.get_wm_name()
                if fits(str(title or ""), " ".join(window.get_wm_class() or ())):
                    yield window


def _has_focus(display: Any, window: Any) -> bool:
    focused = display.get_input_focus().focus
    with suppress(error.XError):
        while not isinstance(focused, int) and focused != window:
            focused = focused.query_tree().parent
    return focused == window


def _only_window(display: Any, fits: Callable[[str, str], bool]) -> Any:
    """The one whose title and program fit, or None if there is none."""
    windows = list(_windows(display, fits))
    if len(windows) > 1:
        raise HandcueError(f"{len(windows)} windows could be the meeting, so no key was sent")
    if windows and (shown := windows[0].get_wm_state()) and shown.state == Xutil.IconicState:
        raise HandcueError("the meeting's window is minimised, and would lose a key")
    return next(iter(windows), None)


def _fields(display: Any, window: Any, x: int = 0, y: int = 0) -> dict[str, Any]:
    fields = {"root": display.screen().root, "window": window, "child": X.NONE, "same_screen": 1}
    return fields | {"time": X.CurrentTime, "root_x": x, "root_y": y, "event_x": x, "event_y": y}


def _send_key(display: Any, window: Any, code: int, modifiers: int) -> None:
    fields = _fields(display, window) | {"detail": code, "state": modifiers}
    events = [event.KeyPress(**fields), event.KeyRelease(**fields)]
    if not _has_focus(display, window):  # Chromium drops keys unless it believes that it has the focus
        focus = {"window": window, "detail": X.NotifyNonlinear, "mode": X.NotifyNormal}
        events = [event.FocusIn(**focus), *events, event.FocusOut(**focus)]
    for one in events:
        window.send_event(one)
    display.sync()


def press_in_window(chord: Chord, fits: Callable[[str, str], bool]) -> bool:
    """False if no window fits."""
    with closing(open_display()) as display:
        if not (window := _only_window(display, fits)):
            return False
        is_firefox = "firefox" in " ".join(window.get_wm_class() or ()).casefold()
        if is_firefox and chord.modifiers == {"alt"} and chord.key.isalpha():
            raise HandcueError(f"in Firefox, Alt+{chord.key.upper()} may open one of the browser's own menus")
        _send_key(display, window, key_code(display, chord), mask(chord))
        return True


def escape_in_window(fits: Callable[[str, str], bool]) -> None:
    with closing(open_display()) as display:
        if window := _only_window(display, fits):
            _send_key(display, window, display.keysym_to_keycode(XK.XK_Escape), 0)


def hover_in_window(fits: Callable[[str, str], bool]) -> bool:
    """The real pointer stays where it is. Not while a button is down, where a move would drag something."""
    with closing(open_display()) as display, suppress(error.XError):
        window = _only_window(display, fits)
        if window and not window.query_pointer().mask & _MOUSE_BUTTONS:
            size = window.get_geometry()
            first, second = (_fields(display, window, size.width // 2 + step, size.height // 2) for step in (0, 3))
            entering = {"detail": X.NotifyNonlinear, "mode": X.NotifyNormal, "flags": _SAME_SCREEN, "state": 0}
            window.send_event(event.EnterNotify(**first, **entering))  # Firefox ignores a mouse that has not entered
            for fields in (first, second):
                window.send_event(event.MotionNotify(**fields, detail=0, state=0))
            display.sync()
            return True
    return False
