"""Picks the meeting's window. With none or several, no key is sent."""

import importlib
import sys
from fnmatch import fnmatchcase

from handcue.app.outputs.meeting.keys.chord import Chord, Window
from handcue.app.settings import Meeting
from handcue.inference import HandcueError


def _parts(text: str) -> list[str]:
    return [part.strip().casefold() for part in text.split(";") if part.strip()]


def choose(windows: list[Window], meeting: Meeting) -> Window:
    """Title and program must both fit: a document about Zoom is not Zoom."""
    patterns = [pattern.replace("[", "[[]") for pattern in _parts(meeting.titles)]
    matches = [
        window
        for window in windows
        if any(fnmatchcase(window.title.casefold(), pattern) for pattern in patterns)
        and any(program in window.program.casefold() for program in _parts(meeting.programs))
    ]
    if not matches:
        raise HandcueError(f"No key was sent: no {meeting.app} window is open, or its tab is not in front.")
    if len(matches) > 1:
        raise HandcueError(f"No key was sent: {len(matches)} windows fit {meeting.app}. Make the title more exact.")
    return matches[0]


def press(meeting: Meeting, shortcut: str) -> None:
    system = importlib.import_module(
        "." + {"win32": "windows", "darwin": "macos"}.get(sys.platform, "x11"), __package__
    )
    system.send(choose(system.windows(), meeting), Chord.parse(shortcut))
