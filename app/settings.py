"""The user's settings, and their file."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec

from handcue.inference.gestures import OFF_BY_DEFAULT
from handcue.inference.io.files import write_atomically
from handcue.inference.results import DEFAULT_THRESHOLD, Options

VERSION = 1
MAX_SENSITIVITY = 4  # steps either side of the default
THRESHOLD_STEP = 0.05


class Meeting(msgspec.Struct, frozen=True):
    """Which window gets which keys."""

    app: str
    titles: str  # patterns with * and ?, separated by ;
    programs: str  # names, separated by ;
    raise_key: str = ""
    keys: dict[str, str] = {}  # by gesture


class Settings(msgspec.Struct, frozen=True):
    version: int = VERSION
    camera: str = ""
    sensitivity: Annotated[int, msgspec.Meta(ge=-MAX_SENSITIVITY, le=MAX_SENSITIVITY)] = 0
    disabled: frozenset[str] = OFF_BY_DEFAULT
    emoji: dict[str, str] = {}
    virtual_camera: bool = False
    meeting: Meeting | None = None
    speak: bool = False
    reduce_motion: bool = False
    welcomed: bool = False

    @property
    def options(self) -> Options:
        return Options(DEFAULT_THRESHOLD - self.sensitivity * THRESHOLD_STEP, self.disabled, self.emoji)


class SettingsFile:
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, warn
        self._writable = True
        self.current = Settings()
        self._read()

    def change(self, **changes: Any) -> None:
        """Applies at once. What another running copy saved meanwhile is kept."""
        if self._writable:
            self._read()
        self.current = msgspec.structs.replace(self.current, **changes)
        if self._writable:
            try:
                write_atomically(self._path, msgspec.json.format(msgspec.json.encode(self.current, order="sorted")))
            except OSError as error:
                self._leave_alone(error.strerror)

    def _read(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            if isinstance(stored, dict) and stored.get("version", VERSION) > VERSION:
                self._leave_alone("from a newer Handcue")
            else:
                self.current = msgspec.convert(stored, Settings)
        except FileNotFoundError:
            pass
        except OSError as error:
            self._leave_alone(error.strerror)
        except (ValueError, TypeError, msgspec.ValidationError) as error:
            self._set_aside(error)

    def _set_aside(self, cause: Exception) -> None:
        aside = self._path.with_name(f"settings.broken-{time.time_ns()}.json")
        try:
            self._path.rename(aside)
            self._warn(f"{self._path} was broken ({cause}). It is kept as {aside.name}, and the defaults apply.")
        except OSError as error:
            self._leave_alone(error.strerror)

    def _leave_alone(self, cause: str | None) -> None:
        self._writable = False
        self._warn(f"{self._path}: {cause}. It is left as it is, and changes last until you quit.")
