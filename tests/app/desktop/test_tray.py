import sys

import pytest
from PySide6.QtWidgets import QApplication

from handcue.app.desktop.desktop import STILL_RUNNING, Desktop
from handcue.app.desktop.remote_server import RemoteServer
from handcue.app.desktop.tray import Tray
from handcue.app.settings import Meeting


@pytest.fixture
def desktop(parts, qapp, monkeypatch):
    """Its `notices` are the tray's messages."""
    parts.settings.change(hotkeys=dict.fromkeys(("pause", "take-back", "lower-hand"), ""))
    made, server = Desktop(parts.commands, parts.state, parts.settings, parts.messages), RemoteServer()
    made.notices = []
    monkeypatch.setattr(Tray, "notify", lambda _, text: made.notices.append(text))
    made.start(qapp, server)
    yield made
    made.close()
    server.close()


def choose(tray, text):
    next(action for action in tray.menu.actions() if action.text() == text).trigger()


def test_each_state_has_its_own_icon_and_words(desktop, parts):
    tray, icons, words = desktop.tray, [], []
    for change in (
        lambda: setattr(parts.state, "camera_open", True),
        lambda: choose(tray, "Quiet mode"),
        lambda: choose(tray, "Pause for an hour"),
        lambda: choose(tray, "Turn camera off"),
        lambda: setattr(parts.state, "hand_raised", True),
        lambda: setattr(parts.state, "fault", "The camera is busy"),
    ):
        change()
        image = tray.icon().pixmap(32).toImage()
        assert not image.isNull() and image not in icons
        icons.append(image)
        words.append(tray.toolTip().splitlines()[1])
    assert words[2:] == ["Paused", "The camera is off", "Your picture shows a raised hand", "The camera is busy"]
    choose(tray, "Resume")
    choose(tray, "Turn camera on")
    assert parts.state.camera_on and not parts.state.paused


@pytest.mark.skipif(sys.platform == "darwin", reason="there a click opens the menu")
def test_a_click_restores_the_window(desktop, qtbot):
    with qtbot.waitSignal(desktop.show_window):
        desktop.tray.activated.emit(Tray.ActivationReason.Trigger)


@pytest.mark.parametrize("has_tray", [True, False])
def test_closing_the_window_quits_only_with_no_tray_and_else_says_so_once(desktop, qapp, monkeypatch, has_tray):
    quits = []
    monkeypatch.setattr(desktop.tray, "isSystemTrayAvailable", lambda: has_tray)
    monkeypatch.setattr(QApplication, "quit", lambda: quits.append(True))
    for _ in range(2):
        qapp.lastWindowClosed.emit()
        qapp.processEvents()
    assert (desktop.notices, bool(quits)) == ([STILL_RUNNING] * has_tray, not has_tray)


def test_a_warning_is_not_lost_while_the_window_is_away(desktop, parts):
    parts.messages.warning.emit("Lower your hand in Zoom yourself")
    assert desktop.notices == ["Lower your hand in Zoom yourself"]


def test_it_says_whether_a_meeting_is_found_only_while_its_buttons_are_in_use(desktop, parts):
    def lines():
        return [
            action.text() for action in desktop.tray.menu.actions() if action.isVisible() and "meeting" in action.text()
        ]

    assert lines() == []
    parts.settings.change(meeting=Meeting())
    assert lines() == ["No meeting found"]
    parts.state.meeting = "Jitsi"
    assert lines() == desktop.tray.toolTip().splitlines()[2:] == ["In a meeting: Jitsi"]
