"""Keeps the system's hotkeys as the settings say."""

import sys
from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtCore import QObject, Signal

from handcue.app.commands import Commands
from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.app.settings_store import SettingsStore
from handcue.inference.errors import HandcueError


class Hotkey(NamedTuple):
    title: str
    default: str
    run: Callable[[Commands], None]


# Ctrl+Alt alone is AltGr, which types letters on many keyboards.
HOTKEYS = {
    "pause": Hotkey("Pause", "Ctrl+Alt+Meta+P", Commands.toggle_pause),
    "take-back": Hotkey("Take back", "Ctrl+Alt+Meta+B", Commands.take_back),
    "lower-hand": Hotkey("Lower hand", "Ctrl+Alt+Meta+H", Commands.lower_hand),
}


class Registry(Protocol):
    """One system's hotkeys."""

    def add(self, chord: Chord, pressed: Callable[[], None]) -> bool:
        """False if it is taken."""

    def close(self) -> None:
        """Gives them all back."""


def _open_registry() -> Registry:
    if sys.platform == "win32":
        from handcue.app.desktop.hotkeys.windows import WindowsHotkeys

        return WindowsHotkeys()
    if sys.platform == "darwin":
        from handcue.app.desktop.hotkeys.macos import MacHotkeys

        return MacHotkeys()
    from handcue.app.desktop.hotkeys.x11 import X11Hotkeys

    return X11Hotkeys()


def parse_hotkey(text: str) -> Chord:
    chord = Chord.parse(text)
    if not chord.is_function_key and not chord.modifiers - {"shift"}:
        raise HandcueError(f"{text} is needed for typing: add Ctrl, Alt or Meta")
    return chord


class Hotkeys(QObject):
    """GUI thread."""

    changed = Signal()  # the faults

    def __init__(self, commands: Commands, settings: SettingsStore) -> None:
        super().__init__()
        self._commands, self._settings = commands, settings
        self._registry: Registry | None = None
        self._registered: dict[str, str] = {}
        self._is_started = self._is_suspended = False
        self.faults: list[str] = []
        settings.changed.connect(self._register)

    @property
    def keys(self) -> dict[str, str]:
        """By command; empty for none."""
        return {name: self._settings.current.hotkeys.get(name, hotkey.default) for name, hotkey in HOTKEYS.items()}

    def start(self) -> None:
        self._is_started = True
        self._register()

    def set_suspended(self, suspended: bool) -> None:
        """While the user picks a hotkey, the present ones must reach the window."""
        self._is_suspended = suspended
        self._register()

    def close(self) -> None:
        self._is_started = False
        self._register()

    def _register(self) -> None:
        is_on = self._is_started and not self._is_suspended
        wanted = {name: key for name, key in self.keys.items() if key and is_on}
        if wanted == self._registered:
            return
        if self._registry:
            self._registry.close()
        self._registry, self._registered = None, wanted
        try:
            self._registry = _open_registry() if wanted else None
            self.faults = [fault for name, key in wanted.items() if (fault := self._add(HOTKEYS[name], key))]
        except HandcueError as error:
            self.faults = [str(error)]
        self.changed.emit()

    def _add(self, hotkey: Hotkey, key: str) -> str:
        """Returns what went wrong."""
        try:
            if self._registry and self._registry.add(parse_hotkey(key), lambda: hotkey.run(self._commands)):
                return ""
        except HandcueError as error:
            return f"{hotkey.title}: {error}."
        return f"{hotkey.title}: {key} is already in use. Choose another."
