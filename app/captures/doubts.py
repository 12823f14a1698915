"""Captures whose label the model contradicts. They are stored with a mark, and the user is asked."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.prompts import names_a_gesture
from handcue.inference.captures.archive import counted
from handcue.inference.captures.capture import Entry, Files
from handcue.inference.gestures import GESTURES, NONE, title
from handcue.inference.personalization.personalization import CONFIDENT

PLAINLY_NOT = 0.1  # a gesture's score


def sure_gesture(label: str, scores: Mapping[str, float], gestures: Collection[str]) -> str:
    """The gesture that a hand surely shows although its label makes it a negative, if any."""
    if label in gestures or names_a_gesture(label):
        return ""
    return next((name for name, score in scores.items() if score >= CONFIDENT), "")


def missing_gesture(label: str, scores: Mapping[str, float]) -> str:
    """What a hand shows in place of the gesture that it was asked for, if it plainly does not show that."""
    if label not in GESTURES or scores.get(label, 0) >= PLAINLY_NOT:
        return ""
    return next((name for name, score in scores.items() if score >= CONFIDENT), NONE)


@dataclass
class Doubt:
    """About all the captures of one prompt that look alike."""

    label: str
    looks_like: str
    prompt: str
    files: Files  # of the first
    entries: list[Entry] = field(default_factory=list)

    @property
    def question(self) -> str:
        seen = "no gesture" if self.looks_like == NONE else f"a real “{title(self.looks_like)}”"
        asked = f" of “{self.prompt}”" * bool(self.prompt)
        return f"The model sees {seen} in {counted(len(self.entries))}{asked}, labelled “{self.label}”. Which is right?"


class Doubts(QObject):
    """GUI thread. A capture that is never answered for keeps its mark, and is left out of training and testing."""

    changed = Signal()

    def __init__(self, library: CaptureLibrary) -> None:
        super().__init__()
        self.waiting: list[Doubt] = []
        self._library = library

    def add(self, entry: Entry, files: Files, looks_like: str, prompt: str) -> None:
        key = entry.label, looks_like, prompt
        doubt = next((one for one in self.waiting if (one.label, one.looks_like, one.prompt) == key), None)
        if doubt is None:
            self.waiting.append(doubt := Doubt(*key, files))
        doubt.entries.append(entry)
        self.changed.emit()

    def answer(self, label: str | None) -> None:
        """For the first that waits. None deletes its captures."""
        if self.waiting:
            entries = self.waiting.pop(0).entries
            self._library.delete(entries) if label is None else self._library.relabel(entries, label)
            self.changed.emit()
