"""Joins the tray, the hotkeys and `handcue remote` to the user's commands."""

import sys
import time
from functools import partial

from PySide6.QtCore import QMetaObject, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from handcue.app.commands import Commands
from handcue.app.desktop.hotkeys.hotkeys import Hotkeys
from handcue.app.desktop.notifications import notify_without_tray
from handcue.app.desktop.remote import SHOW
from handcue.app.desktop.remote_server import RemoteServer
from handcue.app.desktop.tray import Tray
from handcue.app.reactions.emoji import qualified
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Messages, State
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import HandcueError, Reaction

STILL_RUNNING = "Handcue keeps running in the tray. Click its icon to open it, or choose Quit in its menu."


class Desktop(QObject):
    """GUI thread. It does nothing until it is started."""

    show_window = Signal()

    def __init__(self, commands: Commands, state: State, settings: SettingsStore, messages: Messages) -> None:
        super().__init__()
        self._commands, self._state, self._settings, self._messages = commands, state, settings, messages
        self._was_active, self._tasks = False, TaskQueue()
        self.hotkeys = Hotkeys(commands, settings)
        self.tray: Tray | None = None
        self._server: RemoteServer | None = None
        self._connections: list[QMetaObject.Connection] = []  # to the application, which outlives this

    def start(self, application: QApplication, server: RemoteServer) -> None:
        self.tray = Tray(self._commands, self._state, self._settings)
        self.tray.show_window.connect(self.show_window)
        self.tray.show()
        application.setQuitOnLastWindowClosed(False)
        self._connections = [
            application.lastWindowClosed.connect(self._after_window_closed),
            application.applicationStateChanged.connect(self._on_application_state),
        ]
        self._messages.warning.connect(self._on_warning)
        self._messages.notification.connect(self._notify)
        self._server = server
        server.serve(self.carry_out)
        if server.fault:
            self._messages.warning.emit(server.fault)
        if not server.is_second_copy:
            self.hotkeys.start()

    def close(self) -> None:
        self.hotkeys.close()
        while self._connections:
            QObject.disconnect(self._connections.pop())
        if self.tray:
            self.tray.close()
        self._tasks.close()

    def carry_out(self, words: list[str]) -> object:
        """A command of `handcue remote`. Returns the status after it."""
        commands = self._commands
        plain = {
            "pause": commands.pause,
            "resume": commands.resume,
            "take-back": commands.take_back,
            "wrong": commands.wrong,
            "lower-hand": commands.lower_hand,
            "camera-on": commands.camera_on,
            "camera-off": commands.camera_off,
            "status": commands.status,
            SHOW: self.show_window.emit,
        }
        match words:
            case ["react", emoji]:
                if not qualified(emoji):  # refused here, so that the caller hears of it
                    raise HandcueError(f"{emoji!r} is not one emoji")
                commands.react(emoji)
            case [name] if name in plain:
                plain[name]()
            case _:
                raise HandcueError(f"the running Handcue does not know the command {' '.join(words)!r}")
        return commands.status()

    def tell_watchers(self, reaction: Reaction) -> None:
        """A line of `handcue remote watch`."""
        if self._server:
            fields = {name: getattr(reaction, name) for name in ("gesture", "emoji", "hands", "person", "is_nearest")}
            by_hand = any(reaction.box)
            self._server.tell_watchers(
                fields | {"score": round(reaction.score, 3), "by_hand": by_hand, "time": round(time.time(), 2)}
            )

    def _after_window_closed(self) -> None:
        """Quitting closes the window too, and then this timer never fires."""
        QTimer.singleShot(0, self, self._stay_or_quit)

    def _stay_or_quit(self) -> None:
        if not (self.tray and self.tray.isSystemTrayAvailable()):
            QApplication.quit()
        elif not self._settings.current.told_about_tray:
            self.tray.notify(STILL_RUNNING)
            self._settings.change(told_about_tray=True)

    def _on_application_state(self, state: Qt.ApplicationState) -> None:
        """macOS starts no second copy: a click on the app's icon makes the active app active again."""
        is_active = state == Qt.ApplicationState.ApplicationActive
        if is_active and self._was_active:
            self.show_window.emit()
        self._was_active = is_active

    def _on_warning(self, text: str) -> None:
        if not QApplication.activeWindow():
            self._notify(text)

    def _notify(self, text: str) -> None:
        if self.tray:
            self.tray.notify(text)
        if sys.platform == "linux" and not Tray.isSystemTrayAvailable():
            print(f"handcue: {text}", file=sys.stderr)
            self._tasks.run(partial(notify_without_tray, text))
