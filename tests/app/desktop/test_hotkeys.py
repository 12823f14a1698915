import ctypes
import sys

import pytest

from handcue.app.desktop.hotkeys.hotkeys import Hotkeys
from handcue.app.outputs.meeting.keys.chord import Chord

HELD = "Control_L", "Alt_L", "Super_L"


@pytest.fixture
def hotkeys(parts):
    made = Hotkeys(parts.commands, parts.settings)
    yield made
    made.close()


def test_they_work_in_another_window_which_keeps_every_other_key(screen, hotkeys, parts, qtbot):
    screen.open("Notes", "editor")
    hotkeys.start()
    assert hotkeys.faults == []
    screen.type("Num_Lock")
    screen.type("p")
    screen.type(*HELD, "p")
    qtbot.waitUntil(lambda: parts.state.paused)
    with qtbot.waitSignal(parts.commands.take_back_asked):
        screen.type(*HELD, "b")
    parts.settings.change(hotkeys={"lower-hand": "F9", "pause": ""})
    screen.type(*HELD, "p")
    with qtbot.waitSignal(parts.commands.lower_hand_asked):
        screen.type("F9")
    assert parts.state.paused
    assert [(who, letter) for who, letter, _ in screen.letters()] == [("editor", "p")] * 2


def test_one_that_cannot_be_had_is_named_and_the_others_work(screen, hotkeys, parts, qtbot):
    from handcue.app.outputs.meeting.keys import x11

    x11.grab(screen.display, Chord.parse("Ctrl+Alt+Meta+P"))
    parts.settings.change(hotkeys={"take-back": "Shift+B"})
    hotkeys.start()
    taken, typed = hotkeys.faults
    assert "Pause: Ctrl+Alt+Meta+P is already in use" in taken and "needed for typing" in typed
    with qtbot.waitSignal(parts.commands.lower_hand_asked):
        screen.type(*HELD, "h")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Wayland")
def test_wayland_is_pointed_to_the_remote_command(hotkeys, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    hotkeys.start()
    assert "handcue remote" in hotkeys.faults[0]


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_windows_registers_them_and_gives_them_back(hotkeys, parts, qtbot):
    user32, all_three = ctypes.windll.user32, 0xB
    hotkeys.start()
    assert hotkeys.faults == [] and not user32.RegisterHotKey(None, 99, all_three, ord("P"))
    keys = 0x11, 0x12, 0x5B, ord("P")
    for key, is_up in [(key, 0) for key in keys] + [(key, 2) for key in keys[::-1]]:
        user32.keybd_event(key, 0, is_up, 0)
    qtbot.waitUntil(lambda: parts.state.paused)
    hotkeys.close()
    assert user32.RegisterHotKey(None, 99, all_three, ord("P")) and user32.UnregisterHotKey(None, 99)
