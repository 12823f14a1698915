"""Learns the hand button in any language, by watching while the user raises and lowers their hand."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

from handcue.app.outputs.meeting.tree.nodes import Window
from handcue.inference.errors import HandcueError


class Candidate(NamedTuple):
    raise_name: str
    lower_name: str
    title: str  # of its window
    program: str


def _states(window: Window) -> list[tuple[Hashable, tuple[str, bool]]]:
    """By id where there is one, as that outlives a toolbar that hides."""
    with suppress(HandcueError):  # minimised, or busy
        return [(one.id or one.key, (one.name, bool(one.pressed))) for one in window.buttons() if one.name]
    return []


class ButtonWatcher:
    def __init__(self) -> None:
        self._histories: defaultdict[Hashable, list[tuple[str, bool]]] = defaultdict(list)

    def update(self, windows: Iterable[Window]) -> list[Candidate]:
        """The buttons that have changed and changed back. The user must say which it is: Mute does that too."""
        candidates = []
        for window in windows:
            for key, now in _states(window):
                history = self._histories[window.key, key]
                if now not in history[-1:]:
                    history.append(now)
                if len(history) >= 3 and history[-1] == history[-3]:
                    down, up = history[-1], history[-2]
                    down, up = (up, down) if down[1] else (down, up)  # the hand was up to begin with
                    candidates.append(Candidate(down[0], up[0], window.title, window.program))
        return candidates
