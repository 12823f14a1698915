"""Camera off and Pause. Each is a file beside the settings, so it outlasts a crash and holds for every running copy.

They are not settings: a broken settings file, or an editor that saves an old one, must not switch the camera on.
"""

import math
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from handcue.app.state import Mode, State
from handcue.app.support import home
from handcue.inference.io.files import can_write_in, write_durably

POLL_MS = 250  # for what another copy switched, and for the end of a pause, which a timer would miss by a suspend


class _Switch:
    """It is set while its file exists. The file is empty, or holds the Unix time at which it ends."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path, self._warn = path, warn
        self._unstored: tuple[float, float] | None = None  # an end that could not be written, and the file's own

    def is_set(self) -> bool:
        """Any thread."""
        end, unstored = self._stored_end(), self._unstored
        return time.time() < (unstored[0] if unstored and unstored[1] == end else end)

    def set(self, until: float = math.inf) -> None:
        try:
            if until:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_durably(self._path, b"" if until == math.inf else b"%d" % math.ceil(until))
            elif self._stored_end():
                self._path.unlink(missing_ok=True)
            self._unstored = None
        except OSError as error:
            self.set_in_memory(until)
            self._warn(f"{self._path}: {error.strerror}. This switch holds only for this copy, until you quit.")

    def set_in_memory(self, until: float = math.inf) -> None:
        self._unstored = until, self._stored_end()

    def _stored_end(self) -> float:
        try:
            # An empty file is not opened, since Windows could not delete it meanwhile.
            return int(self._path.read_bytes()) if self._path.stat().st_size else math.inf
        except (FileNotFoundError, NotADirectoryError):
            return 0
        except (OSError, ValueError):  # what is not understood stays set
            return math.inf


class Switches(QObject):
    """GUI thread. It keeps the state in step with the files."""

    def __init__(self, state: State, warn: Callable[[str], object]) -> None:
        super().__init__()
        folder = home.settings_path().parent
        self._state, self._was_paused = state, False
        self._camera_off, self._paused = _Switch(folder / "camera-off", warn), _Switch(folder / "paused", warn)
        if not can_write_in(folder):  # then the last run could not store that the camera was off
            self._camera_off.set_in_memory()
            warn(f"Nothing can be stored in {folder}, so the camera stays off until you switch it on.")
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self.follow)
        self._poll.start()
        self.follow()

    def is_camera_off(self) -> bool:
        """Any thread. It knows at once, also of another copy's switch."""
        return self._camera_off.is_set()

    def set_camera(self, on: bool) -> None:
        self._camera_off.set(0 if on else math.inf)
        self.follow()

    def pause(self, seconds: float = math.inf) -> None:
        self._paused.set(time.time() + seconds)
        self.follow()

    def resume(self) -> None:
        self._paused.set(0)
        self.follow()

    def follow(self) -> None:
        self._state.camera_on = not self.is_camera_off()
        if (is_paused := self._paused.is_set()) != self._was_paused:
            self._was_paused = is_paused
            (self._state.enter if is_paused else self._state.leave)(Mode.PAUSED)

    def close(self) -> None:
        self._poll.stop()
