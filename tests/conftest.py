"""Fixtures import what they need when they run, so that a test of a small part starts at once."""

import gc
import os
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads spin against each other on a busy machine
os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import handcue.app  # noqa: F401 - it sets up OpenCV before anything loads it

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def qt_leaks():
    """Windows that are still shown, and repeating timers that still run."""
    if (qt := sys.modules.get("PySide6.QtWidgets")) is None or (application := qt.QApplication.instance()) is None:
        return []
    from PySide6.QtCore import QEvent, QTimer
    from shiboken6 import getAllValidWrappers

    def running():
        timers = [one for one in getAllValidWrappers() if isinstance(one, QTimer) and one.isActive()]
        windows = [one for one in application.topLevelWidgets() if one.isVisible()]
        return [timer for timer in timers if not timer.isSingleShot()] + windows

    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if running():
        gc.collect()
    leaks = running()
    names = [f"{type(leak).__name__} of {type(leak.parent()).__name__}" for leak in leaks]
    for leak in leaks:  # so that the next test is not blamed
        leak.stop() if isinstance(leak, QTimer) else leak.hide()
    return names


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Also fails a test that leaves a thread, a timer or a window behind."""
    monkeypatch.setenv("HANDCUE_HOME", str(tmp_path / "home"))
    earlier = set(threading.enumerate())
    yield tmp_path / "home"
    threads = [thread for thread in set(threading.enumerate()) - earlier if thread.name.startswith("handcue")]
    for thread in threads:
        thread.join(20)  # on a busy machine, one that is ending may outlast the app's own wait
    assert not [thread.name for thread in threads if thread.is_alive()] + qt_leaks()


@pytest.fixture
def store(home):
    from handcue.inference.captures.store import CaptureStore

    return CaptureStore(home / "captures")


@pytest.fixture
def recognizer():
    from handcue.inference import Recognizer

    return Recognizer()


@pytest.fixture
def real_data():
    folder = Path(os.environ.get("HANDCUE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / "eval").is_dir():
        pytest.skip("the real pictures are not here: set HANDCUE_TEST_DATA")
    return folder


@pytest.fixture
def source():
    from doubles import Scripted

    return Scripted()


@pytest.fixture
def virtual_camera(monkeypatch):
    from doubles import RecordingCamera

    from handcue.app.outputs import broadcast

    monkeypatch.setattr(broadcast, "open_virtual_camera", (camera := RecordingCamera()).open)
    monkeypatch.setattr(broadcast, "RETRY_SECONDS", 0.1)
    return camera


@pytest.fixture
def new_session(qtbot, source):
    """Makes sessions, which are not started, and closes them after the test."""
    from handcue.app.session import Session
    from handcue.inference import Recognizer

    sessions = []

    def made(given=source):
        sessions.append(Session(Recognizer(), given))
        return sessions[-1]

    yield made
    for session in sessions:
        session.close()


@pytest.fixture
def open_window(qtbot, source, new_session):
    from handcue.app.ui.window import Window

    def opened(given=source, label=None, wait=True):
        window = Window(session := new_session(given), label)
        qtbot.addWidget(window)
        with qtbot.waitActive(window):
            window.show()
        looks = []
        session.pipeline.looked.connect(lambda *_: looks.append(None))
        session.start()
        if wait:
            qtbot.waitUntil(lambda: len(looks) > 1, timeout=20_000)
        return window

    return opened
