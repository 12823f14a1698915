import zipfile
from dataclasses import replace

import pytest
from capturing import FILES, add, members, seen, with_record, zipped
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from handcue.app.captures.library import CaptureLibrary
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.gallery.export import ExportDialog
from handcue.app.ui.captures.gallery.improve import ImproveDialog
from handcue.inference import Box, Recognizer
from handcue.inference.captures import capture
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.store import CaptureStore

Key = Qt.Key


@pytest.fixture
def open_gallery(qtbot, store, parts, monkeypatch):
    monkeypatch.setattr(CaptureStore, "flush", lambda _: None)
    library, window = CaptureLibrary(store, parts.messages), QWidget()

    def opened():
        with qtbot.waitActive(gallery := Gallery(library, window)):
            gallery.show()
        qtbot.waitUntil(lambda: gallery.review.is_loaded)
        return gallery

    yield opened
    window.findChild(Gallery).reject()
    library.close()


def labels(gallery):
    return [summary.entry.label for summary in gallery.review.shown]


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def test_keys_pressed_faster_than_the_disk_each_reach_their_own_capture(open_gallery, store, qtbot):
    for number in range(5):
        store.add(Entry(f"20260101-{number:09}-00000000", Role.SAMPLE, "new"), FILES)
    gallery = open_gallery()
    for key in (Key.Key_1, Key.Key_Delete, Key.Key_Right, Key.Key_0, Key.Key_Left, Key.Key_5):
        qtbot.keyClick(gallery.grid, key)
    qtbot.waitUntil(lambda: labels(gallery) == ["thumb_up", "new", "peace", "new"])
    assert gallery.grid.currentIndex().row() == 3
    for _ in range(3):
        qtbot.keyClick(gallery.grid, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: labels(gallery) == ["thumb_up", "new", "new", "new", "new"])


def test_all_of_one_person_is_removed_whatever_else_is_filtered(open_gallery, store, qtbot):
    kept = add(store, person="bo")
    for label, role in (("none", Role.SAMPLE), ("peace", Role.SAMPLE), ("none", Role.CORRECTION)):
        add(store, label, role, person="<b>ana")
    gallery = open_gallery()
    assert not gallery.remove_person.isVisible()
    pick(gallery.filters.person, "<b>ana (3)")
    pick(gallery.filters.label, "peace (1)")
    assert gallery.count.text() == "1 of 4 captures" and "<b>ana" in gallery.viewer.details.text()
    gallery.remove_person.click()
    qtbot.waitUntil(lambda: gallery.count.text() == "0 of 1 capture")
    assert store.entries() == [kept]


def test_a_damaged_capture_can_be_seen_and_deleted(open_gallery, store, qtbot):
    add(store, files={capture.RECORD: b"{"})
    gallery = open_gallery()
    assert gallery.grid.currentIndex().data() == "unreadable" and not gallery.grab().isNull()
    qtbot.keyClick(gallery.grid, Key.Key_Delete)
    qtbot.waitUntil(lambda: labels(gallery) == [])


@pytest.mark.parametrize(("what", "count"), [("The 2 shown", 1), ("Everything, as a backup", 2)])
def test_only_a_backup_has_the_corrections_unasked(open_gallery, store, qtbot, monkeypatch, tmp_path, what, count):
    for role in (Role.SAMPLE, Role.CORRECTION):
        add(store, role=role)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.zip"), ""))
    qtbot.keyClick(gallery := open_gallery(), Key.Key_E, Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(lambda: bool(gallery.findChild(ExportDialog)))
    (dialog := gallery.findChild(ExportDialog)).what.setCurrentText(what)
    dialog.go.click()
    qtbot.waitUntil(lambda: "exported" in gallery.message.text())
    with zipfile.ZipFile(tmp_path / "out.zip") as opened:
        assert len(opened.namelist()) == count * len(FILES)


def test_an_import_asks_before_its_corrections_take_effect(open_gallery, store, qtbot, monkeypatch, tmp_path):
    path = zipped(tmp_path / "a.zip", members(with_record(misfired="ok"), role=Role.CORRECTION, label="none"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    qtbot.keyClick(gallery := open_gallery(), Key.Key_I, Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(
        lambda: bool(gallery.findChild(QMessageBox)) and gallery.grid.currentIndex().data() == "off: not OK"
    )
    next(one for one in gallery.findChild(QMessageBox).buttons() if one.text() == "Use them").click()
    qtbot.waitUntil(lambda: gallery.grid.currentIndex().data() == "not OK")
    assert gallery.active.isChecked() and store.entries()[0].active


def test_a_click_a_key_and_a_drag_move_the_label_and_one_key_says_not_a_hand(open_gallery, store, qtbot):
    poster, real = Box(450, 50, 550, 150), seen("peace").hand
    wrong = replace(seen("peace"), hands=((replace(real, box=poster, scores={"ok": 0.5}), real),) * 4)
    entry = add(store, "peace", files=(files := capture.encode(wrong, "")))
    gallery, hand = open_gallery(), store.record(entry).boxes[-1][1]
    player = gallery.viewer.player

    def shows(box):
        qtbot.waitUntil(lambda: player.record.box == pytest.approx(box, abs=2), timeout=20_000)

    qtbot.mouseClick(player, Qt.MouseButton.LeftButton, pos=player.to_widget(hand).center().toPoint())
    shows(hand)
    assert player.record.prediction[0] == "peace" and store.files(entry)[capture.HAND] != files[capture.HAND]
    qtbot.keyClick(gallery.grid, Key.Key_B)
    shows(poster)
    qtbot.keyClick(gallery.grid, Key.Key_N)
    shows(hand)
    assert (player.record.boxes, player.record.not_hands) == ([[hand]] * 4, [poster])
    drawn = player.to_widget(tighter := Box(hand.x0 + 9, hand.y0 + 9, hand.x1, hand.y1))
    qtbot.mousePress(player, Qt.MouseButton.LeftButton, pos=drawn.bottomRight().toPoint())
    qtbot.mouseRelease(player, Qt.MouseButton.LeftButton, pos=drawn.topLeft().toPoint())
    shows(tighter)
    assert len(player.record.boxes[-1]) == 1
    for _ in range(4):
        qtbot.keyClick(gallery.grid, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: store.files(entry) == files)


def test_the_gallery_trains_shows_the_verdict_and_offers_the_switch(open_gallery, store, qtbot):
    for seed in range(3):
        add(store, files=capture.encode(seen("three", seed), ""))
    qtbot.keyClick(gallery := open_gallery(), Key.Key_M, Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(lambda: bool(gallery.findChild(ImproveDialog)))
    dialog = gallery.findChild(ImproveDialog)
    gallery._library.model_chosen.connect((chosen := []).append)
    with qtbot.waitSignal(dialog._run.finished, timeout=240_000):
        dialog.go.click()
    assert "not shown to be better" in dialog.title.text() and "too few to tell" in dialog.summary.text()
    assert "Held out: 1 files" in dialog.log.toPlainText() and dialog.progress.value() == 3
    assert not dialog.use.isVisible() and not chosen
    dialog.anyway.click()
    assert Recognizer(*chosen).model_version != Recognizer().model_version
