"""An X server of the tests' own, with real windows on it."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def x_server():
    """Yields its name, for DISPLAY."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Screen:
    """Another program on the display: it has windows, grabs keys and types."""

    def __init__(self):
        from Xlib.display import Display

        self.display, self._names, self._received = Display(), {}, []
        self._names[self.display.screen().root.id] = "hotkey"

    def open(self, title, program):
        """The new window takes the focus."""
        from Xlib import X

        window = self.display.screen().root.create_window(0, 0, 99, 99, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
        window.set_wm_name(title)
        window.set_wm_class(program, program)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._names[window.id] = program
        self.display.sync()
        return window

    def type(self, *names):
        """Holds the keys down in turn, and lets them go."""
        from Xlib import XK, X

        codes = [self.display.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
        for kind, code in [(X.KeyPress, code) for code in codes] + [(X.KeyRelease, code) for code in codes[::-1]]:
            self.display.xtest_fake_input(kind, code)
        self.display.sync()

    def letters(self):
        """Every letter so far, as (who got it, letter, modifier mask)."""
        from Xlib import X

        self.display.sync()
        for event in [self.display.next_event() for _ in range(self.display.pending_events())]:
            if event.type == X.KeyPress and (keysym := self.display.keycode_to_keysym(event.detail, 0)) < 128:
                self._received.append((self._names[event.window.id], chr(keysym), event.state))
        return self._received
