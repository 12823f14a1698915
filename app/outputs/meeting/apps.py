"""The meeting apps: how to know their windows and their buttons. docs/meetings.md gives the sources."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from handcue.app.settings import Meeting

BROWSERS = "chrome; chromium; firefox; edge; brave; safari; opera; vivaldi"
ZOOM, ZOOM_RAISE_KEY = "Zoom", "Alt+Y"
_ENGLISH = (("Raise hand", "Lower hand"), ("Raise your hand", "Lower your hand"))
_STYLES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")  # skin tones, and the mark that asks for colour


def _parts(text: str) -> list[str]:
    return [part.strip().casefold() for part in text.split(";") if part.strip()]


@dataclass(frozen=True)
class WindowPattern:
    """Both must fit: a document about Zoom is not Zoom. `;` separates choices."""

    titles: str  # with * and ?
    programs: str  # parts of names

    def fits_program(self, program: str) -> bool:
        return any(name in program.casefold() for name in _parts(self.programs))

    def fits(self, title: str, program: str) -> bool:
        patterns = (pattern.replace("[", "[[]") for pattern in _parts(self.titles))
        return self.fits_program(program) and any(fnmatchcase(title.casefold(), pattern) for pattern in patterns)


@dataclass(frozen=True)
class MeetingApp:
    """A window that fits is a meeting only if it has the buttons too."""

    name: str
    window: WindowPattern
    hand_names: tuple[tuple[str, str], ...] = _ENGLISH  # the hand button's name while the hand is down, and up
    short_names: tuple[tuple[str, str], ...] = ()  # enough to read the button by, but not to find it by
    hand_id: str = ""
    hand_pattern: str = ""  # a regular expression that its name has in any language
    menu: str = ""  # the id or name of the button that shows the reactions
    reactions: Mapping[str, str] = field(default_factory=dict)  # by emoji, a button's id or name


APPS = {
    app.name: app
    for app in (
        MeetingApp(
            "Teams",
            WindowPattern("*Microsoft Teams*", f"teams; {BROWSERS}"),
            short_names=(("Raise", "Lower"),),
            hand_id="raisehands-button",
            menu="reaction-menu-button",
            reactions={
                "👍": "like-button",
                "❤": "heart-button",
                "👏": "applause-button",
                "😂": "laugh-button",
                "😮": "surprised-button",
            },
        ),
        MeetingApp(
            "Meet",
            WindowPattern("Meet - *; Meet – *; Meet: *", BROWSERS),
            hand_names=(
                *_ENGLISH,
                ("Melden", "Meldung zurückziehen"),
                ("Levantar la mano", "Bajar la mano"),
                ("Levantar a mão", "Abaixar a mão"),
            ),
            hand_pattern=r"\+\s*[Hh]\s*[)）]",  # it ends with its shortcut
            menu="Send a reaction",
            reactions={"❤": "💖"} | {emoji: emoji for emoji in "💖👍🎉👏😂😮😢🤔👎"},
        ),
        MeetingApp(
            "Jitsi",
            WindowPattern("*| Jitsi Meet*; Jitsi Meet", f"jitsi; {BROWSERS}"),
            hand_names=(*_ENGLISH, ("Raise / Lower your hand",) * 2),
            menu="Reactions menu",
            reactions={"👍": "Thumbs Up", "👏": "Clap", "😂": "Laugh", "😮": "Surprised", "❤": "Heart"},
        ),
        MeetingApp(ZOOM, WindowPattern("*", "zoom")),
    )
}
ANY_PROGRAM = WindowPattern("*", "; ".join(app.window.programs for app in APPS.values()))


def plain_emoji(emoji: str) -> str:
    return _STYLES.sub("", emoji)


def apps_for(meeting: Meeting) -> list[MeetingApp]:
    """Those to look for, with the names that were learned, and last the window that the settings describe."""
    apps = [app for app in APPS.values() if meeting.app in ("", app.name)]
    if meeting.titles:
        window = WindowPattern(meeting.titles, meeting.programs)
        apps.append(replace(APPS.get(meeting.app, MeetingApp("the meeting", window)), window=window))
    learned = ((meeting.raise_name, meeting.lower_name),) if meeting.raise_name else ()
    return [replace(app, hand_names=learned + app.hand_names) for app in apps]
