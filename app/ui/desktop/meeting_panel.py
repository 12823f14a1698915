"""Switches on the meeting app's own hand and reactions, finds the meeting, and tests it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from handcue.app.outputs.meeting.apps import APPS, ZOOM, ZOOM_RAISE_KEY
from handcue.app.outputs.meeting.guided_setup import MeetingSetup
from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.app.outputs.meeting.keys.send import CAN_ADDRESS_WINDOWS
from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.settings import Meeting
from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.desktop.key_edit import KeyEdit
from handcue.app.ui.widgets import button, card, filled, form, heading, hint_label, panel_layout, switch, text_label
from handcue.app.ui.widgets.bindings import Choice, follow
from handcue.inference import HandcueError
from handcue.inference.gestures import RAISES, title

_HINT = "Your raised hand, 👍, ❤️ and 👏 press the app's own buttons, after a moment in which you can take them back."
_KEYS_HINT = "A key is for what Handcue cannot press. It never goes to the window that you are typing in."
_RAISE = "Raise hand"
_LAID_OUT_MS = 50


class KeysDialog(QDialog):
    """The chosen app's shortcuts."""

    def __init__(self, settings: SettingsStore, gestures: list[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setMinimumWidth(340)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._settings = settings
        self.edits = {name: KeyEdit() for name in (_RAISE, *gestures)}
        for name, edit in self.edits.items():
            edit.picked.connect(partial(self._save, name))
        self.fault = text_label()
        rows = form(*((title(name).replace("&", "&&"), edit) for name, edit in self.edits.items()))
        done = filled(QHBoxLayout(), None, button("Done", self.accept, primary=True))
        filled(QVBoxLayout(self), hint_label(_KEYS_HINT), rows, self.fault, done)
        self._fill()

    def _fill(self) -> None:
        meeting = self._settings.current.meeting or Meeting()
        keys = meeting.keys | {_RAISE: meeting.raise_key or (ZOOM_RAISE_KEY if meeting.app == ZOOM else "")}
        for name, edit in self.edits.items():
            edit.show_key(keys.get(name, ""))

    def _save(self, name: str, key: str) -> None:
        self.fault.clear()
        try:
            if key:
                Chord.parse(key)
        except HandcueError as error:
            self.fault.setText(f"Not saved: {error}.")
            self._fill()
            return
        if meeting := self._settings.current.meeting:
            keys = {gesture: kept for gesture, kept in (meeting.keys | {name: key}).items() if kept}
            changed = (
                replace(meeting, raise_key=key, system_wide=False) if name == _RAISE else replace(meeting, keys=keys)
            )
            self._settings.change(meeting=changed)


class MeetingPanel(QWidget):
    def __init__(self, settings: SettingsStore, state: State, link: MeetingLink) -> None:
        super().__init__()
        self._settings, self._state, self._link = settings, state, link
        self._last = Meeting()  # comes back when the switch does
        self.setup = MeetingSetup(link, settings, self)
        self.switch = switch("Use the meeting's own buttons", False, self._switch, _HINT)
        self.apps = Choice(settings.changed, self._app, self._pick, self._app_titles)
        self.found, self.message = hint_label(), text_label()
        self.find_button = button("Find my meeting", self.setup.find)
        self.test_button = button("Test", self.setup.test)
        self.test_button.setToolTip("Raises your hand for a moment. Others in the meeting will see that.")
        self.keys_button = button("Keys…", self._edit_keys)
        self.forget_button = button("Forget what I showed", self._forget)
        self._answers, self._details = QVBoxLayout(), QWidget()
        actions = filled(QHBoxLayout(), self.find_button, self.test_button)
        parts = form(("App", self.apps)), self.found, actions, self.message, self._answers
        filled(QVBoxLayout(self._details), *parts, self.keys_button, self.forget_button).setContentsMargins(0, 0, 0, 0)
        panel_layout(self, card(heading("Meeting app"), self.switch, self._details))
        self.setup.changed.connect(self._show_answers)
        follow(self, self._refresh, settings.changed, state.changed, link.found_changed, self.setup.changed)

    def _switch(self, on: bool) -> None:
        self._settings.change(meeting=self._last if on else None)
        (self.setup.check if on else self.setup.clear)()

    def _app(self) -> str:
        return (self._settings.current.meeting or self._last).app

    def _app_titles(self) -> dict[str, str]:
        return {name: name or "Automatic" for name in ("", *APPS, *self._settings.current.taught_apps, self._app())}

    def _pick(self, app: str) -> None:
        if app != self._app():
            self._settings.change(meeting=Meeting(app))
            self.setup.clear()

    def _forget(self) -> None:
        app, taught = self._app(), self._settings.current.taught_apps
        kept = {name: one for name, one in taught.items() if name != app}
        self._settings.change(meeting=self._last if app in APPS or self._last.titles else Meeting(), taught_apps=kept)

    def _edit_keys(self) -> None:
        gestures = [name for name in self._state.gestures if name not in RAISES] if CAN_ADDRESS_WINDOWS else []
        KeysDialog(self._settings, gestures, self).open()

    def _refresh(self) -> None:
        meeting = self._settings.current.meeting
        self._last = meeting or self._last
        self.switch.setChecked(meeting is not None)
        self._details.setVisible(meeting is not None)
        self.keys_button.setVisible(self._last.app == ZOOM or (CAN_ADDRESS_WINDOWS and bool(self._last.app)))
        self.forget_button.setVisible(self._last.app in self._settings.current.taught_apps)
        found = f"In a meeting: {self._link.found}." if self._link.found else "No meeting found yet."
        self.found.setText("The demo reaches no meeting." if self._state.is_demo else found)
        self.message.setText(self.setup.text)
        self.message.setVisible(bool(self.setup.text))
        for action in (self.find_button, self.test_button):
            action.setEnabled(not self.setup.is_busy)

    def _show_answers(self) -> None:
        while (item := self._answers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for caption, answer in self.setup.answers.items():
            shown = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, 220)
            self._answers.addWidget(button(shown.replace("&", "&&"), answer))
        if self.setup.answers:
            QTimer.singleShot(_LAID_OUT_MS, self, self._scroll_to_answers)

    def _scroll_to_answers(self) -> None:
        around = self.parentWidget()
        while around and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        item = self._answers.itemAt(self._answers.count() - 1)
        if isinstance(around, QScrollArea) and item and (last := item.widget()):
            around.ensureWidgetVisible(last)
