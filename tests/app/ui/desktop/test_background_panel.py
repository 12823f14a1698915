import pytest
from PySide6.QtCore import Qt

from handcue.app.desktop import login
from handcue.app.desktop.hotkeys.hotkeys import Hotkeys
from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.app.ui.desktop.background_panel import BackgroundPanel


def test_a_hotkey_is_recorded_refused_or_cleared(parts, qtbot):
    qtbot.addWidget(panel := BackgroundPanel(parts.settings, Hotkeys(parts.commands, parts.settings)))
    edit = panel.edits["pause"]
    assert edit.keySequence().toString() == "Meta+Ctrl+Alt+P"
    qtbot.keyClick(edit, Qt.Key.Key_F9, Qt.KeyboardModifier.AltModifier)
    assert Chord.parse(parts.settings.current.hotkeys["pause"]) == ({"alt"}, "f9")
    qtbot.keyClick(edit, Qt.Key.Key_A)
    assert "needed for typing" in panel.fault.text() and edit.keySequence().toString() == "Alt+F9"
    edit.clear()
    assert parts.settings.current.hotkeys == {"pause": ""}


@pytest.mark.parametrize(("key", "stored"), [(Qt.Key.Key_F9, {"pause": "F9"}), (Qt.Key.Key_Escape, {})])
def test_the_field_stops_listening_after_a_choice_or_escape(parts, qtbot, key, stored):
    qtbot.addWidget(panel := BackgroundPanel(parts.settings, Hotkeys(parts.commands, parts.settings)))
    (edit := panel.edits["pause"]).setFocus()
    qtbot.keyClick(edit, key)
    assert panel.focusWidget() is panel and parts.settings.current.hotkeys == stored


def test_start_at_login_that_fails_stays_off_and_says_why(parts, qtbot, monkeypatch):
    def refuse(on):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(login, "set_start_at_login", refuse)
    monkeypatch.setattr(login, "starts_at_login", lambda: False)
    qtbot.addWidget(panel := BackgroundPanel(parts.settings, Hotkeys(parts.commands, parts.settings)))
    panel.login.click()
    assert not panel.login.isChecked() and "Permission denied" in panel.fault.text()
