"""Starting at login, and the global hotkeys."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from handcue.app.desktop import login
from handcue.app.desktop.hotkeys.hotkeys import HOTKEYS, Hotkeys, parse_hotkey
from handcue.app.settings_store import SettingsStore
from handcue.app.ui.desktop.key_edit import KeyEdit
from handcue.app.ui.widgets import card, form, heading, hint_label, panel_layout, switch
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import as_markup, message_label
from handcue.inference import HandcueError

_LOGIN_HINT = "In the tray. The camera stays off until you or a meeting ask for it."
_HOTKEYS_HINT = "They work in any window. Handcue hears no other key."


class BackgroundPanel(QWidget):
    def __init__(self, settings: SettingsStore, hotkeys: Hotkeys) -> None:
        super().__init__()
        self._settings, self._hotkeys = settings, hotkeys
        self.login = switch("Start at login", False, self._switch_login, _LOGIN_HINT)
        self.edits = {name: KeyEdit() for name in HOTKEYS}
        for name, edit in self.edits.items():
            edit.picked.connect(partial(self._save, name))
            edit.installEventFilter(self)
        self.fault = message_label()
        rows = form(*((HOTKEYS[name].title, edit) for name, edit in self.edits.items()))
        panel_layout(self, card(heading("In the background"), self.login, rows, hint_label(_HOTKEYS_HINT), self.fault))
        follow(self, self._refresh, settings.changed, hotkeys.changed)

    def showEvent(self, event: QShowEvent) -> None:
        self.login.setChecked(login.starts_at_login())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._hotkeys.set_suspended(event.type() == QEvent.Type.FocusIn)
        return False

    def _switch_login(self, on: bool) -> None:
        try:
            login.set_start_at_login(on)
        except OSError as error:
            self._show_fault(f"Start at login could not be changed: {error.strerror}.")
        self.login.setChecked(login.starts_at_login())

    def _save(self, name: str, key: str) -> None:
        try:
            if key:
                parse_hotkey(key)
        except HandcueError as error:
            self._refresh()
            self._show_fault(f"Not saved: {error}.")
        else:
            self._settings.change(hotkeys=self._settings.current.hotkeys | {name: key})
            self.edits[name].clearFocus()  # registers it, and so shows whether it is taken

    def _refresh(self) -> None:
        for name, key in self._hotkeys.keys.items():
            self.edits[name].show_key(key)
        self._show_fault("\n".join(self._hotkeys.faults))

    def _show_fault(self, text: str) -> None:
        self.fault.setText(as_markup(text))
        self.fault.setVisible(bool(text))
