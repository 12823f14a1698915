import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QWidget

from handcue.app.ui.stage import toasts as module
from handcue.app.ui.stage.toasts import Notice, Toasts


@pytest.fixture
def toasts(qtbot):
    qtbot.addWidget(parent := QWidget())
    parent.resize(460, 260)
    parent.show()
    made = Toasts(parent)
    made.set_room(parent.rect())
    return made


def words(toast):
    return QTextDocumentFragment.fromHtml(toast.findChild(QLabel).text()).toPlainText()


def test_a_status_fades_and_a_warning_stays(toasts, qtbot, monkeypatch):
    monkeypatch.setattr(module, "STATUS_MS", 0)
    toasts.warn("The disk is full. " * 6)
    toasts.show_status("Ok")
    assert toasts.status_toast.geometry().top() > toasts.notice_toast.geometry().bottom()
    assert toasts.notice_toast.geometry().right() < 460
    qtbot.waitUntil(toasts.status_toast.isHidden)
    assert toasts.notice_toast.isVisible()


def test_notices_show_one_at_a_time_and_none_is_lost(toasts):
    answers = []
    toasts.add(Notice("Learn it?", "Yes", "No", lambda: answers.append("yes")))
    toasts.warn("Twice")
    toasts.warn("Twice")
    assert words(toasts.notice_toast) == "Twice" and not toasts.yes.isVisible()
    toasts.dismiss.click()
    assert words(toasts.notice_toast) == "Learn it?" and answers == []
    toasts.yes.click()
    assert answers == ["yes"] and toasts.notice_toast.isHidden()


def test_markup_stays_text_and_commands_lose_their_backticks(toasts):
    toasts.warn("<b>3</b> & <img src=x>: run `handcue doctor`")
    assert words(toasts.notice_toast) == "<b>3</b> & <img src=x>: run handcue doctor"
