import time

import numpy as np
import pytest
import pyvirtualcam
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QSlider,
    QWidget,
)
from scenery import ROOM, scene, small_capture

from handcue.app.cli import main as cli
from handcue.app.outputs import broadcast
from handcue.app.reactions import sprites
from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.reactions.reactions import Reactions
from handcue.app.reactions.renderer import paint_on_frame, particles
from handcue.app.ui.captures import teach
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.offers import OffersDialog
from handcue.inference import Box, Hand, Reaction, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.gestures import EMOJI

Key = Qt.Key


@pytest.fixture
def react(qtbot, source):
    def reacted(window, pose):
        with qtbot.waitSignal(window.session.reactions.sent) as sent:
            source.frame = scene(pose)
        return sent.args[0]

    return reacted


def colourfulness(pixels):
    return int((pixels[..., 2].astype(int) - pixels[..., 0] > 100).sum())


def test_a_gesture_becomes_an_emoji_and_a_click_takes_it_back(open_window, react, qtbot, home):
    window = open_window()
    assert "Handcue" in window.windowTitle() and window.welcome.isVisible()
    assert react(window, "thumb_up").emoji == "👍" and window.session.reactions.show.bursts
    qtbot.mouseClick(window.picture, Qt.MouseButton.LeftButton)
    assert not window.session.reactions.show.bursts
    window.close()
    assert not list(home.rglob("*.*"))  # nothing is stored without a key press


def test_pause_stops_reactions(open_window, source, qtbot):
    window = open_window()
    qtbot.keyClick(window, Key.Key_P)
    source.frame = scene("peace")
    with qtbot.assertNotEmitted(window.session.reactions.sent, wait=1000):
        pass
    with qtbot.waitSignal(window.session.reactions.sent):
        qtbot.keyClick(window, Key.Key_P)


def test_switches_and_emoji_apply_and_are_kept(open_window, react):
    window = open_window()
    controls = {widget.accessibleName(): widget for widget in window.findChildren(QWidget)}
    controls["Fist"].click()
    controls["Emoji for Fist"].setCurrentText("💪")
    window.welcome.button.click()
    window.close()
    again = open_window()
    assert react(again, "fist").emoji == "💪" and not again.welcome.isVisible()


def test_a_broken_settings_file_is_reported(open_window, home):
    home.mkdir()
    (home / "settings.json").write_text("{")
    assert "was broken" in open_window().notice.label.text()


def test_every_control_has_a_name_and_takes_the_keyboard(open_window):
    window = open_window()
    window.meeting.apps.textActivated.emit("Zoom")
    kinds = (QAbstractButton, QComboBox, QSlider, QLineEdit, QAbstractSpinBox)
    controls = [one for one in window.findChildren(QWidget) if isinstance(one, kinds) and not one.objectName()]
    controls = [one for one in controls if not isinstance(one.parent(), (*kinds, QAbstractItemView))]
    assert len(controls) > 40
    for control in controls:
        assert control.accessibleName() or control.text(), control
        assert control.focusPolicy() != Qt.FocusPolicy.NoFocus, control


def test_full_screen_hides_the_controls(open_window, qtbot):
    window = open_window()
    qtbot.keyClick(window, Key.Key_F)
    assert window.isFullScreen() and not window.tabs.isVisible()
    qtbot.keyClick(window, Key.Key_Escape)
    assert not window.isFullScreen() and window.tabs.isVisible()


def test_a_raised_hand_stays_until_it_is_raised_anew(qapp):
    reactions, box = Reactions(), Box(0, 0, 9, 9)

    def raise_at(seconds):
        hand, reaction = Hand(box, "hand_raise", "✋", 1, {}), Reaction("hand_raise", "✋", 1, seconds, box)
        reactions.take(Result((hand,), (reaction,)), (64, 48), seconds)
        return reactions.show.badge is not None

    assert [raise_at(seconds) for seconds in (0, 1.5, 9, 20)] == [True, True, False, True]
    reactions.lower()
    assert reactions.show.badge is None


@pytest.mark.parametrize("has_font", [True, False])
def test_emoji_are_in_colour_with_or_without_a_font(qapp, monkeypatch, has_font):
    if not has_font:
        monkeypatch.setattr(sprites, "has_colour_font", lambda: False)
    for emoji in EMOJI.values():
        frame = np.zeros((360, 640, 3), np.uint8)
        paint_on_frame(frame, Overlay((Burst("x", sprites.sprite.__wrapped__(emoji), (0.2, 0.7), 0),)), 0.5)
        assert colourfulness(frame[:, :320]) > 800 and not frame[:, 320:].any()


def test_two_hands_replace_one_and_reduced_motion_stands_still(qapp):
    one, two = (Burst("peace", sprites.sprite("✌️"), (0.5, 0.5), 0, hands) for hands in (1, 2))
    assert Overlay().with_burst(one).with_burst(two).bursts == (two,)
    assert list(particles(two, 0.2, True)) == list(particles(two, 0.6, True))
    assert list(particles(one, 0.6, False))[-1].y < list(particles(one, 0.2, False))[-1].y


@pytest.fixture
def device(monkeypatch):
    class Backend:
        frames, is_there, is_open = [], True, False

        def __init__(self, *, width, height, **_):
            if not Backend.is_there:
                raise RuntimeError("no device")
            self.shape, Backend.is_open = (height, width, 3), True

        def send(self, frame):
            self.frames.append(frame.reshape(self.shape).copy())

        def close(self):
            Backend.is_open = False

        def device(self):
            return "Test device"

        def native_fourcc(self):
            return None

    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {})
    monkeypatch.setattr(broadcast, "RETRY_SECONDS", 0.1)
    pyvirtualcam.register_backend("test", Backend)
    return Backend


def test_the_virtual_camera_carries_the_plain_picture_and_the_reactions(open_window, device, source, react, qtbot):
    def next_frame():
        device.frames.clear()
        qtbot.waitUntil(lambda: len(device.frames) > 3)
        return device.frames[-1]

    window, device.is_there = open_window(), False
    window.meeting.camera.click()
    qtbot.waitUntil(lambda: "No virtual camera device" in window.notice.label.text())
    device.is_there, source.frame = True, scene("three")
    assert np.array_equal(next_frame(), scene("three"))  # unmirrored, and with no box around the hand
    react(window, "peace")
    assert colourfulness(next_frame()[:, :320]) > colourfulness(scene("peace")) + 500
    qtbot.keyClick(window, Key.Key_Backspace)
    qtbot.keyClick(window, Key.Key_P)
    assert np.array_equal(next_frame(), scene("peace"))
    source.fault = "It is unplugged."
    assert not next_frame().any()
    window.close()
    assert not device.is_open


def test_b_space_and_r_store_captures_that_train_a_model(open_window, source, store, qtbot, tmp_path):
    window = open_window(label="Peace ")
    assert "press B" in window.silhouette.hint
    qtbot.keyClick(window, Key.Key_B)
    source.frame = scene("peace")
    qtbot.waitUntil(lambda: all(window.session.moment.hands) and not window.silhouette.hint)
    qtbot.keyClick(window.picture, Key.Key_Space)
    qtbot.waitUntil(lambda: "Silhouette: Peace" in window.capture.card.verdict.text())
    assert "3D-CNN: Peace" in window.capture.card.verdict.text()
    source.frame = np.roll(scene("peace"), 30, axis=1)
    qtbot.waitUntil(lambda: "press B again" in window.silhouette.hint)
    qtbot.keyClick(window, Key.Key_R)
    qtbot.keyClick(window.picture, Key.Key_Space)
    assert window.session.reactions.show == Overlay()
    window.close()
    second, first = store.entries()
    assert first.label == "peace" and set(store.files(first)) == set(captures.FILES)
    assert captures.MASK not in store.files(second)
    assert store.record(first).model_version == window.session.recognizer.model_version
    out = tmp_path / "run"
    assert cli.main(["train", str(store.folder), "--only=cnn3d", "--quick", "--from-scratch", f"--out={out}"]) == 0
    assert cli.main(["evaluate", str(store.folder), f"--model={out}", f"--plot={out / 'plot.png'}"]) == 0


def test_countdown_and_burst(open_window, store, qtbot):
    window = open_window(label="none")
    window.capture.countdown.setValue(1)
    window.capture.burst.setValue(3)
    started = time.monotonic()
    qtbot.keyClick(window.picture, Key.Key_Space)
    qtbot.waitUntil(lambda: len(store.entries()) == 3)
    assert time.monotonic() - started > 1.6


def test_offers_are_stored_only_when_kept(open_window, source, store, qtbot):
    window = open_window(label="none")
    next(one for one in window.findChildren(QAbstractButton) if one.text().startswith("Offer")).click()
    for pose in ("peace", "rock"):
        with qtbot.waitSignal(window.session.offered):
            source.frame = scene(pose)
    assert store.entries() == []
    dialog = OffersDialog(window.session, window)
    dialog.drop()
    dialog.keep()
    window.close()
    assert [store.record(entry).prediction[0] for entry in store.entries()] == ["rock"]


def test_that_was_wrong_holds_after_a_restart_and_can_be_undone(open_window, react, source, store, qtbot):
    window = open_window()
    react(window, "hand_raise")
    source.frame = ROOM
    with qtbot.waitSignal(window.session.library.lessons_changed):
        qtbot.keyClick(window, Key.Key_W)
    assert window.session.reactions.show == Overlay()
    assert [(entry.role, entry.label) for entry in store.entries()] == [("correction", "none")]
    window.close()
    source.frame = scene("hand_raise")
    window = open_window()
    with qtbot.assertNotEmitted(window.session.reactions.sent, wait=1200):
        pass
    gallery = Gallery(window.session.library, window)
    gallery.view.selectAll()
    with qtbot.waitSignal(window.session.reactions.sent):
        gallery.delete()


def test_teaching_a_gesture(open_window, source, store, qtbot, monkeypatch):
    monkeypatch.setattr(teach, "READY_SECONDS", 0.3)
    monkeypatch.setattr(teach, "GAP_SECONDS", 0.05)
    window = open_window()

    def taught(name, pose):
        source.frame, dialog = scene(pose), teach.TeachDialog(window.session, window)
        qtbot.keyClicks(dialog.focusWidget(), name)
        dialog.go.click()
        return dialog

    near = taught("victory", "peace")
    qtbot.waitUntil(lambda: "very like “Peace”" in near.advice.text())
    near.reject()
    assert store.entries() == []
    with qtbot.waitSignal(
        window.session.reactions.sent, timeout=10000, check_params_cb=lambda sent: sent.gesture == "<b>3"
    ):
        taught("<b>3", "three")
    assert len(store.entries()) == 10 and window.session.gestures["<b>3"] == "❤️"


def test_the_gallery_counts_relabels_deletes_and_undoes(open_window, store, qtbot):
    for label in ("none", "none", "peace"):
        store.add(Entry.new(Role.SAMPLE, label), small_capture())
    window = open_window()
    qtbot.keyClick(window, Key.Key_G)
    gallery = window.findChild(Gallery)

    def counts_after(action):
        with qtbot.waitSignal(window.session.library.changed):
            action()
        return [gallery.groups.item(row).text() for row in range(3, gallery.groups.count())]

    gallery.groups.setCurrentRow(3)
    gallery.view.selectAll()
    gallery.label.setCurrentText("Rock")
    assert counts_after(gallery.relabel) == ["peace (1)", "rock (2)"]
    gallery.view.selectAll()
    assert counts_after(gallery.delete) == []
    assert counts_after(window.session.library.undo) == ["peace (1)", "rock (2)"]
    assert counts_after(window.session.library.undo) == ["none (2)", "peace (1)"]
