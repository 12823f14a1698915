"""A window that may show a meeting: reads its hand button, and presses its buttons."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TypeVar

from handcue.app.outputs.meeting import buttons
from handcue.app.outputs.meeting.apps import OUT_OF_VIEW_SECONDS, MeetingApp
from handcue.app.outputs.meeting.tree.nodes import Button, Window
from handcue.inference.errors import HandcueError

CONFIRM_SECONDS = 4.0  # for a press to show, or a menu to open
SHOW_SECONDS = 1.5  # for a toolbar to come back under the mouse, or a menu to close
MENU_CLOSES_SECONDS = 0.5  # some close by themselves after a press
_RETRY_SECONDS = 0.1

NOT_IN_VIEW = "its button is not in view. Move the mouse over the meeting, or widen its window"
BEHIND_A_TAB = "its tab is not in front"

T = TypeVar("T")


class OutOfReach(HandcueError):
    """Nothing was pressed, and it may work later."""


def _checked(button: Button) -> Button:
    """As it is now, for a press at once. A page may have given its place, or its element, to another button."""
    chosen, now = (button.id, button.name, button.pressed), button.reread()
    if not now or (now.id, now.name, now.pressed) != chosen:
        raise OutOfReach("its button changed just before the press")
    return now


class Room:
    """One thread. Its methods wait for the other program, and raise HandcueError with the cause."""

    def __init__(self, app: MeetingApp, window: Window, deadline: Callable[[], float]) -> None:
        """No wait goes on past `deadline`, which may be brought forward at any time."""
        self.app, self.window, self._deadline = app, window, deadline
        self._reaction_names = tuple(name for names in app.reactions.values() for name in names)
        self._hand: Button | None = None
        self._menu: Button | None = None  # set while the hand button is only in this menu
        self._searched: list[Hashable] | None = None  # the buttons among which the hand was last not found
        self._shows_call = self._is_toggle = False
        self._hand_rank = buttons.BY_NAME
        self._seen_at, self._hidden_seconds = -math.inf, app.hidden_seconds
        self._stuck_at: bool | None = None  # what the button still said after a press
        self.left_menu_open = False  # at the last press
        self.raised: bool | None = None  # None while it cannot be read
        self.may_be_raised = False
        self.can_be_read = False  # perhaps only in its menu
        self.is_main_window = False

    @property
    def is_in_reach(self) -> bool:
        return bool(self._hand or self._menu)

    @property
    def is_unconfirmed(self) -> bool:
        """Its button was pressed and has not changed, so `raised` may be an old state."""
        return self._stuck_at is not None

    @property
    def is_in_menu(self) -> bool:
        return bool(self._menu)

    def look(self, idle: bool = False) -> bool:
        """Updates `raised`. False if there is no call. One whose buttons are out of view goes on."""
        try:
            self._read(idle)
            if not self._is_alive() and self._seen_at > -math.inf and self._hover_for(self._look_for_hand):
                self._hidden_seconds = max(self._hidden_seconds, OUT_OF_VIEW_SECONDS)  # it hides its toolbar
            return self._is_alive()
        except HandcueError:  # minimised, or busy
            self._hand = self._menu = self.raised = self._searched = None
            return self._seen_at > -math.inf

    def keep(self) -> None:
        """Takes it for a call for a while, though it shows none: the user has gestured at it."""
        self._seen_at, self._hidden_seconds = time.monotonic(), max(self._hidden_seconds, OUT_OF_VIEW_SECONDS)

    def reveal(self) -> bool:
        """Tries to bring a hidden toolbar back."""
        with suppress(HandcueError):
            return self.is_in_reach or bool(self._hover_for(self._look_for_hand))
        return False

    def set_raised(self, raised: bool) -> bool:
        """True once the meeting shows it so. False, with nothing pressed, if the hand cannot be read."""
        with self._showing_hand() as hand:
            if self.raised is None:
                return False
            if self._stuck_at is not None:
                raise HandcueError("it has not confirmed the last press, and another could undo it. Use its own button")
            if self.raised == raised:
                return True
            hand = _checked(hand)
            self._stuck_at, self.may_be_raised = self.raised, True
            hand.press()
        with suppress(HandcueError), self._showing_hand():  # a menu has closed by now
            self._wait_for(self._is_confirmed, CONFIRM_SECONDS)
        if self._stuck_at is not None:
            raise HandcueError("its button was pressed, but it did not confirm the change")
        return True

    def toggle_hand(self) -> None:
        with self._showing_hand() as hand:
            _checked(hand).press()

    def react(self, emoji: str) -> None:
        """`emoji` is one of the app's `reactions`."""
        with self._showing(lambda: self._button(self.app.reactions[emoji]), self.app.menu) as button:
            _checked(button).press()

    def _is_alive(self) -> bool:
        if self.is_in_reach or self._shows_call:
            self._seen_at = time.monotonic()
            return True
        if not (window := self.window.reread()):
            return False
        if self.app.window.fits(window.title, window.program):
            return self._hidden_seconds > 0 and time.monotonic() - self._seen_at <= self._hidden_seconds
        return any(self.app.window.fits(title, window.program) for title in window.tabs())

    def _read(self, idle: bool) -> None:
        hand = self._hand and self._hand.reread()
        if hand and buttons.rank(self.app, hand, is_expected=True):
            self._hand = hand
        elif not (idle and (menu := self._menu and self._menu.reread()) and self._find([menu], self.app.menu)):
            self._search(idle)
        self.raised = buttons.is_raised(self.app, self._hand, self._is_toggle) if self._hand else None
        if self._hand and self.raised is not None:
            self._is_toggle |= self._hand.pressed is not None
            self._hand_rank = buttons.rank(self.app, self._hand, is_expected=True)
            self._stuck_at = self._stuck_at if self.raised == self._stuck_at else None
            self.can_be_read, self.may_be_raised = True, self.raised or self._stuck_at is not None

    def _search(self, idle: bool) -> None:
        """Asking for each button's name is the costly part, so an idle look skips that if they are the same ones."""
        app, shown = self.app, self._buttons()
        keys = [one.key for one in shown]
        if idle and keys == self._searched:
            return
        hand = buttons.find_hand(app, shown, self.may_be_raised and self._hand_rank == buttons.BY_NAME)
        hand = hand and hand.reread()
        self._hand = hand if hand and buttons.rank(app, hand, is_expected=True) else None
        self._menu = self._find(shown, app.menu) if app.hand_id and not self._hand else None
        self._searched = None if self.is_in_reach else keys
        self._shows_call = not self.is_in_reach and bool(
            self._find(shown, app.call_signs + app.menu + self._reaction_names)
        )
        self.is_main_window = bool(app.main_window_sign and self._find(shown, (app.main_window_sign,)))

    def _look_for_hand(self) -> Button | None:
        self._read(idle=False)
        return self._hand

    def _is_confirmed(self) -> bool:
        if not self._look_for_hand():
            self._hover_for(self._look_for_hand)  # the toolbar may hide at any moment
        return self._stuck_at is None

    def _showing_hand(self) -> AbstractContextManager[Button]:
        return self._showing(self._look_for_hand, self.app.menu if self.app.hand_id else ())

    @contextmanager
    def _showing(self, find: Callable[[], Button | None], menu_names: tuple[str, ...]) -> Iterator[Button]:
        """Brings the button into view, by the mouse or its menu, and closes that menu again."""
        try:
            button = find()
            menu = None if button else self._button(menu_names)
            if not (button or menu) and self._hover_for(lambda: find() or self._button(menu_names)):
                button = find()
                menu = None if button else self._button(menu_names)
            if not (button or menu):
                raise HandcueError(NOT_IN_VIEW if self._in_front() else BEHIND_A_TAB)
            menu, self.left_menu_open = menu and _checked(menu), False
        except HandcueError as error:
            raise OutOfReach(str(error)) from error
        try:
            if menu:
                menu.press()
                menu.reread()  # a hidden page changes only when it is read
                button = self._wait_for(find, CONFIRM_SECONDS)
            if not button:
                raise HandcueError("its menu did not show the button")
            yield button
        finally:
            if menu:
                with suppress(HandcueError):  # what was pressed stays pressed
                    self._close_menu()

    def _close_menu(self) -> None:
        """Only if it is seen to be open: a press of its button would open it otherwise."""

        def is_open() -> bool:
            return bool(self._button(self._reaction_names))

        time.sleep(MENU_CLOSES_SECONDS)
        if not is_open():
            return
        if menu := self._button(self.app.menu):
            _checked(menu).press()
        elif window := self._in_front():  # Teams' open menu hides the toolbar, and its own button with it
            window.dismiss()
        self.left_menu_open = not self._wait_for(lambda: not is_open(), SHOW_SECONDS)

    def _hover_for(self, find: Callable[[], Button | None]) -> Button | None:
        """It watches for any new button, which is cheap, and only then reads them."""

        def keys() -> list[Hashable]:
            return [one.key for one in self._buttons()]

        window, before = self._in_front(), keys()
        if window and window.hover() and self._wait_for(lambda: keys() != before, SHOW_SECONDS):
            return self._wait_for(find, SHOW_SECONDS)
        return None

    def _wait_for(self, look: Callable[[], T], seconds: float) -> T:
        """The first true answer, or the last one. That starts after the time is up, however slow the others were."""
        end = time.monotonic() + seconds
        while True:
            is_last = time.monotonic() >= min(end, self._deadline())
            if (answer := look()) or is_last:
                return answer
            time.sleep(_RETRY_SECONDS)

    def _in_front(self) -> Window | None:
        """None while another tab is in front: its buttons are not the meeting's."""
        window = self.window.reread()
        return window if window and self.app.window.fits(window.title, window.program) else None

    def _buttons(self) -> list[Button]:
        return window.buttons() if (window := self._in_front()) else []

    def _find(self, shown: list[Button], ids_or_names: tuple[str, ...]) -> Button | None:
        return buttons.find(self.app, shown, ids_or_names)

    def _button(self, ids_or_names: tuple[str, ...]) -> Button | None:
        return self._find(self._buttons(), ids_or_names) if ids_or_names else None
