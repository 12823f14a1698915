"""The meeting apps: how to know their windows and their buttons. docs/meetings.md gives the sources."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from handcue.app.outputs.meeting.jitsi_names import EMOJI, LANGUAGES
from handcue.app.settings import Meeting, TaughtApp

BROWSERS = "chrome; chromium; firefox; edge; brave; safari; opera; vivaldi"
ZOOM, ZOOM_RAISE_KEY = "Zoom", "Alt+Y"
OUT_OF_VIEW_SECONDS = 300.0  # how long a button is waited for, with no other sign that the call goes on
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
    """An app with a `hand_id` has its other buttons given by their ids, and any other by their names."""

    name: str
    window: WindowPattern
    hand_names: tuple[tuple[str, str], ...] = _ENGLISH  # the hand button's name while the hand is down, and up
    short_names: tuple[tuple[str, str], ...] = ()  # enough to read the button by, but not to find it by
    hand_id: str = ""
    hand_pattern: str = ""  # a regular expression that its name has in any language
    has_look_alikes: bool = False  # so the hand button is the one whose name and state agree
    menu: tuple[str, ...] = ()  # the button that shows the reactions
    reactions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by emoji
    call_signs: tuple[str, ...] = ()  # other buttons that only a call has
    main_window_sign: str = ""  # a button that the call's second, compact window lacks
    is_open_all_day: bool = False  # so its title alone says nothing of a call
    hidden_seconds: float = 0  # for so long, its window can show no button and still be in a call


APPS = {
    app.name: app
    for app in (
        MeetingApp(
            "Teams",
            WindowPattern("*Microsoft Teams*", f"teams; {BROWSERS}"),
            short_names=(("Raise", "Lower"),),
            hand_id="raisehands-button",
            menu=("reaction-menu-button",),
            reactions={
                "👍": ("like-button",),
                "❤": ("heart-button",),
                "👏": ("applause-button",),
                "😂": ("laugh-button",),
                "😮": ("surprised-button",),
            },
            call_signs=("hangup-button",),
            main_window_sign="chat-button",
            is_open_all_day=True,
        ),
        MeetingApp(
            "Meet",
            WindowPattern("Meet - *; Meet – *; Meet: *; ???-????-???; ???-????-??? *", BROWSERS),
            hand_names=(
                *_ENGLISH,
                ("Melden", "Meldung zurückziehen"),
                ("Levantar la mano", "Bajar la mano"),
                ("Levantar a mão", "Abaixar a mão"),
            ),
            hand_pattern=r"\+\s*[Hh]\s*[)）]",  # it ends with its shortcut
            menu=("Send a reaction",),
            reactions={"❤": ("💖",)} | {emoji: (emoji,) for emoji in "💖👍🎉👏😂😮😢🤔👎"},
            call_signs=("Leave call",),
        ),
        MeetingApp(
            "Jitsi",
            WindowPattern("*| Jitsi Meet*; Jitsi Meet", f"jitsi; {BROWSERS}"),
            hand_names=(
                *_ENGLISH,
                ("Raise / Lower your hand", "Raise / Lower your hand"),
                *((names.raise_hand, names.lower_hand) for names in LANGUAGES.values()),
            ),
            has_look_alikes=True,  # a moderator's "lower the hand", and one in "More actions" that always looks pressed
            menu=tuple(names.reactions_menu for names in LANGUAGES.values()),
            reactions={
                emoji: tuple(name for names in LANGUAGES.values() for name in names.reactions[index : index + 1])
                for index, emoji in enumerate(EMOJI)
            },
            call_signs=tuple(names.more_actions for names in LANGUAGES.values()),
        ),
        MeetingApp(
            "MiroTalk",
            WindowPattern("MiroTalk WebRTC Video call*", BROWSERS),
            hand_names=(("Raise hand", "Raise hand"),),
            hand_id="myHandBtn",
            hidden_seconds=math.inf,  # its other pages have other titles
        ),
        MeetingApp(ZOOM, WindowPattern("*", "zoom"), is_open_all_day=True),
    )
}
ANY_PROGRAM = WindowPattern("*", "; ".join(app.window.programs for app in APPS.values()))


def plain_emoji(emoji: str) -> str:
    return _STYLES.sub("", emoji)


def apps_for(meeting: Meeting, taught: Mapping[str, TaughtApp]) -> list[MeetingApp]:
    """Those to look for: the known ones, the taught ones, and last the window of a preset."""
    apps, chosen = list(APPS.values()), meeting.app
    for name, one in taught.items():
        names = ((one.raise_name, one.lower_name),)
        if one.titles:
            window = WindowPattern(one.titles, one.programs)
            apps.append(MeetingApp(name, window, names, hidden_seconds=OUT_OF_VIEW_SECONDS))
        elif name == chosen and name not in APPS and not meeting.titles:
            chosen = ""  # it is a language, and no app
    apps = [app for app in apps if chosen in ("", app.name)]
    if meeting.titles:
        window = WindowPattern(meeting.titles, meeting.programs)
        apps.append(replace(APPS.get(chosen, MeetingApp("the meeting", window)), window=window, hidden_seconds=0))
    return [replace(app, hand_names=_learned(app, taught) + app.hand_names) for app in apps]


def _learned(app: MeetingApp, taught: Mapping[str, TaughtApp]) -> tuple[tuple[str, str], ...]:
    """Names that are stored under no app's name or window hold for every app."""
    fitting = (one for name, one in taught.items() if not one.titles and (name == app.name or name not in APPS))
    return tuple((one.raise_name, one.lower_name) for one in fitting)
