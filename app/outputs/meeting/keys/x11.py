"""X11: the key is an event addressed to one window, so no other can receive it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display
from Xlib.protocol import event

from handcue.app.outputs.meeting.keys.chord import Chord, Window
from handcue.inference import HandcueError

_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "cmd": X.Mod4Mask}


@contextmanager
def _display() -> Iterator[Any]:
    try:
        display = Display()
    except error.DisplayError as cause:
        raise HandcueError("No key was sent: shortcuts need X11, or a meeting app that runs on XWayland.") from cause
    try:
        display.set_error_handler(lambda *_: None)  # a window may close at any time
        yield display
        display.sync()
    finally:
        display.close()


def windows() -> list[Window]:
    with _display() as display:
        root, found = display.screen().root, []
        managed = root.get_full_property(display.intern_atom("_NET_CLIENT_LIST"), X.AnyPropertyType)
        for handle in managed.value if managed else [child.id for child in root.query_tree().children]:
            with suppress(error.XError, UnicodeDecodeError):
                window = display.create_resource_object("window", handle)
                if managed or window.get_attributes().map_state == X.IsViewable:
                    title = window.get_full_text_property(display.intern_atom("_NET_WM_NAME")) or window.get_wm_name()
                    found.append(Window(handle, str(title or ""), " ".join(window.get_wm_class() or ())))
        return found


def _has_focus(display: Any, window: Any) -> bool:
    focused = display.get_input_focus().focus
    with suppress(error.XError):
        while not isinstance(focused, int) and focused != window:
            focused = focused.query_tree().parent
    return focused == window


def send(target: Window, chord: Chord) -> None:
    with _display() as display:
        window = display.create_resource_object("window", target.handle)
        is_function_key = chord.key[0] == "f" and len(chord.key) > 1
        code = display.keysym_to_keycode(XK.string_to_keysym(chord.key.upper() if is_function_key else chord.key))
        if not code:
            raise HandcueError(f"No key was sent: this keyboard layout has no {chord.key.upper()}.")
        fields = {"root": display.screen().root, "window": window, "child": X.NONE, "same_screen": 1}
        fields |= {"time": X.CurrentTime, "root_x": 0, "root_y": 0, "event_x": 0, "event_y": 0}
        state = sum(_MASKS[name] for name in chord.modifiers)
        events = [kind(detail=code, state=state, **fields) for kind in (event.KeyPress, event.KeyRelease)]
        if not _has_focus(display, window):  # Chromium drops keys unless it believes that it has the focus
            focus = {"window": window, "detail": X.NotifyNonlinear, "mode": X.NotifyNormal}
            events = [event.FocusIn(**focus), *events, event.FocusOut(**focus)]
        for one in events:
            window.send_event(one)
