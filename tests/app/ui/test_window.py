"""The whole window, on a scripted camera and the real models, used as a person would use it."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QAccessible, QFontDatabase
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QKeySequenceEdit,
    QLineEdit,
    QSlider,
    QWidget,
)
from scenery import ROOM, scene

from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.reactions.sprites import pixels
from handcue.app.settings import Meeting
from handcue.app.sources.source import DEMO
from handcue.app.state import Mode
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.panel import CapturePanel
from handcue.app.ui.captures.teach import TeachDialog
from handcue.app.ui.panels.guide import STEPS
from handcue.app.ui.panels.side_panel import Page
from handcue.app.ui.widgets.theme import DARK, LIGHT, colours

Key = Qt.Key
PATIENCE_MS = 20_000


@pytest.fixture
def window(open_window):
    """After the first start."""
    opened = open_window()
    opened.guide.skip.click()
    return opened


@pytest.fixture
def until(qtbot):
    return lambda is_so: qtbot.waitUntil(lambda: bool(is_so()), timeout=PATIENCE_MS)


@pytest.fixture
def press(qtbot, until):
    def pressed(window, key, modifier=Qt.KeyboardModifier.NoModifier):
        until(window.isActiveWindow)
        qtbot.keyClick(window.focusWidget(), key, modifier)

    return pressed


@pytest.fixture
def react(qtbot, source):
    def reacted(window, pose):
        with qtbot.waitSignal(window.session.reactions.sent, timeout=PATIENCE_MS) as sent:
            source.frame = scene(pose)
        for _ in range(2):  # until every part has heard of that frame
            qtbot.waitSignal(window.session.pipeline.looked, timeout=PATIENCE_MS).wait()
        return sent.args[0]

    return reacted


def name_of(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name) or widget.accessibleName()


def control(window, name):
    return next(one for one in window.findChildren(QWidget) if one.isVisible() and one.accessibleName() == name)


def choose(box, text):
    box.activated.emit(box.findText(text))


def is_clickable(widget):
    return not widget.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)


def shown_controls(window):
    kinds = (QAbstractButton, QComboBox, QSlider, QLineEdit, QAbstractSpinBox, QKeySequenceEdit)
    found = [one for one in window.findChildren(QWidget) if isinstance(one, kinds) and one.isVisible()]
    return [one for one in found if one.isEnabled() and not isinstance(one.parent(), kinds) and is_clickable(one)]


def painted_red(picture):
    """Where the picture is red, as a share of its width."""
    image = picture.grab(picture.area.toRect()).toImage()
    blue, _, red, _ = pixels(image)[image.height() // 2].T
    return np.flatnonzero((red > 200) & (blue < 50)).mean() / image.width()


def test_a_gesture_lights_its_card_and_a_click_takes_it_back(window, react, qtbot, until, source, store):
    assert react(window, "thumb_up").emoji == "👍" and window.session.reactions.overlay.bursts
    until(lambda: [name for name, card in window.gestures.cards.items() if card.is_lit] == ["thumb_up"])
    assert not window.stage.toasts.status  # nothing invites a correction
    qtbot.mouseClick(window.picture, Qt.MouseButton.LeftButton)
    assert not window.session.reactions.overlay.bursts
    source.frame = ROOM
    until(lambda: not window.gestures.cards["thumb_up"].is_lit)
    assert store.entries() == []


def test_the_guide_ends_on_what_others_see_and_comes_once(open_window, react, source, virtual_camera, until):
    window = open_window()
    guide = window.guide
    guide.next.click()
    assert not guide.verdict.text()
    react(window, "thumb_up")
    assert "That’s it" in guide.verdict.text()
    guide.next.click()
    control(window, "Virtual camera").click()
    until(lambda: window.top_bar.status.text().strip() == "Virtual camera is on")
    window.session.commands.take_back()
    source.frame = ROOM.copy()
    source.frame[:, 20:80] = 0, 0, 255
    until(lambda: window.picture.preview.mirrored_bgra[..., 0].min() == 0 and not window.picture.preview.hands)
    assert painted_red(window.picture) > 0.8
    guide.next.click()
    assert painted_red(window.picture) < 0.2
    guide.next.click()
    assert painted_red(window.picture) > 0.8 and window.panel.isVisible()
    window.session.close()
    assert open_window(wait=False).guide is None


def test_the_editor_sets_the_switch_the_emoji_and_the_effect(window, react, qtbot, source, until):
    source.frame = scene("fist")
    until(lambda: window.picture.marks.hint == "Fist is switched off")
    source.frame = ROOM
    until(lambda: not window.picture.marks.hint)
    window.gestures.cards["fist"].click()
    editor = window.gestures.editor
    editor.emoji.click()
    picker = QApplication.activePopupWidget()
    qtbot.keyClicks(picker.search, "flexed bi")
    qtbot.keyClick(picker.search, Key.Key_Return)
    editor.effects[1, "confetti"].click()
    assert editor.preview.shown == ("confetti", "💪", False)
    editor.switch.click()
    assert react(window, "fist").emoji == "💪"
    assert [burst.effect for burst in window.session.reactions.overlay.bursts] == ["confetti"]
    editor.back.click()
    assert window.gestures.cards["fist"].accessibleDescription() == "Sends flexed biceps"


def test_keys_give_commands_and_the_window_shows_them(window, press, qtbot, until, source):
    state, settings = window.session.state, window.session.settings
    for key, emoji, tone in ((Key.Key_1, "❤️", 0), (Key.Key_2, "👏🏿", 5)):
        settings.change(skin_tone=tone)
        with qtbot.waitSignal(window.session.reactions.sent) as sent:
            press(window, key)
        assert sent.args[0].emoji == emoji
    press(window, Key.Key_Backspace)
    assert not window.session.reactions.overlay.bursts
    window.session.reactions.set_raised(True)
    press(window, Key.Key_L)
    assert not state.hand_raised
    press(window, Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
    assert state.paused and window.picture.marks.hint.startswith("Paused")
    press(window, Key.Key_P)
    press(window, Key.Key_Q)
    assert not state.paused and settings.current.quiet
    source.frame = scene("peace")
    until(lambda: window.picture.marks.hint.startswith("Quiet mode"))
    press(window, Key.Key_V)
    until(lambda: not source.is_open)
    assert window.picture.preview is None and window.no_picture.text == "The camera is off."
    window.no_picture.camera_button.click()
    until(lambda: window.picture.preview and not window.no_picture.isVisible())


def test_capture_mode_and_its_tab_go_together_and_end_with_the_window(window, press, source, until):
    state = window.session.state
    window.panel.tabs[Page.SETTINGS].click()
    press(window, Key.Key_S)
    assert not window.panel.isVisible()
    press(window, Key.Key_C)
    assert state.mode is Mode.CAPTURING and window.findChild(CapturePanel).isVisible() and window.silhouette.isVisible()
    source.frame = scene("peace")
    until(lambda: window.picture.marks.hint == "Reactions are paused for capture")
    press(window, Key.Key_C)
    assert state.mode is Mode.REACTING and window.panel.page is Page.SETTINGS
    window.panel.tabs[Page.CAPTURE].click()
    assert state.mode is Mode.CAPTURING
    window.close()
    assert state.mode is Mode.REACTING


def test_full_screen_shows_the_gestures_that_are_on_and_no_error(window, press, source, until):
    press(window, Key.Key_F)
    assert window.isFullScreen() and not window.panel.isVisible()
    shown = [card.gesture for card in window.stage.legend.cards if card.isVisible()]
    assert "thumb_up" in shown and "fist" not in shown
    window.session.messages.warning.emit("The disk is full.")
    source.fault = "It is unplugged."
    until(window.no_picture.isVisible)
    assert "unplugged" not in window.no_picture.text and not window.stage.toasts.notice_toast.isVisible()
    press(window, Key.Key_Escape)
    assert not window.isFullScreen() and window.panel.isVisible()
    assert "unplugged" in window.no_picture.text and window.stage.toasts.notice_toast.isVisible()
    window.no_picture.demo_button.click()
    until(lambda: window.session.player.source == DEMO and window.picture.marks.caption)


def test_the_small_view_stays_on_top_and_gives_the_size_back(window, press):
    window.resize(700, 600)
    size = window.size()
    press(window, Key.Key_M)
    assert window.width() < 400 and window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    press(window, Key.Key_M)
    assert window.size() == size and not window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint


def test_how_it_works_follows_the_hand(window, press, react, until):
    press(window, Key.Key_H)
    steps = window.stage.how_it_works
    empty = steps.grab().toImage()
    react(window, "peace")
    until(lambda: steps.accessibleDescription().startswith("Peace"))
    assert len(steps.snapshot.moment.frames) == 4 and steps.grab().toImage() != empty
    assert window.picture.marks.joints and window.picture.marks.boxes
    press(window, Key.Key_H)
    assert not steps.isVisible() and not window.picture.marks.boxes


def test_settings_apply_and_show_what_is_true(window, tmp_path, qtbot):
    settings = window.session.settings
    window.open_page(Page.CAMERA)
    choose(control(window, "Rotation"), "Upside down")
    choose(control(window, "Resolution"), "480p")
    assert (settings.current.rotation, settings.current.resolution) == (180, 480)
    window.open_page(Page.SETTINGS)
    control(window, "Everyone in the room").click()
    assert settings.current.everyone
    settings.change(everyone=False, sensitivity=2)
    assert not control(window, "Everyone in the room").isChecked() and control(window, "Sensitivity").value() == 2
    for name, theme in (("Dark", DARK), ("Light", LIGHT)):
        choose(control(window, "Theme"), name)
        assert colours() is theme
    settings.change(model=str(tmp_path / "missing"))
    qtbot.waitUntil(lambda: control(window, "Model").currentText() == "Shipped with Handcue", timeout=PATIENCE_MS)


def test_a_broken_settings_file_is_reported_and_the_camera_waits(open_window, home, qtbot):
    home.mkdir()
    (home / "settings.json").write_text("{")
    window = open_window(wait=False)
    qtbot.waitUntil(lambda: any("is broken" in notice.text for notice in window.stage.toasts.notices))
    assert window.no_picture.camera_button.isVisible() and not window.session.state.camera_open


def test_only_you_see_this_is_said_only_while_nothing_goes_out(open_window, virtual_camera, monkeypatch):
    monkeypatch.setattr(MeetingLink, "run", lambda *_: None)
    window = open_window(wait=False)
    settings, status = window.session.settings, window.top_bar.status
    for change in ({"meeting": Meeting()}, {"virtual_camera": True}):
        assert "Only you" in status.text()
        settings.change(**change)
        assert "Only you" not in status.text()
        settings.change(meeting=None, virtual_camera=False)


def every_page(window):
    """Opens each in turn."""
    for page in Page:
        window.open_page(page)
        yield
    window.open_page(Page.GESTURES)
    window.gestures.edit("peace")
    yield
    window.open_guide()
    for _ in STEPS:
        yield
        window.guide.next.click()


def test_every_control_has_a_name_and_tab_reaches_it(window):
    for _ in every_page(window):
        QApplication.processEvents()
        window.picture.setFocus()
        reached = set()
        for _ in range(80):
            window.focusNextChild()
            reached.add(window.focusWidget())
        controls = shown_controls(window)
        assert len(controls) > 15
        assert [one for one in controls if not name_of(one).strip()] == []
        assert [name_of(one) for one in controls if one not in reached] == []


@pytest.mark.parametrize("size_wh", [(480, 640), (820, 500), (3840, 2160)])
def test_nothing_is_cut_off_or_overlaps(window, size_wh):
    if not QFontDatabase.families():
        pytest.skip("Qt finds no fonts here, so text has no true size")
    window.session.commands.camera_off()
    window.resize(*size_wh)
    for _ in every_page(window):
        for _ in range(4):  # each layout asks the next
            QApplication.processEvents()
        assert window.size().toTuple() == size_wh
        places = {one: QRect(one.mapTo(window, QPoint()), one.size()) for one in shown_controls(window)}
        assert [name_of(one) for one, at in places.items() if at.left() < 0 or at.right() >= window.width()] == []
        bars = [at for one, at in places.items() if not window.panel.parent().isAncestorOf(one)]
        assert not any(one.intersects(other) for number, one in enumerate(bars) for other in bars[:number])


def test_only_the_picture_repaints_and_nothing_does_when_hidden(window, until, qtbot):
    painted = set()

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.add(watched)
            return False

    def after_frames():
        enough = window.picture.frames_shown + 8
        until(lambda: window.picture.frames_shown > enough)

    after_frames()
    watcher = Watcher()
    for widget in (window, *window.findChildren(QWidget)):
        widget.installEventFilter(watcher)
    after_frames()
    assert painted == {window.picture}
    window.hide()
    until(lambda: window.session.pipeline.controls.view_wh is None)
    window.bring_up()
    after_frames()


def test_the_capture_keys(open_window, press, source, store, until):
    window = open_window(label="peace")
    press(window, Key.Key_B)
    source.frame = scene("peace")
    until(lambda: not window.silhouette.hint and window.gestures.cards["peace"].is_lit)
    press(window, Key.Key_Space)
    until(lambda: window.stage.toasts.status.startswith("Stored"))
    assert [entry.label for entry in store.entries()] == ["peace"]
    press(window, Key.Key_R)
    until(lambda: window.silhouette.hint)
    press(window, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    until(lambda: not store.entries())
    press(window, Key.Key_Y, Qt.KeyboardModifier.ControlModifier)
    until(store.entries)
    for key, kind in ((Key.Key_G, Gallery), (Key.Key_T, TeachDialog)):
        press(window, key)
        until(window.findChild(kind).isActiveWindow)
        window.findChild(kind).reject()


def test_w_asks_before_it_learns_and_a_vetoed_hand_says_so(window, press, react, store, source, until):
    react(window, "peace")
    press(window, Key.Key_W)
    until(window.stage.toasts.yes.isVisible)
    assert not window.session.reactions.overlay.bursts and store.entries() == []
    window.stage.toasts.yes.click()
    until(lambda: "you marked this pose as wrong" in window.picture.marks.hint)
