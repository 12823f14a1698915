"""The tray icon, which shows the state, and its menu."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from handcue import assets
from handcue.app.commands import Commands
from handcue.app.reactions.emoji import PALETTE, name_of
from handcue.app.settings import Settings
from handcue.app.settings_store import SettingsStore
from handcue.app.state import State

ICONS = assets.FOLDER / "icons"
ICON_PX = 64


class Look(NamedTuple):
    """A symbol on a coloured tile: the shape alone tells the states apart."""

    text: str
    symbol: str = ""  # empty for the app's own icon
    colour: str = ""


def look_of(state: State, quiet: bool) -> Look:
    """The most urgent thing that is true."""
    if fault := state.fault or state.virtual_camera_fault:
        return Look(fault, "warning", "#d93a3a")
    if state.hand_raised:
        return Look("Your picture shows a raised hand", "hand", "#d97a00")
    if not state.camera_on:
        return Look("The camera is off", "camera-off", "#5b6070")
    if state.paused:
        return Look("Paused", "pause", "#5b6070")
    if not state.camera_open:
        return Look("Waiting for a meeting to use the camera")
    return Look("Quiet mode: only a raised hand counts", "moon", "#5a4be0") if quiet else Look("Watching for gestures")


def meeting_line(state: State, settings: Settings) -> str:
    """Empty unless the meeting's own buttons are in use."""
    if settings.meeting is None or state.is_demo:
        return ""
    return f"In a meeting: {state.meeting}" if state.meeting else "No meeting found"


def _icon(look: Look) -> QIcon:
    if not look.symbol:
        return QIcon(QIcon(str(ICONS / "app.svg")).pixmap(ICON_PX))
    tile = QPixmap(ICON_PX, ICON_PX)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        QIcon(str(ICONS / f"{look.symbol}.svg")).paint(painter, QRect(6, 6, ICON_PX - 12, ICON_PX - 12))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(tile.rect(), Qt.GlobalColor.white)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.colour))
        painter.drawRoundedRect(tile.rect().adjusted(2, 2, -2, -2), 14, 14)
    return QIcon(tile)


def _add(menu: QMenu, text: str, run: Callable[[], object], checkable: bool = False) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(checkable)
    action.triggered.connect(lambda: run())
    return action


class Tray(QSystemTrayIcon):
    show_window = Signal()

    def __init__(self, commands: Commands, state: State, settings: SettingsStore) -> None:
        super().__init__()
        self._state, self._settings = state, settings
        self.look = Look("")
        self.menu = menu = QMenu()
        _add(menu, "Open Handcue", self.show_window.emit)
        self._meeting = menu.addAction("")  # as well as in the tooltip, which some desktops do not show
        self._meeting.setEnabled(False)
        menu.addSeparator()
        reactions = menu.addMenu("React")
        for emoji in PALETTE:
            _add(reactions, f"{emoji}  {name_of(emoji).capitalize()}", lambda emoji=emoji: commands.react(emoji))  # type: ignore[misc]
        _add(menu, "Take back", commands.take_back)
        _add(menu, "That was wrong", commands.wrong)
        self._lower = _add(menu, "Lower hand", commands.lower_hand)
        menu.addSeparator()
        self._pause = _add(menu, "Pause", commands.toggle_pause)
        _add(menu, "Pause for an hour", commands.pause_for_an_hour)
        self._quiet = _add(menu, "Quiet mode", lambda: commands.set_quiet(not settings.current.quiet), checkable=True)
        self._camera = _add(menu, "Camera", lambda: commands.camera_off() if state.camera_on else commands.camera_on())
        menu.addSeparator()
        _add(menu, "Quit", QApplication.quit)
        self.setContextMenu(menu)
        self.activated.connect(self._on_activated)
        self.messageClicked.connect(self.show_window)
        state.changed.connect(self._refresh)
        settings.changed.connect(self._refresh)
        self._refresh()

    def notify(self, text: str) -> None:
        self.showMessage("Handcue", text, self.icon())

    def close(self) -> None:
        self.hide()
        self.menu.deleteLater()

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":  # there it opens the menu
            self.show_window.emit()

    def _refresh(self) -> None:
        state, quiet = self._state, self._settings.current.quiet
        self._lower.setEnabled(state.hand_raised)
        self._pause.setText("Resume" if state.paused else "Pause")
        self._quiet.setChecked(quiet)
        self._camera.setText("Turn camera off" if state.camera_on else "Turn camera on")
        if (look := look_of(state, quiet)) != self.look:
            self.look = look
            self.setIcon(_icon(look))
        meeting = meeting_line(state, self._settings.current)
        self._meeting.setText(meeting.replace("&", "&&"))
        self._meeting.setVisible(bool(meeting))
        self.setToolTip(f"Handcue\n{look.text}\n{meeting}".strip())
