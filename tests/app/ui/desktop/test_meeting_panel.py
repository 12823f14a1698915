from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt

from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.settings import Meeting, TaughtApp
from handcue.app.ui.desktop.meeting_panel import KeysDialog, MeetingPanel

STORED = Meeting("Zoom", "Zoom Meeting*", "zoom", "Alt+Y", {"thumb_up": "Alt+T"}, system_wide=True)


@pytest.fixture
def panel(parts, qtbot):
    parts.state.is_demo = True  # so that it looks for no meeting
    link = MeetingLink(parts.settings, parts.state, parts.messages)
    qtbot.addWidget(made := MeetingPanel(parts.settings, parts.state, link))
    yield made
    link.close()


def test_it_is_off_until_switched_on_and_a_preset_outlives_the_switch(panel, parts):
    assert not panel.switch.isChecked()
    panel.switch.click()
    assert parts.settings.current.meeting == Meeting()
    parts.settings.change(meeting=STORED)
    assert panel.apps.currentText() == "Zoom"
    panel.switch.click()
    assert parts.settings.current.meeting is None
    panel.switch.click()
    panel.apps.activated.emit(panel.apps.currentIndex())
    assert parts.settings.current.meeting == STORED


def test_keys_are_recorded_and_a_new_zoom_key_must_be_tested_again(panel, parts, qtbot):
    parts.settings.change(meeting=STORED)
    dialog = KeysDialog(parts.settings, ["thumb_up", "peace"], panel)
    qtbot.keyClick(dialog.edits["peace"], Qt.Key.Key_Home)
    assert "Not saved" in dialog.fault.text() and parts.settings.current.meeting == STORED
    qtbot.keyClick(dialog.edits["peace"], Qt.Key.Key_V, Qt.KeyboardModifier.AltModifier)
    dialog.edits["thumb_up"].clear()
    qtbot.keyClick(dialog.edits["Raise hand"], Qt.Key.Key_F2)
    assert parts.settings.current.meeting == Meeting("Zoom", "Zoom Meeting*", "zoom", "F2", {"peace": "Alt+V"})


def test_a_taught_app_can_be_chosen_and_forgotten_alone(panel, parts):
    taught = {name: TaughtApp("Up", "Down", f"{name}*", "chrome") for name in ("Huddle", "Talk")}
    parts.settings.change(meeting=Meeting(), taught_apps=taught)
    panel.apps.showPopup()
    panel.apps.hidePopup()
    panel.apps.setCurrentText("Talk")
    panel.apps.activated.emit(panel.apps.currentIndex())
    panel.forget_button.click()
    assert (parts.settings.current.meeting, list(parts.settings.current.taught_apps)) == (Meeting(), ["Huddle"])


def test_switching_it_on_asks_for_the_desktops_setting_before_any_call(panel, qtbot, monkeypatch):
    tree = Mock(is_switched_off=lambda: True)
    monkeypatch.setattr("handcue.app.outputs.meeting.driver._open_tree", lambda: tree)
    panel.switch.click()
    qtbot.waitUntil(lambda: "Switch it on" in panel.setup.answers)
    panel.setup.answers["Switch it on"]()
    qtbot.waitUntil(lambda: "Restart your browser" in panel.message.text())
    tree.switch_on.assert_called_once()
