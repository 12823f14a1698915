from unittest import mock

import pytest
from PySide6.QtWidgets import QApplication

from handcue.app.ui.lazy_window import LazyWindow
from handcue.app.ui.window import Window


def windows_of(session):
    return [one for one in QApplication.topLevelWidgets() if isinstance(one, Window) and one.session is session]


@pytest.mark.parametrize("warnings", [[], ["The camera is busy.", "The disk is full."]])
def test_in_the_tray_there_is_no_window_yet_no_warning_is_lost(qtbot, new_session, warnings):
    lazy = LazyWindow(session := new_session(), None)
    session.start(in_background=True)
    assert not windows_of(session)
    for text in warnings:
        session.messages.warning.emit(text)
    assert not any(window.isVisible() for window in windows_of(session))
    lazy.bring_up()
    (window,) = windows_of(session)
    qtbot.addWidget(window)
    assert [notice.text for notice in window.stage.toasts.notices] == warnings
    with mock.patch.object(window.stage.toasts, "add") as add:
        session.messages.warning.emit("The cable is loose.")
    assert add.call_count == 1
    qtbot.waitUntil(lambda: window.picture.preview is not None, timeout=20_000)
