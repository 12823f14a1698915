"""Presses the meeting app's own keys."""

import sys
from collections.abc import Callable

from handcue.app.outputs.meeting.keys.target import press
from handcue.app.settings import Meeting
from handcue.inference.gestures import RAISES

BROWSERS = "chrome; chromium; firefox; edge; brave; safari; opera; vivaldi"
_MAC = sys.platform == "darwin"

PRESETS = {
    preset.app: preset
    for preset in (
        Meeting("Jitsi", "*| Jitsi Meet*; Jitsi Meet", f"jitsi; {BROWSERS}", "R", {"thumb_up": "Alt+T"}),
        Meeting(
            "Zoom", "Zoom Meeting*; Zoom Webinar*; Meeting", "zoom", "Alt+Y", {"thumb_up": "Alt+Cmd+5"} if _MAC else {}
        ),
        Meeting("Teams", "*| Microsoft Teams*", f"teams; {BROWSERS}", "Cmd+Shift+K" if _MAC else "Ctrl+Shift+K"),
        Meeting("Meet", "Meet - *; Meet – *; Meet: *", BROWSERS, "Ctrl+Cmd+H" if _MAC else "Ctrl+Alt+H"),
    )
}


class MeetingKeys:
    """Raise hand is a toggle in every meeting app, so this keeps track of what the meeting was last told."""

    def __init__(self, press: Callable[[Meeting, str], None] = press) -> None:
        self._press = press
        self._raised_in: Meeting | None = None

    def react(self, meeting: Meeting | None, gesture: str) -> None:
        if meeting and gesture not in RAISES and meeting.keys.get(gesture):
            self._press(meeting, meeting.keys[gesture])

    def set_raised(self, meeting: Meeting | None, raised: bool) -> None:
        """A key that could not be sent raises HandcueError. A raise that never arrived is not lowered."""
        if raised and not self._raised_in and meeting and meeting.raise_key:
            self._press(meeting, meeting.raise_key)
            self._raised_in = meeting
        elif not raised and self._raised_in:
            raised_in, self._raised_in = self._raised_in, None
            if meeting:
                self._press(raised_in, raised_in.raise_key)
