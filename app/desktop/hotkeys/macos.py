"""macOS: Carbon's hotkeys, which need no permission. A key is named for its place on an American keyboard."""

from collections.abc import Callable

from quickmachotkey import Registerable, constants, quickHotKey

from handcue.app.outputs.meeting.keys.chord import Chord

_MODIFIERS = {
    "ctrl": constants.controlKey,
    "alt": constants.optionKey,
    "shift": constants.shiftKey,
    "cmd": constants.cmdKey,
}


class MacHotkeys:
    def __init__(self) -> None:
        self._hotkeys: dict[Chord, Registerable] = {}

    def add(self, chord: Chord, pressed: Callable[[], None]) -> bool:
        """macOS does not say whether another app has it."""
        if chord in self._hotkeys:
            return False
        code = getattr(constants, f"kVK_{'ANSI_' if len(chord.key) == 1 else ''}{chord.key.capitalize()}")
        modifiers = sum(_MODIFIERS[name] for name in chord.modifiers)
        self._hotkeys[chord] = quickHotKey(virtualKey=code, modifierMask=modifiers)(pressed)
        return True

    def close(self) -> None:
        for hotkey in self._hotkeys.values():
            hotkey.unregister()
