import threading

import pytest
from doubles import Scripted
from PySide6.QtCore import QCoreApplication
from scenery import ROOM, scene

from handcue.app import commands
from handcue.app.pipeline.recognition import Recognition
from handcue.app.sources.source import DEMO
from handcue.app.state import Mode
from handcue.inference import Recognizer

WAIT_MS = 20_000


@pytest.fixture
def session(new_session):
    session = new_session()
    session.pipeline.set_view((320, 180))
    session.start()
    return session


@pytest.fixture
def sent(session):
    gestures = []
    session.reactions.sent.connect(lambda reaction: gestures.append(reaction.gesture))
    return gestures


def wait_for_looks(qtbot, session, count):
    for _ in range(count):
        qtbot.waitSignal(session.pipeline.looked, timeout=WAIT_MS).wait()


def test_a_pause_for_an_hour_ends_by_itself_and_a_plain_one_does_not(new_session, qtbot, monkeypatch):
    monkeypatch.setattr(commands, "HOUR_SECONDS", 0.5)
    session = new_session()
    session.commands.pause_for_an_hour()
    assert session.commands.status()["paused"]
    qtbot.waitUntil(lambda: session.state.mode is Mode.REACTING)
    session.commands.pause_for_an_hour()
    session.commands.pause()
    qtbot.wait(1800)
    assert session.state.paused


def test_quiet_mode_lets_only_a_raised_hand_through(session, sent, source, qtbot):
    session.commands.set_quiet(True)
    source.frame = scene("peace")
    wait_for_looks(qtbot, session, 12)
    source.frame = scene("hand_raise")
    qtbot.waitUntil(lambda: session.commands.status()["hand_raised"], timeout=WAIT_MS)
    assert sent == ["hand_raise"]
    session.commands.lower_hand()
    assert not session.state.hand_raised


def test_nothing_is_sent_while_capturing(session, sent, source, qtbot):
    session.state.enter(Mode.CAPTURING)
    source.frame = scene("peace")
    wait_for_looks(qtbot, session, 12)
    assert not sent


def test_the_demos_raised_hand_does_not_outlast_it(session, source):
    session.player.play(DEMO)
    session.reactions.set_raised(True)
    session.player.play(source)
    assert not session.state.hand_raised and not session.reactions.overlay.badges


def test_everyone_reaches_the_recognizer(session):
    session.settings.change(everyone=True)
    assert session.pipeline.controls.options.everyone


def test_a_bug_in_recognition_is_told_and_the_picture_goes_on(session, sent, source, qtbot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Recognizer, "feed", lambda *_: 1 / 0)
        qtbot.waitUntil(lambda: "ZeroDivisionError" in session.state.fault, timeout=WAIT_MS)
        session.pipeline.previews.take()
        qtbot.waitSignal(session.pipeline.preview_ready).wait()
    source.frame = scene("peace")
    qtbot.waitUntil(lambda: sent == ["peace"] and not session.state.fault, timeout=WAIT_MS)


def test_a_bug_in_any_other_step_is_told_once_and_ends_no_thread(session, qtbot, monkeypatch):
    warnings = []
    session.messages.warning.connect(warnings.append)
    with monkeypatch.context() as patch:
        patch.setattr(Recognition, "preview", lambda *_: 1 / 0)
        wait_for_looks(qtbot, session, 4)
    session.pipeline.previews.take()
    qtbot.waitSignal(session.pipeline.preview_ready).wait()
    assert len(warnings) == 1 and "ZeroDivisionError" in warnings[0]


def test_a_camera_that_comes_back_reacts_again(session, sent, source, qtbot):
    source.fault = "It is unplugged."
    qtbot.waitUntil(lambda: session.state.fault == source.fault)
    source.fault, source.frame = None, scene("peace")
    qtbot.waitUntil(lambda: sent == ["peace"] and not session.state.fault, timeout=WAIT_MS)
    source.frame = ROOM
    session.close()
    assert not source.is_open


def test_a_model_that_does_not_load_is_told_and_not_kept(session, qtbot, tmp_path):
    with qtbot.waitSignal(session.messages.warning) as warning:
        session.settings.change(model=str(tmp_path / "gone.onnx"))
    assert "gone.onnx" in warning.args[0] and session.settings.current.model == ""
    wait_for_looks(qtbot, session, 1)


def test_a_broken_settings_file_is_told_once_someone_listens(new_session, home, qtbot):
    home.mkdir()
    (home / "settings.json").write_text("{")
    session = new_session()
    qtbot.waitSignal(session.messages.warning, check_params_cb=lambda text: "is broken" in text).wait()


def test_garbage_is_collected_on_the_gui_thread_alone(session, qtbot):
    class Cycle:
        def __init__(self):
            self.own = self

        def __del__(self):
            died_on.add(threading.current_thread())

    died_on = set()
    (other := threading.Thread(target=lambda: [Cycle() and None for _ in range(5000)])).start()
    other.join()
    qtbot.waitUntil(lambda: died_on == {threading.main_thread()}, timeout=WAIT_MS)


def test_another_model_loads_off_the_gui_thread_and_gets_none_of_the_old_ones_embeddings(session, qtbot, monkeypatch):
    def load(_):
        threads.append(threading.current_thread())
        return Recognizer()

    wait_for_looks(qtbot, session, 1)
    threads, old = [], session.pipeline.controls
    monkeypatch.setattr("handcue.app.session.Recognizer", load)
    monkeypatch.setattr(session.captures.library, "use_model", lambda *_: None)  # the new ones are slow to come
    session.settings.change(model="another")
    qtbot.waitUntil(lambda: session.pipeline.controls.recognizer is not old.recognizer, timeout=WAIT_MS)
    assert old.personalization is not None and session.pipeline.controls.personalization is None
    assert threads != [threading.main_thread()]


@pytest.mark.parametrize("changes_source", [False, True])
def test_a_stalled_window_finds_few_looks_with_the_reaction_unless_the_source_has_changed(
    session, sent, source, qtbot, monkeypatch, changes_source
):
    def feed(*arguments):
        results.append(result := real_feed(*arguments))
        if len(results) == 12:
            source.frame = scene("peace")
        if any(earlier.reactions for earlier in results[:-1]):
            has_fired.set()
        return result

    wait_for_looks(qtbot, session, 1)
    real_feed, results, looks, has_fired = Recognizer.feed, [], [], threading.Event()
    monkeypatch.setattr(Recognizer, "feed", feed)
    session.pipeline.looked.connect(lambda *_: looks.append(None))
    assert has_fired.wait(60)  # no Qt event is handled meanwhile
    if changes_source:
        session.player.play(Scripted())
    QCoreApplication.processEvents()
    assert len(looks) < 9 and sent == ([] if changes_source else ["peace"])
