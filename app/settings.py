"""The user's settings, and their file."""

import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from handcue.app.support.salvage import salvage
from handcue.inference.gestures import EMOJI, OFF_BY_DEFAULT, RAISES
from handcue.inference.io.files import write_atomically
from handcue.inference.results import DEFAULT_THRESHOLD, Options

VERSION = 2
MAX_SENSITIVITY = 4  # steps either side of the default
THRESHOLD_STEP = 0.05
GUARDING = frozenset({"camera", "output_device", "blur"})  # their defaults could send what the user did not choose

Resolution = Literal[360, 480, 720, 1080]  # lines
Rotation = Literal[0, 90, 180, 270]


class Meeting(msgspec.Struct, frozen=True):
    """How to reach the meeting app."""

    app: str = ""  # empty for whichever app is in a meeting
    titles: str = ""  # patterns with * and ?, separated by ;
    programs: str = ""  # names, separated by ;
    raise_key: str = ""
    keys: dict[str, str] = {}  # by gesture
    system_wide: bool = False  # a test showed that the app takes `raise_key` as a global shortcut


class TaughtApp(msgspec.Struct, frozen=True):
    """A hand button that the user showed to Handcue."""

    raise_name: str  # what it is called while the hand is down
    lower_name: str
    titles: str = ""  # of its window, as in `Meeting`. Empty for another language of an app that Handcue knows
    programs: str = ""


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
    blur: bool = False  # of the room
    meeting: Meeting | None = None
    taught_apps: dict[str, TaughtApp] = {}  # by name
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


def _from_version_1(stored: dict[str, Any]) -> None:
    """It held one taught hand button, in `meeting`."""
    if not isinstance(meeting := stored.get("meeting"), dict) or not meeting.get("raise_name"):
        return
    app = {key: meeting.pop(key, "") for key in ("raise_name", "lower_name")}
    if not meeting.get("app"):  # with an app, the window belongs to its preset
        app |= {key: meeting.pop(key, "") for key in ("titles", "programs")}
    name = meeting.get("app") or str(app.get("titles", "")).rstrip("*") or app["raise_name"]
    stored["taught_apps"] = {str(name): app}


class SettingsFile:
    """Reading changes nothing on disk, so the user can still mend a file that is broken."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path, self._warn = path, warn
        self._writable, self._told = True, ""
        self._flawed: bytes | None = None  # the file's content, if some of it was not understood
        self.current = Settings()
        self.is_camera_known = True  # False if it was not understood which picture the user wants sent, and where
        self._read()

    def merge(self, before: Settings, after: Settings) -> Settings:
        """Saves a change, and keeps what another running copy saved meanwhile. Returns both together."""
        if self._writable:
            self._read(may_be_half_saved=after == before)
        self.current = merged(self.current, before, after)
        if self._writable and after != before:
            try:
                self._keep_flawed()
                write_atomically(self._path, msgspec.json.format(msgspec.json.encode(self.current, order="sorted")))
            except OSError as error:
                self._leave_alone(error.strerror)
        return self.current

    def _read(self, may_be_half_saved: bool = False) -> None:
        """A value that is not understood stays as it was."""
        self._flawed = None
        try:
            data = self._path.read_bytes()
            stored = msgspec.convert(json.loads(data), dict[str, Any])  # unlike msgspec, json reads what Notepad saves
            version = msgspec.convert(stored.pop("version", 1), int, strict=False)
            if version == 1:
                _from_version_1(stored)
            good, faults = salvage(stored, Settings)
        except FileNotFoundError:
            return
        except OSError as error:
            if not may_be_half_saved:
                self.is_camera_known = False
                self._leave_alone(error.strerror)
            return
        except (ValueError, RecursionError) as error:
            if not may_be_half_saved:
                self._flawed, self.is_camera_known = data, False
                self._tell(f"{self._path} is broken ({error}), so it is not used.")
            return
        if version > VERSION:
            self.is_camera_known = False
            self._leave_alone("from a newer Handcue")
            return
        earlier = {key: value for key, value in msgspec.structs.asdict(self.current).items() if key in faults}
        self.current, self.is_camera_known = Settings(**earlier | good), GUARDING.isdisjoint(faults)
        if faults:
            self._flawed, named = data, ", ".join(f"“{key}” ({fault})" for key, fault in faults.items())
            self._tell(f"{self._path}: not understood: {named}. The other settings are in use.")

    def _keep_flawed(self) -> None:
        if self._flawed is not None:
            write_atomically(aside := self._path.with_name(f"settings.broken-{time.time_ns()}.json"), self._flawed)
            self._tell(f"{self._path} is saved anew. The file that was not understood is kept as {aside.name}.")

    def _leave_alone(self, cause: str | None) -> None:
        self._writable = False
        self._tell(f"{self._path}: {cause}. It is left as it is, and changes last until you quit.")

    def _tell(self, message: str) -> None:
        if message != self._told:
            self._told = message
            self._warn(message)
