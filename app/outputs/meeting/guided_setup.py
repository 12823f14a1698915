"""“Find my meeting” and “Test”: each is a short exchange of a message and the answers to it."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from handcue.app.outputs.meeting.apps import APPS, ZOOM, apps_for
from handcue.app.outputs.meeting.driver import Driver
from handcue.app.outputs.meeting.learning import ButtonWatcher, Candidate
from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.settings import Meeting, Settings, TaughtApp
from handcue.app.settings_store import SettingsStore
from handcue.inference import HandcueError

WATCH_EVERY_MS, MAX_WATCHES = 700, 90
MAX_CANDIDATES = 4

SHOW_BUTTON, SWITCH_ON = "Show Handcue the button", "Switch it on"
SHOW_ME = "Go to your meeting. Raise your hand with its own button, wait three seconds, and lower it. Then come back."
SWITCHED_OFF = "Browsers hide their buttons from Handcue until this desktop's accessibility setting is on."

T = TypeVar("T")


def taught(settings: Settings, candidate: Candidate) -> tuple[str, TaughtApp]:
    """The app's name, and what to keep under it. An unknown app is remembered by how its title starts."""
    names = TaughtApp(candidate.raise_name, candidate.lower_name)
    for app in apps_for(Meeting(), settings.taught_apps):
        if app.window.fits(candidate.title, candidate.program):
            is_known = app.window == getattr(APPS.get(app.name), "window", None)
            return app.name, names if is_known else replace(
                names, titles=app.window.titles, programs=app.window.programs
            )
    start = re.split(" [-–—] ", candidate.title)[0] or candidate.title
    name = f"{start} ({candidate.program})" if start in APPS or start in settings.taught_apps else start
    return name, replace(names, titles=re.sub(r"[;*]", "?", start) + "*", programs=candidate.program)


class MeetingSetup(QObject):
    """GUI thread."""

    changed = Signal()

    def __init__(self, link: MeetingLink, settings: SettingsStore, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._link, self._settings = link, settings
        self._step = 0  # an answer that comes after the user has moved on is dropped
        self.text = ""
        self.answers: dict[str, Callable[[], object]] = {}  # by caption
        self.is_busy = False
        link.found_changed.connect(self._on_found_changed)

    @property
    def _meeting(self) -> Meeting:
        return self._settings.current.meeting or Meeting()

    def clear(self) -> None:
        self._say("")

    def check(self) -> None:
        """For when it has been switched on: the browser's restart should not come in the middle of a call."""

        def checked(is_switched_off: bool) -> None:
            if is_switched_off:
                self._say(SWITCHED_OFF, {SWITCH_ON: self._switch_on})

        self.clear()
        self._run(lambda driver: driver.tree.is_switched_off(), checked)

    def find(self) -> None:
        self._say("Looking…", is_busy=True)
        self._run(Driver.find, self._say, self._on_not_found)

    def test(self) -> None:
        self._say("Raising your hand in the meeting…", is_busy=True)
        if self._meeting.app == ZOOM:
            self._run(Driver.find, lambda _: self._run(Driver.test, self._say), lambda _: self._try_zoom_key())
        else:
            self._run(Driver.test, self._say)

    def _say(self, text: str, answers: dict[str, Callable[[], object]] | None = None, is_busy: bool = False) -> None:
        self._step += 1
        self.text, self.answers, self.is_busy = text, answers or {}, is_busy
        self.changed.emit()

    def _run(
        self, work: Callable[[Driver], T], then: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        step = self._step

        def finish(outcome: T | HandcueError) -> None:
            if step != self._step or not isValid(self):  # its panel may have been closed
                return
            if isinstance(outcome, HandcueError):
                (failed or self._say)(f"{str(outcome)[0].upper()}{str(outcome)[1:].rstrip('.')}.")
            else:
                then(outcome)

        self._link.run(work, finish)

    def _on_found_changed(self) -> None:
        """What was said of the meeting, or of there being none, no longer holds."""
        if not self.is_busy and (not self.answers or SHOW_BUTTON in self.answers or SWITCH_ON in self.answers):
            self.clear()

    def _on_not_found(self, why: str) -> None:
        def explain(is_switched_off: bool) -> None:
            answers: dict[str, Callable[[], object]] = {SHOW_BUTTON: self._learn}
            if self._meeting.app == ZOOM:
                answers["Try Zoom's shortcut"] = self._try_zoom_key
            if is_switched_off:
                self._say(f"{why} {SWITCHED_OFF}", {SWITCH_ON: self._switch_on} | answers)
            else:
                self._say(f"{why} In another language or app, show Handcue which button raises your hand.", answers)

        self._run(lambda driver: driver.tree.is_switched_off(), explain)

    def _switch_on(self) -> None:
        done = "It is on. Restart your browser now, so that it shows its buttons in your next meeting."
        self._run(lambda driver: driver.tree.switch_on(), lambda _: self._say(done))

    def _learn(self) -> None:
        self._say(SHOW_ME, {"Cancel": self.clear}, is_busy=True)
        self._watch(ButtonWatcher(), MAX_WATCHES, self._step)

    def _watch(self, watcher: ButtonWatcher, left: int, step: int) -> None:
        def watched(candidates: list[Candidate]) -> None:
            if candidates:
                answers = {one.raise_name: partial(self._adopt, one) for one in candidates[:MAX_CANDIDATES]}
                self._say("Which button raises your hand?", {**answers, "None of these": self._learn})
            elif left:
                QTimer.singleShot(WATCH_EVERY_MS, self, lambda: self._watch(watcher, left - 1, step))
            else:
                self._say("No button was seen to change. This meeting's hand cannot be read.")

        if step == self._step:
            self._run(lambda driver: driver.watch(watcher), watched)

    def _adopt(self, candidate: Candidate) -> None:
        """Another app gets none of the keys that were meant for the chosen one."""
        current = self._settings.current
        name, app = taught(current, candidate)
        meeting = self._meeting if self._meeting.app in ("", name) else Meeting()
        self._settings.change(meeting=meeting, taught_apps=current.taught_apps | {name: app})
        self.find()

    def _try_zoom_key(self) -> None:
        answers = {caption: partial(self._trust_zoom_key, caption == "Yes") for caption in ("Yes", "No")}
        self._run(Driver.try_zoom_key, lambda sent: self._say(f"{sent} Did your hand go up there?", {**answers}))

    def _trust_zoom_key(self, works: bool) -> None:
        self._settings.change(meeting=replace(self._meeting, system_wide=works))
        self._say(
            "Handcue will raise your hand with that shortcut. It cannot see Zoom's hand, so always lower it yourself."
            if works
            else "Handcue will not use that shortcut. Check it under Keys, and that Zoom has it as a global one."
        )
