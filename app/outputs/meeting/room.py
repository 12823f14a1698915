"""A meeting that was found: reads its hand button, and presses its buttons."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from handcue.app.outputs.meeting.apps import MeetingApp, plain_emoji
from handcue.app.outputs.meeting.tree.nodes import Button, Window
from handcue.inference.errors import HandcueError

CONFIRM_SECONDS = 4.0  # for a press to show, or a menu to open
_RETRY_SECONDS = 0.1
_MENU_CLOSES_SECONDS = 0.5
_SHORTCUT = re.compile(r"\s*[(,][^(,]*\+.*", re.DOTALL)  # as in "Raise hand (ctrl + alt + h)"
_ANYONES = "lower hand"  # a host has such a button for each raised hand

T = TypeVar("T")


def _plain(name: str) -> str:
    return _SHORTCUT.sub("", name).strip().casefold()


def _wait_for(look: Callable[[], T]) -> T:
    """The first true answer, or the last one."""
    deadline = time.monotonic() + CONFIRM_SECONDS
    while not (answer := look()) and time.monotonic() < deadline:
        time.sleep(_RETRY_SECONDS)
    return answer


def _press(button: Button) -> None:
    """Only if it is still what it was when it was chosen: a page may have given its place to another button."""
    chosen, now = (button.id, button.name, button.pressed), button.reread()
    if not now or (now.id, now.name, now.pressed) != chosen:
        raise HandcueError("its button changed just before the press, so nothing was pressed")
    now.press()


class Room:
    """One thread. Its methods wait for the other program, and raise HandcueError with the cause."""

    def __init__(self, app: MeetingApp, window: Window) -> None:
        self.app, self._window = app, window
        self._hand: Button | None = None
        self._menu: Button | None = None
        self._may_be_raised = False
        self._stuck_at: bool | None = None  # what the button still said after a press
        self.raised: bool | None = None  # None while it cannot be read
        self.can_be_read = False  # perhaps only in its menu

    @property
    def is_in_menu(self) -> bool:
        """The hand button is there only while the reactions menu is open."""
        return bool(self._menu and not self._hand)

    def look(self, to_press: bool = False) -> bool:
        """Updates `raised`. False if the window shows no meeting."""
        hand = self._hand and self._hand.reread(to_press)
        if hand and self._rank(hand, is_known=True):
            self._hand = hand
        elif not to_press and self.is_in_menu and self._is_menu(self._menu and self._menu.reread()):
            self.raised = None
            return True
        else:
            buttons = self._buttons()
            self._hand = self._best_hand(buttons)
            self._menu = next(filter(self._is_menu, buttons), None) if self.app.hand_id else None
        self.raised = self._read(self._hand) if self._hand else None
        if self.raised is not None:
            self.can_be_read = True
            self._may_be_raised = self.raised or self._stuck_at is not None
            self._stuck_at = self._stuck_at if self.raised == self._stuck_at else None
        return bool(self._hand or self._menu)

    def set_raised(self, raised: bool) -> bool:
        """True once the meeting shows it so. False, with nothing pressed, if the hand cannot be read."""
        with self._showing(self._look_for_hand) as hand:
            if self.raised is None:
                return False
            if self._stuck_at is not None:
                raise HandcueError("it has not confirmed the last press, and another could undo it. Use its own button")
            if self.raised == raised:
                return True
            _press(hand)
            self._stuck_at, self._may_be_raised = self.raised, True
        with suppress(HandcueError), self._showing(self._look_for_hand):  # a menu has closed by now
            _wait_for(lambda: self.look(to_press=True) and self.raised == raised)
        if self._stuck_at is not None:
            raise HandcueError("its button was pressed, but it did not confirm the change")
        return True

    def toggle_hand(self) -> None:
        with self._showing(self._look_for_hand) as hand:
            _press(hand)

    def react(self, emoji: str) -> None:
        """`emoji` is one of the app's `reactions`."""
        with self._showing(lambda: self._button(self.app.reactions[emoji])) as button:
            _press(button)

    @contextmanager
    def _showing(self, find: Callable[[], Button | None]) -> Iterator[Button]:
        """Opens the reactions menu if the button is not in view, and closes it again."""
        button = find()
        menu = None if button else self._button(self.app.menu)
        if menu:
            _press(menu)
            menu.reread()  # a hidden page changes only when it is read
            button = _wait_for(find)
        try:
            if not button:
                raise HandcueError("its button is not in view, or its tab is not in front")
            yield button
        finally:
            if menu:
                time.sleep(_MENU_CLOSES_SECONDS)
                if (menu := self._button(self.app.menu)) and (not button or find()):
                    _press(menu)

    def _look_for_hand(self) -> Button | None:
        self.look(to_press=True)
        return self._hand

    def _buttons(self) -> list[Button]:
        """Empty while another tab is in front: its buttons are not the meeting's."""
        window = self._window.reread()
        return window.buttons() if window and self.app.window.fits(window.title, window.program) else []

    def _is(self, button: Button, id_or_name: str) -> bool:
        if self.app.hand_id:  # an app with ids is known by them alone: its chat has buttons of any name
            return button.id == id_or_name
        return bool(id_or_name) and _plain(plain_emoji(button.name)) == _plain(id_or_name)

    def _is_menu(self, button: Button | None) -> bool:
        return button is not None and self._is(button, self.app.menu)

    def _button(self, id_or_name: str) -> Button | None:
        return next((button for button in self._buttons() if self._is(button, id_or_name)), None)

    def _rank(self, button: Button, is_known: bool = False) -> int:
        """How sure it is that this is the user's own hand button; 0 if it is not."""
        if self.app.hand_id and button.id == self.app.hand_id:
            return 3
        if self.app.hand_pattern and re.search(self.app.hand_pattern, button.name):
            return 3
        if not any(_plain(button.name) == _plain(name) for names in self.app.hand_names for name in names):
            return 0
        if button.pressed is not None or _SHORTCUT.search(button.name):
            return 2
        return int(is_known or self._may_be_raised or _plain(button.name) != _ANYONES)

    def _best_hand(self, buttons: list[Button]) -> Button | None:
        ranks = [self._rank(button) for button in buttons]
        best = max(ranks, default=0)
        return buttons[ranks.index(best)] if best and ranks.count(best) == 1 else None

    def _read(self, hand: Button) -> bool | None:
        for names in self.app.hand_names + self.app.short_names:
            down, up = map(_plain, names)
            if down != up and _plain(hand.name) in (down, up):
                return _plain(hand.name) == up
        return hand.pressed
