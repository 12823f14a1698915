"""Finds the meeting, and reaches it by the best route there is: its buttons, or else a key."""

import math
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from handcue.app.outputs.meeting.apps import ANY_PROGRAM, ZOOM, ZOOM_RAISE_KEY, MeetingApp, apps_for, plain_emoji
from handcue.app.outputs.meeting.keys import send
from handcue.app.outputs.meeting.learning import ButtonWatcher, Candidate
from handcue.app.outputs.meeting.room import NOT_IN_VIEW, OutOfReach, Room
from handcue.app.outputs.meeting.tree.nodes import Tree, Window
from handcue.app.settings import Meeting, TaughtApp
from handcue.inference.errors import HandcueError

NO_MEETING = "no meeting was found. Join one, with its tab in front"
SWITCHED_OFF = "browsers hide their buttons until this desktop's accessibility setting is on. See the Meeting tab"
FIRST_ANSWER_SECONDS = 1.0  # a browser builds its tree only after it is first asked
TEST_SECONDS = 1.5  # long enough to see the hand go up

# Searching a window is the costly step, and Teams' main window is open all day. So the idle polls search a window
# when its title is new, and then ever more seldom.
_EARLY_SEARCHES, _LATER_SEARCHES_EVERY = (1, 3, 9), 30


def _open_tree() -> Tree:
    if sys.platform == "linux":
        from handcue.app.outputs.meeting.tree.atspi import AtspiTree

        return AtspiTree()
    if sys.platform == "win32":
        from handcue.app.outputs.meeting.tree.uia import UiaTree

        return UiaTree()
    from handcue.app.outputs.meeting.tree.ax import AxTree

    return AxTree()


class Driver:
    """One thread. An action returns what was done, or raises HandcueError with what the user must know."""

    def __init__(self) -> None:
        self.room: Room | None = None
        self.deadline = math.inf  # no wait goes on past it. Any thread may set it
        self._meeting = Meeting()
        self._apps = apps_for(self._meeting, {})
        self._polls_seen: dict[str, int] = {}  # by title
        self._asked: set[str] = set()  # programs
        self._why_not = NO_MEETING
        self._bare: list[Room] = []  # of the last search: windows with a call's title, but none of its buttons
        self._raised_in = ""  # the app where the hand may be up
        self._was_asked_up = False  # by Handcue, and not by the user's own click

    @cached_property
    def tree(self) -> Tree:
        return _open_tree()

    def configure(self, meeting: Meeting, taught: Mapping[str, TaughtApp] | None = None) -> None:
        self._meeting, self._apps, self.room, self._polls_seen = meeting, apps_for(meeting, taught or {}), None, {}

    def close(self) -> None:
        if "tree" in vars(self):
            self.tree.close()

    def look(self, idle: bool = False) -> Room | None:
        if self.room and not self.room.look(idle):
            self.room, self._raised_in, self._was_asked_up = None, "", False
        if not (self.room and self.room.is_in_reach):
            self._why_not, self._bare = NO_MEETING, []
            try:
                self._adopt(self._search(idle))
            except HandcueError as error:
                self._why_not = str(error)
        if self.room and self.room.raised is not None:
            self._raised_in = self.room.app.name if self.room.raised else ""
            self._was_asked_up &= self.room.may_be_raised
        return self.room

    def find(self) -> str:
        """Afresh, which also forgets a press that was never confirmed."""
        held, self.room = self.room, None
        room = self.room = self._reach() or (held if held and not held.is_in_reach else None)
        if not room:
            raise HandcueError(self._why_not)
        if not room.reveal():
            raise HandcueError(f"{room.app.name} was found, but its hand button is not in view")
        if room.raised is None and not room.is_in_menu:
            raise HandcueError(f"{room.app.name} was found, but its hand cannot be read")
        return f"Found {room.app.name}."

    def watch(self, watcher: ButtonWatcher) -> list[Candidate]:
        return watcher.update(self.tree.windows(ANY_PROGRAM.fits_program))

    def set_raised(self, raised: bool) -> str:
        """Raises OutOfReach if it should be asked again once the room is in reach."""
        room, verb = self._reach(), "raised" if raised else "lowered"
        where = room.app.name if room else "the meeting"
        try:
            self._was_asked_up |= raised and bool(room and not room.raised)
            if room and room.set_raised(raised):
                self._raised_in = room.app.name if raised else ""
                return f"Your hand is {verb} in {room.app.name}."
            if raised and not self._raised_in:
                self._raised_in = self._toggle_unseen(room)
                return f"Asked {self._raised_in} to raise your hand. Handcue cannot see whether it did."
        except OutOfReach as error:
            if self.room and (raised or self.room.may_be_raised):
                later = "Handcue will press the button once it is back."
                raise OutOfReach(f"Your hand is not {verb} in {self.room.app.name} yet: {error}. {later}") from error
            if not self._raised_in:
                return f"Handcue will not raise your hand in {where}."
        except HandcueError as error:
            raise HandcueError(f"Your hand may not be {verb} in {where}: {error}.") from error
        where, self._raised_in = self._raised_in, ""
        if where:
            action = "Raise" if raised else "Lower"
            raise HandcueError(f"{action} your hand in {where} yourself: Handcue cannot see whether it is still up.")
        return ""

    def react(self, gesture: str, emoji: str) -> str:
        """With no meeting, or no such reaction in it, nothing happens."""
        room, plain = self._reach(), plain_emoji(emoji)
        try:
            if room and plain in room.app.reactions:
                room.react(plain)
                return f"Pressed {emoji} in {room.app.name}.{' Close its menu yourself.' * room.left_menu_open}"
            if (key := self._meeting.keys.get(gesture)) and (name := self._send_to_window(key, room)):
                return f"Sent {key} to {name}. Handcue cannot see whether it arrived."
        except HandcueError as error:
            raise HandcueError(f"{emoji} was not sent to the meeting: {error}.") from error
        return ""

    def leave(self) -> str:
        """Lowers a hand that Handcue raised. Returns what the user must know of one that stays up."""
        if self.room and self.room.may_be_raised and self._was_asked_up:
            with suppress(HandcueError):
                if self.room.set_raised(False):
                    return ""
        where = self.room.app.name if self.room and self.room.may_be_raised else self._raised_in
        return where and f"Handcue has quit, and your hand may still be up in {where}. Lower it there."

    def test(self) -> str:
        """Raises the hand, and lowers it again if the meeting confirmed that."""
        with suppress(HandcueError):
            self.find()
        if self.room and self.room.raised:
            raise HandcueError(f"Your hand is up in {self.room.app.name}. Lower it before the test.")
        self._raised_in = ""
        try:
            done = self.set_raised(True)
        except OutOfReach as error:  # a test does not wait
            raise HandcueError(f"The test pressed nothing: {error.__cause__}.") from error
        if not (self.room and self.room.can_be_read):
            self._raised_in = ""
            return f"{done} Look there, and lower it yourself."
        name = self.room.app.name
        time.sleep(TEST_SECONDS)
        try:
            self.set_raised(False)
        except OutOfReach as error:
            raise HandcueError(f"Your hand is up in {name}. Lower it yourself: {error.__cause__}.") from error
        return f"It works: {name} raised your hand, and lowered it again."

    def try_zoom_key(self) -> str:
        """Only while Handcue has the focus, so that a key that Zoom does not take reaches nothing else."""
        key = self._meeting.raise_key or ZOOM_RAISE_KEY
        if not send.to_zoom(key):
            raise HandcueError(
                f"Zoom is not listening for {key}. Join a meeting, and in Zoom's Settings > Keyboard shortcuts, "
                "make “Raise/lower hand” a global shortcut."
            )
        return f"Sent {key} to Zoom."

    def _app_of(self, window: Window) -> MeetingApp | None:
        return next((app for app in self._apps if app.window.fits(window.title, window.program)), None)

    def _reach(self) -> Room | None:
        """For something that the user asked: a window that shows no button may only be hiding its toolbar."""
        if not self.look() and len(self._bare) == 1 and self._bare[0].reveal():
            self._bare[0].keep()
            self.room = self._bare[0]
        return self.room

    def _adopt(self, found: Room | None) -> None:
        """A room that is out of reach gives way to another, unless its hand is up and that is another meeting."""
        held = self.room
        if found and (not held or (found.is_in_reach and (found.app is held.app or not held.may_be_raised))):
            self.room = found

    def _search(self, idle: bool) -> Room | None:
        windows = self.tree.windows(lambda program: any(app.window.fits_program(program) for app in self._apps))
        if held := self.room:
            windows = [one for one in windows if (one.key, self._app_of(one)) != (held.window.key, held.app)]
        if idle:
            self._polls_seen = {window.title: self._polls_seen.get(window.title, -1) + 1 for window in windows}
            windows = [window for window in windows if self._is_due(self._polls_seen[window.title])]
        rooms = self._rooms_in(windows)
        unasked = {window.program for window in windows if self._app_of(window)} - self._asked
        self._asked |= unasked
        if unasked and not rooms:
            time.sleep(FIRST_ANSWER_SECONDS)
            rooms = self._rooms_in(windows)
        if len(rooms) > 1:
            raise HandcueError(f"{len(rooms)} meetings are open. Leave all but one, or choose its app")
        if rooms and not self.room:
            self._polls_seen = {}
        return rooms[0] if rooms else None

    @staticmethod
    def _is_due(polls: int) -> bool:
        return polls in _EARLY_SEARCHES or polls % _LATER_SEARCHES_EVERY == 0

    def _rooms_in(self, windows: list[Window]) -> list[Room]:
        """Those in reach, if any are. A call's compact window does not count beside its main one."""
        tried = [Room(app, window, lambda: self.deadline) for window in windows if (app := self._app_of(window))]
        rooms = [room for room in tried if room.look()]
        self._bare = [] if rooms else [room for room in tried if not room.app.is_open_all_day]
        rooms = [room for room in rooms if room.is_in_reach] or rooms
        with_main = {room.app.name for room in rooms if room.is_main_window}
        return [room for room in rooms if room.is_main_window or room.app.name not in with_main]

    def _toggle_unseen(self, room: Room | None) -> str:
        """Returns the app's name."""
        meeting = self._meeting
        if room:
            room.toggle_hand()
            return room.app.name
        if meeting.system_wide and send.to_zoom(meeting.raise_key or ZOOM_RAISE_KEY):
            return ZOOM
        if meeting.raise_key and (name := self._send_to_window(meeting.raise_key, None)):
            return name
        if len(self._bare) == 1:
            self.room = self._bare[0]
            self.room.keep()
            raise OutOfReach(NOT_IN_VIEW)
        is_switched_off = self._why_not == NO_MEETING and self.tree.is_switched_off()
        raise HandcueError(SWITCHED_OFF if is_switched_off else self._why_not)

    def _send_to_window(self, key: str, room: Room | None) -> str:
        """Returns the app's name, or nothing if it has no window."""
        app = room.app if room else self._apps[-1] if self._meeting.app and self._apps else None
        return app.name if app and send.to_window(key, app.window.fits) else ""
