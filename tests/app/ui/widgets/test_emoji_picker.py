import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from handcue.app.settings_store import SettingsStore
from handcue.app.ui.widgets.emoji_picker import EmojiButton


@pytest.fixture
def settings(qapp, tmp_path):
    store = SettingsStore(tmp_path / "settings.json", pytest.fail)
    yield store
    store.close()


def test_search_and_skin_tone_by_keyboard(qtbot, settings):
    qtbot.addWidget(button := EmojiButton("Emoji", "👍", settings))
    button.click()
    picker = QApplication.activePopupWidget()
    assert picker.grid.model().rowCount() > 1000
    qtbot.keyClicks(picker.search, "zzzz")
    qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert picker.isVisible() and button.emoji == "👍"
    picker.search.setText("THUMBS")
    for _ in range(3):
        qtbot.keyClick(picker.tone, Qt.Key.Key_Down)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        qtbot.keyClick(picker.grid, key)
    assert button.emoji == "👎🏽" and settings.current.skin_tone == 3 and QApplication.activePopupWidget() is None
