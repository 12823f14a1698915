"""The user's settings, and their file."""

import json
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from handcue.inference.gestures import EMOJI, OFF_BY_DEFAULT, RAISES
from handcue.inference.io.files import write_atomically
from handcue.inference.results import DEFAULT_THRESHOLD, Options

VERSION = 1
MAX_SENSITIVITY = 4  # steps either side of the default
THRESHOLD_STEP = 0.05
_BROKEN = ValueError, RecursionError, msgspec.ValidationError

Resolution = Literal[360, 480, 720, 1080]  # lines
Rotation = Literal[0, 90, 180, 270]


class Meeting(msgspec.Struct, frozen=True):
    """How to reach the meeting app."""

    app: str = ""  # empty for whichever app is in a meeting
    titles: str = ""  # patterns with * and ?, separated by ;
    programs: str = ""  # names, separated by ;
    raise_key: str = ""
    keys: dict[str, str] = {}  # by gesture
    raise_name: str = ""  # what the hand button is called in the user's language
    lower_name: str = ""
    system_wide: bool = False  # a test showed that the app takes `raise_key` as a global shortcut


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """A key that a stored file lacks takes its default."""

    version: int = VERSION
    camera: str = ""  # its name; empty for the first that works
    resolution: Resolution = 720
    rotation: Rotation = 0  # clockwise
    flip: bool = False  # left to right, after the rotation
    sensitivity: Annotated[int, msgspec.Meta(ge=-MAX_SENSITIVITY, le=MAX_SENSITIVITY)] = 0
    disabled: frozenset[str] = OFF_BY_DEFAULT
    emoji: dict[str, str] = {}  # by gesture
    effects: dict[str, str] = {}  # by gesture
    two_hand_effects: dict[str, str] = {}
    skin_tone: Annotated[int, msgspec.Meta(ge=0, le=5)] = 0
    quiet: bool = False  # only a raised hand counts
    everyone: bool = False  # people far behind the nearest one react too
    model: str = ""  # a file or folder; empty for the shipped one
    virtual_camera: bool = False
    output_device: str = ""  # empty to choose one automatically
    meeting: Meeting | None = None
    speak: bool = False
    reduce_motion: bool = False
    hotkeys: dict[str, str] = {}  # by command, over the defaults; empty for none
    theme: Literal["system", "light", "dark"] = "system"
    panel_open: bool = True
    show_meter: bool = False
    show_boxes: bool = False
    welcomed: bool = False
    told_about_tray: bool = False

    @property
    def options(self) -> Options:
        return Options(DEFAULT_THRESHOLD - self.sensitivity * THRESHOLD_STEP, self.disabled, self.emoji, self.everyone)

    def switched_off(self, gestures: Iterable[str] = EMOJI) -> frozenset[str]:
        """With those that quiet mode holds back."""
        return self.disabled | (set(gestures) - RAISES) if self.quiet else self.disabled


def _merged_value(theirs: Any, before: Any, after: Any) -> Any:
    if after == before:
        return theirs
    if isinstance(after, frozenset):
        return (theirs | (after - before)) - (before - after)
    if isinstance(after, dict):
        kept = {key: value for key, value in theirs.items() if key in after or key not in before}
        return kept | {key: value for key, value in after.items() if before.get(key) != value}
    return after


def merged(theirs: Settings, before: Settings, after: Settings) -> Settings:
    """`theirs`, with the change from `before` to `after`. Sets and dicts are merged entry by entry."""
    values = map(_merged_value, *map(msgspec.structs.astuple, (theirs, before, after)))
    return Settings(**dict(zip(Settings.__struct_fields__, values, strict=True)))


class SettingsFile:
    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path, self._warn = path, warn
        self._writable = True
        self.current = Settings()
        self._read()

    def merge(self, before: Settings, after: Settings) -> Settings:
        """Saves a change, and keeps what another running copy saved meanwhile. Returns both together."""
        if self._writable and after == before:
            with suppress(OSError, *_BROKEN):  # an editor may be halfway through saving it
                self._load()
        elif self._writable:
            self._read()
        self.current = merged(self.current, before, after)
        if self._writable and after != before:
            try:
                write_atomically(self._path, msgspec.json.format(msgspec.json.encode(self.current, order="sorted")))
            except OSError as error:
                self._leave_alone(error.strerror)
        return self.current

    def _load(self) -> None:
        stored = json.loads(self._path.read_bytes())  # unlike msgspec, it reads what Notepad saves
        if isinstance(stored, dict) and msgspec.convert(stored.get("version", VERSION), int, strict=False) > VERSION:
            self._leave_alone("from a newer Handcue")
        else:
            self.current = msgspec.convert(stored, Settings, strict=False)

    def _read(self) -> None:
        try:
            self._load()
        except FileNotFoundError:
            pass
        except OSError as error:
            self._leave_alone(error.strerror)
        except _BROKEN as error:
            self._set_aside(error)

    def _set_aside(self, cause: Exception) -> None:
        aside = self._path.with_name(f"settings.broken-{time.time_ns()}.json")
        try:
            self._path.rename(aside)
            self._warn(f"{self._path} was broken ({cause}). It is kept as {aside.name}, and is no longer used.")
        except OSError as error:
            self._leave_alone(error.strerror)

    def _leave_alone(self, cause: str | None) -> None:
        self._writable = False
        self._warn(f"{self._path}: {cause}. It is left as it is, and changes last until you quit.")
