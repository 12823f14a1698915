import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenery import scene

from handcue.app.outputs.meeting.keys.chord import Chord, Window
from handcue.app.outputs.meeting.keys.target import choose, press
from handcue.app.outputs.meeting.shortcuts import PRESETS, MeetingKeys
from handcue.inference import HandcueError

JITSI = PRESETS["Jitsi"]


@given(st.lists(st.tuples(st.booleans(), st.booleans())))
def test_the_meetings_hand_is_never_toggled_out_of_step(steps):
    presses = []
    keys = MeetingKeys(lambda meeting, key: presses.append(key))
    for raised, again in steps:
        for _ in range(1 + again):
            keys.set_raised(JITSI, raised)
        assert len(presses) % 2 == raised


def test_a_raise_that_never_arrived_is_not_lowered():
    def no_window(*_):
        raise HandcueError("no window")

    keys = MeetingKeys(no_window)
    with pytest.raises(HandcueError):
        keys.set_raised(JITSI, True)
    keys.set_raised(JITSI, False)


def test_shortcuts_as_users_type_them():
    assert Chord.parse(" control + Shift-k") == Chord.parse("Ctrl+Shift+K") == ({"ctrl", "shift"}, "k")
    with pytest.raises(HandcueError, match="no shortcut"):
        Chord.parse("Hyper+K")


def test_title_and_program_must_fit_exactly_one_window():
    meeting, notes = Window(1, "Room | Jitsi Meet - Chromium", "Chromium"), Window(2, "Room | Jitsi Meet.txt", "gedit")
    assert choose([notes, meeting], JITSI) == meeting
    for windows in ([notes], [meeting, meeting]):
        with pytest.raises(HandcueError, match="No key was sent"):
            choose(windows, JITSI)


@pytest.fixture
def desktop(monkeypatch):
    """Real windows on a display of their own: a meeting, and an editor that has the focus."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    from Xlib import X
    from Xlib.display import Display

    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        display, names = Display(), {}
        for title, program in (("Room | Jitsi Meet", "chromium"), ("Notes", "editor")):
            window = display.screen().root.create_window(0, 0, 99, 99, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
            window.set_wm_name(title)
            window.set_wm_class(program, program)
            window.map()
            window.set_input_focus(X.RevertToParent, X.CurrentTime)
            names[window.id] = program
        display.sync()
        received = []

        def keys():
            display.sync()
            events = [display.next_event() for _ in range(display.pending_events())]
            received.extend(
                (names[event.window.id], chr(display.keycode_to_keysym(event.detail, 0)), event.state)
                for event in events
                if event.type == X.KeyPress
            )
            return received

        yield keys
        display.close()
        server.terminate()


def test_a_key_goes_to_the_meeting_and_not_to_the_focus(desktop):
    press(JITSI, "Ctrl+Alt+H")
    with pytest.raises(HandcueError, match="no Zoom window"):
        press(PRESETS["Zoom"], "Alt+Y")
    assert desktop() == [("chromium", "h", 12)]


def test_from_a_gesture_to_the_meetings_key_only_once_chosen(desktop, open_window, source, qtbot):
    window = open_window()
    with qtbot.waitSignal(window.session.reactions.sent):
        source.frame = scene("thumb_up")
    window.meeting.apps.textActivated.emit("Jitsi")
    source.frame = scene("hand_raise")
    qtbot.waitUntil(lambda: bool(desktop()))
    source.frame = scene("finger_raise")
    qtbot.wait(1000)
    assert desktop() == [("chromium", "r", 0)]
    window.session.reactions.lower()
    qtbot.waitUntil(lambda: len(desktop()) == 2)
