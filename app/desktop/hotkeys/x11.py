"""X11: a passive grab of each key."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QSocketNotifier
from Xlib import X, error

from handcue.app.outputs.meeting.keys import x11
from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.inference.errors import HandcueError

NO_HOTKEYS = "This desktop gives apps no hotkeys. In its keyboard settings, bind keys to `handcue remote` commands."


class X11Hotkeys:
    def __init__(self) -> None:
        if not x11.hears_every_window():
            raise HandcueError(NO_HOTKEYS)
        self._display = x11.open_display()
        self._actions: dict[tuple[int, int], Callable[[], None]] = {}
        self._released_at = -1
        self._notifier = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read)
        self._notifier.activated.connect(self._read)

    def add(self, chord: Chord, pressed: Callable[[], None]) -> bool:
        key = x11.key_code(self._display, chord), x11.mask(chord)
        if key in self._actions or not x11.grab(self._display, chord):
            return False
        self._actions[key] = pressed
        return True

    def close(self) -> None:
        self._notifier.setEnabled(False)
        with suppress(error.ConnectionClosedError):
            self._display.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
            self._display.sync()  # so that they can be grabbed again at once
            self._display.close()

    def _read(self) -> None:
        while self._notifier.isEnabled() and self._display.pending_events():
            event = self._display.next_event()
            if event.type == X.MappingNotify:
                self._display.refresh_keyboard_mapping(event)
            elif event.type == X.KeyRelease:
                self._released_at = event.time
            elif event.type == X.KeyPress:
                pressed = self._actions.get((event.detail, event.state & x11.ALL_MODIFIERS))
                if pressed and event.time != self._released_at:  # a held key repeats as a release and a press at once
                    pressed()
