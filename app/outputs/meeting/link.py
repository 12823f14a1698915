"""Keeps the meeting in step with the user's gestures, and the badge in step with the meeting."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from handcue.app.outputs.meeting.driver import NO_MEETING, Driver
from handcue.app.outputs.meeting.room import OutOfReach
from handcue.app.settings import Meeting, TaughtApp
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Messages, State
from handcue.app.support.errors import explain
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import HandcueError, Reaction
from handcue.inference.gestures import RAISES

TAKE_BACK_SECONDS = 1.5
QUIT_SECONDS = 2.0  # to lower the hand in
MAX_WAITING = 3  # reactions; a meeting takes about a second for each
POLL_RAISED_MS, POLL_FOUND_MS, POLL_SEARCHING_MS = 1000, 3000, 10_000

T = TypeVar("T")


class _Seen(NamedTuple):
    """Of the meeting, after a piece of work."""

    app: str = ""
    raised: bool | None = None
    is_in_reach: bool = False


class MeetingLink(QObject):
    """GUI thread. While it is switched off, it loads nothing and runs no timer."""

    raised_changed = Signal(bool)  # in the meeting, by a host, the app itself, or the user's own click
    found_changed = Signal(bool)

    def __init__(self, settings: SettingsStore, state: State, messages: Messages) -> None:
        super().__init__()
        self._settings, self._state, self._messages = settings, state, messages
        self._driver, self._tasks = Driver(), TaskQueue()
        self._tasks.failed.connect(messages.warning)
        self._meeting: Meeting | None = None
        self._taught: dict[str, TaughtApp] = {}
        self._is_on = self._was_paused = self._is_closed = False
        self._is_waiting = False  # for the hand button to come back into reach
        self._hand_warning = ""  # while it is true
        self._badge = self._badge_sent = self._seen_raised = False
        self._waiting: deque[tuple[float, Reaction]] = deque()  # each with the time when it is due
        self._is_reacting = False
        self._said: set[str] = set()  # of reactions, in this meeting
        self._hand_timer = self._timer(self._send_hand)
        self._reaction_timer = self._timer(self._send_reaction)
        self._poll_timer = self._timer(partial(self.run, lambda driver: driver.look(idle=True)))
        settings.changed.connect(self._configure)
        state.changed.connect(self._on_state)
        self._configure()

    @property
    def found(self) -> str:
        """The app that is in a meeting."""
        return self._state.meeting

    def react(self, reaction: Reaction) -> None:
        if self._is_on and reaction.is_nearest and reaction.gesture not in RAISES and len(self._waiting) < MAX_WAITING:
            self._waiting.append((time.monotonic() + TAKE_BACK_SECONDS, reaction))
            self._schedule_reaction()

    def set_raised(self, raised: bool) -> None:
        """The nearest person's badge. One that changes back in time never reaches the meeting."""
        self._badge = raised
        if not self._is_on:
            self._badge_sent = raised
        if raised == self._badge_sent:
            self._hand_timer.stop()
        else:
            self._hand_timer.start(round(TAKE_BACK_SECONDS * 1000))

    def take_back(self) -> None:
        self._waiting.clear()
        self._reaction_timer.stop()

    def run(self, work: Callable[[Driver], T], then: Callable[[T | HandcueError], object] = lambda _: None) -> None:
        """`work` runs on the driver's thread, in turn."""

        def attempt() -> tuple[T | HandcueError, _Seen]:
            try:
                outcome = HandcueError("Handcue is quitting") if self._is_closed else work(self._driver)
            except OutOfReach as error:
                outcome = error
            except Exception as error:  # also a bug, which must not end the polling
                outcome = HandcueError(explain(error))
            if not (room := self._driver.room):
                return outcome, _Seen()
            return outcome, _Seen(room.app.name, None if room.is_unconfirmed else room.raised, room.is_in_reach)

        def finish(report: tuple[T | HandcueError, _Seen]) -> None:
            self._follow_call(report[1].app)
            then(report[0])
            self._follow_hand(report[1])

        self._tasks.run(attempt, finish)

    def close(self) -> None:
        """Drops what waits, and takes a few seconds at most."""
        was_on, last_words = self._is_on, list[str]()
        self._is_closed, self._driver.deadline = True, time.monotonic() + QUIT_SECONDS
        self._stop()
        if was_on:
            self._tasks.run(lambda: last_words.append(self._driver.leave()))
        self._tasks.run(self._driver.close)
        self._tasks.close()
        for text in filter(None, last_words):
            self._messages.notification.emit(text)

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(slot)
        return timer

    def _stop(self) -> None:
        self._is_on = self._seen_raised = self._is_waiting = False
        self._warn_of_hand("")
        self._poll_timer.stop()
        self.take_back()
        self.set_raised(self._badge)

    def _on_state(self) -> None:
        if self._state.paused and not self._was_paused:
            self.take_back()
        self._was_paused = self._state.paused
        self._configure()

    def _configure(self) -> None:
        meeting, taught = self._settings.current.meeting, self._settings.current.taught_apps
        is_on = meeting is not None and not self._state.is_demo
        if self._is_closed or (meeting, taught, is_on) == (self._meeting, self._taught, self._is_on):
            return
        self._stop()
        self._meeting, self._taught, self._is_on = meeting, taught, is_on
        self._set_found("")
        if meeting:
            self._tasks.run(partial(self._driver.configure, meeting, taught))
        if is_on:
            self._poll_timer.start(0)

    def _set_found(self, name: str) -> None:
        if name != self.found:
            self._state.meeting, self._said = name, set()
            self.found_changed.emit(bool(name))

    def _follow_call(self, app: str) -> None:
        if not self._is_on:
            return
        if self.found and not app:
            self._seen_raised = self._is_waiting = False
            self._warn_of_hand("")
            if self._badge:
                self._move_badge(False, f"The call in {self.found} is no longer there, so your badge is down.")
        elif app and NO_MEETING in self._hand_warning:
            self._warn_of_hand(f"Your hand is not raised in {app}: your badge went up before the call was found.")
        self._set_found(app)

    def _follow_hand(self, seen: _Seen) -> None:
        """Only a change in the meeting moves the badge: one that could not be sent stays up."""
        if not self._is_on:
            return
        if seen.raised is not None and seen.raised != self._seen_raised:
            self._seen_raised = seen.raised
            if seen.raised != self._badge_sent:
                self._move_badge(seen.raised, f"Your hand was {'raised' if seen.raised else 'lowered'} in {seen.app}.")
        if seen.raised == self._badge:
            self._warn_of_hand("")
        if self._is_waiting and seen.is_in_reach and not self._hand_timer.isActive():
            self._hand_timer.start(POLL_RAISED_MS)
        is_urgent = seen.raised or self._is_waiting
        self._poll_timer.start(POLL_RAISED_MS if is_urgent else POLL_FOUND_MS if seen.app else POLL_SEARCHING_MS)

    def _move_badge(self, raised: bool, why: str) -> None:
        self._badge_sent, self._is_waiting = raised, False
        self.set_raised(raised)
        self.raised_changed.emit(raised)
        self._messages.status.emit(why)

    def _warn_of_hand(self, text: str) -> None:
        """It takes the place of the last one, which is no longer true."""
        earlier, self._hand_warning = self._hand_warning, text
        if earlier and earlier != text:
            self._messages.withdrawn.emit(earlier)
        if text:
            self._messages.warning.emit(text)

    def _send_hand(self) -> None:
        raised = self._badge_sent = self._badge
        self._is_waiting = False
        self.run(lambda driver: driver.set_raised(raised), self._on_hand_sent)

    def _on_hand_sent(self, outcome: str | HandcueError) -> None:
        self._is_waiting = isinstance(outcome, OutOfReach)
        if isinstance(outcome, str):
            self._warn_of_hand("")
            if outcome:
                self._messages.status.emit(outcome)
        elif not (self._is_waiting and str(outcome) == self._hand_warning):
            self._warn_of_hand(str(outcome))

    def _schedule_reaction(self) -> None:
        """One at a time, so that those behind it can still be taken back."""
        if self._waiting and not self._is_reacting:
            self._reaction_timer.start(max(0, round((self._waiting[0][0] - time.monotonic()) * 1000)))

    def _send_reaction(self) -> None:
        self._is_reacting, (_, reaction) = True, self._waiting.popleft()
        self.run(lambda driver: driver.react(reaction.gesture, reaction.emoji), self._on_reacted)

    def _on_reacted(self, outcome: str | HandcueError) -> None:
        """A fault that every reaction meets is a warning once: more would keep interrupting the meeting."""
        self._is_reacting = False
        if isinstance(outcome, HandcueError) and str(outcome) not in self._said:
            self._messages.warning.emit(str(outcome))
        elif outcome:
            self._messages.status.emit(str(outcome))
        self._said.add(str(outcome))
        self._schedule_reaction()
