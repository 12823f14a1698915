"""X11: a key is addressed to one window, or goes to the one program that has grabbed it."""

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


def press_in_window(chord: Chord, fits: Callable[[str, str], bool]) -> bool:
    """In the one window whose title and program fit. False if there is none."""
    with closing(open_display()) as display:
        windows = list(_windows(display, fits))
        if not windows:
            return False
        if len(windows) > 1:
            raise HandcueError(f"{len(windows)} windows could be the meeting, so no key was sent")
        window = windows[0]
        if (shown := window.get_wm_state()) and shown.state == Xutil.IconicState:
            raise HandcueError("the meeting's window is minimised, and would lose a key")
        fields = {"root": display.screen().root, "window": window, "child": X.NONE, "same_screen": 1}
        fields |= {"time": X.CurrentTime, "root_x": 0, "root_y": 0, "event_x": 0, "event_y": 0}
        fields |= {"detail": key_code(display, chord), "state": mask(chord)}
        events = [event.KeyPress(**fields), event.KeyRelease(**fields)]
        if not _has_focus(display, window):  # Chromium drops keys unless it believes that it has the focus
            focus = {"window": window, "detail": X.NotifyNonlinear, "mode": X.NotifyNormal}
            events = [event.FocusIn(**focus), *events, event.FocusOut(**focus)]
        for one in events:
            window.send_event(one)
        display.sync()
        return True
