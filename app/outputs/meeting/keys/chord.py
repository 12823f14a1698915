"""A key with its modifiers, as users type it: "Ctrl+Shift+K"."""

import re
from typing import NamedTuple

from handcue.inference import HandcueError

_MODIFIERS = {
    **{name: name for name in ("ctrl", "alt", "shift", "cmd")},
    **{"control": "ctrl", "option": "alt", "opt": "alt"},
    **dict.fromkeys(("command", "meta", "super", "win"), "cmd"),
}
_KEY = re.compile(r"[a-z0-9]|f[1-9]|f1[0-2]|space")


class Chord(NamedTuple):
    modifiers: frozenset[str]
    key: str

    @classmethod
    def parse(cls, text: str) -> "Chord":
        *modifiers, key = re.split(r"[\s+-]+", text.strip().lower())
        if not _KEY.fullmatch(key) or not all(name in _MODIFIERS for name in modifiers):
            raise HandcueError(f"{text!r} is no shortcut: give a letter, digit, F key or Space, such as Ctrl+Shift+K")
        return cls(frozenset(_MODIFIERS[name] for name in modifiers), key)

    @property
    def is_function_key(self) -> bool:
        return self.key[0] == "f" and len(self.key) > 1
