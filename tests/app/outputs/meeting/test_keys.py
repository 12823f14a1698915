import shutil
from pathlib import Path

import pytest

from handcue.app.outputs.meeting.driver import Driver
from handcue.app.outputs.meeting.guided_setup import MeetingSetup
from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.app.settings import Meeting, SettingsFile
from handcue.inference import HandcueError

ALT = 8


@pytest.fixture(autouse=True)
def no_accessibility_tree(monkeypatch):
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)


def driver_for(meeting):
    driver = Driver()
    driver.configure(meeting)
    return driver


def test_shortcuts_as_users_type_them():
    assert Chord.parse(" control + Shift-k") == Chord.parse("Ctrl+Shift+K") == ({"ctrl", "shift"}, "k")
    with pytest.raises(HandcueError, match="no shortcut"):
        Chord.parse("Hyper+K")


def test_a_stored_preset_sends_its_keys_to_the_meeting_alone_and_no_second_toggle(screen, tmp_path):
    stored = shutil.copy(Path(__file__).parents[3] / "fixtures" / "settings-1.json", tmp_path)
    driver = driver_for(SettingsFile(Path(stored), pytest.fail).current.meeting)
    with pytest.raises(HandcueError, match="may not be raised"):
        driver.set_raised(True)
    assert driver.set_raised(False) == ""  # a raise that never arrived is not lowered
    screen.open("Room | Jitsi Meet", "chrome")
    screen.open("Room | Jitsi Meet.txt", "gedit")
    assert "cannot see" in driver.set_raised(True)
    driver.react("thumb_up", "👍")
    with pytest.raises(HandcueError, match="Lower your hand in Jitsi yourself"):
        driver.set_raised(False)
    screen.open("Other | Jitsi Meet", "chrome")
    with pytest.raises(HandcueError, match="2 windows"):
        driver.set_raised(True)
    assert screen.letters() == [("chrome", "r", 0), ("chrome", "t", ALT)]


def test_a_key_that_would_open_one_of_firefoxs_menus_is_not_sent(screen):
    screen.open("Room | Jitsi Meet", "firefox")
    with pytest.raises(HandcueError, match="browser's own menus"):
        driver_for(Meeting("Jitsi", keys={"thumb_up": "Alt+T"})).react("thumb_up", "👍")
    assert screen.letters() == []


def test_zooms_shortcut_is_used_only_after_the_test_and_only_while_zoom_takes_it(screen, parts, link, qtbot):
    from handcue.app.outputs.meeting.keys import x11

    screen.open("Notes", "editor")
    parts.settings.change(meeting=Meeting("Zoom"))
    setup = MeetingSetup(link, parts.settings)
    setup.test()
    qtbot.waitUntil(lambda: "Zoom is not listening" in setup.text)

    assert x11.grab(screen.display, Chord.parse("Alt+Y"))
    with pytest.raises(HandcueError):
        driver_for(parts.settings.current.meeting).set_raised(True)
    assert screen.letters() == []

    setup.test()
    qtbot.waitUntil(lambda: "Yes" in setup.answers)
    setup.answers["Yes"]()
    assert "cannot see" in driver_for(parts.settings.current.meeting).set_raised(True)

    screen.display.screen().root.ungrab_key(0, 1 << 15)  # Zoom has left the meeting
    screen.display.sync()
    with pytest.raises(HandcueError):
        driver_for(parts.settings.current.meeting).set_raised(True)
    assert screen.letters() == [("hotkey", "y", ALT)] * 2
