import pytest
from capturing import FILES, moment, with_record
from PySide6.QtWidgets import QMessageBox, QPushButton

from handcue.app.captures.captures import Captures
from handcue.app.captures.offers import Offer
from handcue.app.state import Mode
from handcue.app.ui.captures.offers import OffersDialog
from handcue.app.ui.captures.panel import CapturePanel
from handcue.app.ui.captures.round_dialog import RoundDialog
from handcue.app.ui.captures.teach import TeachDialog
from handcue.inference import Result


@pytest.fixture
def captures(parts):
    parts.state.enter(Mode.CAPTURING)
    yield (made := Captures(parts.state, parts.messages, parts.settings, None))
    made.close()


@pytest.fixture
def panel(qtbot, captures):
    qtbot.addWidget(made := CapturePanel(captures))
    with qtbot.waitActive(made):
        made.show()
    return made


def press(widget, text):
    next(one for one in widget.findChildren(QPushButton) if one.text().startswith(text) and one.isVisible()).click()


def test_space_captures_after_typing_in_burst(panel, captures, store, qtbot):
    captures.see(Result(), moment(), 0)
    qtbot.keyClicks(panel.person, "Ana B")
    panel.burst.selectAll()
    qtbot.keyClicks(panel.burst, "2 ")
    for seconds in (1, 2):
        captures.see(Result(), moment(), seconds)
    qtbot.waitUntil(lambda: len(store.entries()) == 2 and "3D-CNN: Peace" in panel.verdict.text())
    assert store.record(store.entries()[0]).person == "ana b"


def test_a_round_starts_only_with_a_person_and_a_sound_list(panel, captures, qtbot):
    press(panel, "Guided round")
    dialog = panel.findChild(RoundDialog)
    dialog.go.click()
    assert "Name the person" in dialog.summary.text()
    qtbot.keyClicks(dialog.person, "p07")
    dialog.prompts.setPlainText("Give a thumbs up")
    dialog.go.click()
    assert "Line 1" in dialog.summary.text() and not captures.round.is_running
    press(dialog, "Gestures")
    dialog.go.click()
    assert captures.round.is_running and panel.person.text() == "p07"
    press(panel, "Stop")
    assert not captures.round.is_running


def test_offers_are_kept_and_dropped_by_key(panel, captures, store, qtbot):
    captures.camera_offers.waiting = [Offer(with_record(scores={"ok": 0.7}), who) for who in ("ana", "bo")]
    captures.camera_offers.changed.emit()
    press(panel, "Review 2")
    dialog = panel.findChild(OffersDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    qtbot.keyClicks(dialog.focusWidget(), "dkk")
    dialog.reject()
    captures.close()
    assert [store.record(entry).person for entry in store.entries()] == ["bo"]


def test_closing_the_teaching_dialog_ends_teaching(panel, captures, parts, qtbot):
    (dialog := TeachDialog(captures.teaching, parts.settings, panel)).open()
    qtbot.keyClicks(dialog.name, "three")
    dialog.go.click()
    captures.see(Result(), moment(), 0)
    assert parts.state.mode is Mode.TEACHING and "Starting in 3" in dialog.advice.text()
    dialog.close()
    assert parts.state.mode is Mode.CAPTURING and not dialog.isVisible()


def test_a_sure_gesture_is_not_kept_as_none_unasked(panel, captures, store, qtbot):
    captures.camera_offers.waiting = [Offer(FILES)]
    (dialog := OffersDialog(captures.camera_offers, panel)).open()
    dialog.keep()
    assert captures.camera_offers.waiting
    press(dialog.findChild(QMessageBox), "It &is:")
    dialog.reject()
    captures.close()
    assert [entry.label for entry in store.entries()] == ["peace"]


def test_the_hand_is_shown_before_a_capture_and_a_doubt_is_asked_after_it(panel, captures, store, qtbot):
    captures.see(Result(), moment(), 0)
    assert not panel.hand.pixmap().isNull() and not panel.doubt.isVisible()
    captures.trigger()
    qtbot.waitUntil(panel.doubt.isVisible)
    assert "a real “Peace”" in panel.doubt.question.text()
    panel.doubt.as_labelled.click()
    qtbot.waitUntil(lambda: not store.record(store.entries()[0]).looks_like)
    assert store.entries()[0].label == "none" and not panel.doubt.isVisible()
