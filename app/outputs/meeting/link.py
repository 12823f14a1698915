"""Keeps the meeting in step with the user's gestures, and the badge in step with the meeting."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from handcue.app.outputs.meeting.driver import Driver
from handcue.app.settings import Meeting
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Messages, State
from handcue.app.support.errors import explain
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import HandcueError, Reaction
from handcue.inference.gestures import RAISES

TAKE_BACK_SECONDS = 1.5
MAX_WAITING = 3  # reactions; a meeting takes about a second for each
POLL_RAISED_MS, POLL_FOUND_MS, POLL_SEARCHING_MS = 1000, 3000, 10_000

T = TypeVar("T")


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
        self._is_on = self._was_paused = False
        self._badge = self._badge_sent = self._seen_raised = False
        self._waiting: deque[tuple[float, Reaction]] = deque()  # each with the time when it is due
        self._is_reacting = False
        self._said: set[str] = set()  # of reactions, in this meeting
        self.found = ""  # the app that is in a meeting
        self._hand_timer = self._timer(self._send_hand)
        self._reaction_timer = self._timer(self._send_reaction)
        self._poll_timer = self._timer(partial(self.run, lambda driver: driver.look(idle=True)))
        settings.changed.connect(self._configure)
        state.changed.connect(self._on_state)
        self._configure()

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

        def attempt() -> tuple[T | HandcueError, str, bool | None]:
            try:
                outcome: T | HandcueError = work(self._driver)
            except Exception as error:  # also a bug, which must not end the polling
                outcome = HandcueError(explain(error))
            room = self._driver.room
            return outcome, room.app.name if room else "", room.raised if room else None

        def finish(report: tuple[T | HandcueError, str, bool | None]) -> None:
            then(report[0])
            self._follow(*report[1:])

        self._tasks.run(attempt, finish)

    def close(self) -> None:
        self._stop()
        self._tasks.run(self._driver.close)
        self._tasks.close()

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(slot)
        return timer

    def _stop(self) -> None:
        self._is_on = self._seen_raised = False
        self._poll_timer.stop()
        self.take_back()
        self.set_raised(self._badge)

    def _on_state(self) -> None:
        if self._state.paused and not self._was_paused:
            self.take_back()
        self._was_paused = self._state.paused
        self._configure()

    def _configure(self) -> None:
        meeting = self._settings.current.meeting
        is_on = meeting is not None and not self._state.is_demo
        if (meeting, is_on) == (self._meeting, self._is_on):
            return
        self._stop()
        self._meeting, self._is_on = meeting, is_on
        self._set_found("")
        if meeting:
            self._tasks.run(partial(self._driver.configure, meeting))
        if is_on:
            self._poll_timer.start(0)

    def _set_found(self, name: str) -> None:
        if name != self.found:
            self.found, self._said = name, set()
            self.found_changed.emit(bool(name))

    def _follow(self, found: str, raised: bool | None) -> None:
        """Only a change in the meeting moves the badge: one that could not be sent stays up."""
        if not self._is_on:
            return
        self._set_found(found)
        if raised is not None and raised != self._seen_raised:
            self._seen_raised = raised
            if raised != self._badge_sent:
                self._badge_sent = raised
                self.set_raised(raised)
                self.raised_changed.emit(raised)
                self._messages.status.emit(f"Your hand was {'raised' if raised else 'lowered'} in {found}.")
        self._poll_timer.start(POLL_RAISED_MS if raised else POLL_FOUND_MS if found else POLL_SEARCHING_MS)

    def _report(self, outcome: str | HandcueError) -> None:
        if isinstance(outcome, HandcueError):
            self._messages.warning.emit(str(outcome))
        elif outcome:
            self._messages.status.emit(outcome)

    def _send_hand(self) -> None:
        raised = self._badge_sent = self._badge
        self.run(lambda driver: driver.set_raised(raised), self._report)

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
        self._report(str(outcome) if str(outcome) in self._said else outcome)
        self._said.add(str(outcome))
        self._schedule_reaction()
