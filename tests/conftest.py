import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads spin against each other on a busy machine

import cv2
from scenery import Scripted

from handcue.app.session import Session
from handcue.app.ui.window import Window
from handcue.inference import Recognizer
from handcue.inference.captures.store import CaptureStore
from handcue.inference.models.mask_reader import MaskReader

cv2.setNumThreads(1)
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDCUE_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("handcue")]


@pytest.fixture
def store(home):
    return CaptureStore(home / "captures")


@pytest.fixture
def recognizer():
    return Recognizer()


@pytest.fixture
def real_data():
    folder = Path(os.environ.get("HANDCUE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / "eval").is_dir():
        pytest.skip("the real pictures are not here: set HANDCUE_TEST_DATA")
    return folder


@pytest.fixture
def source():
    return Scripted()


@pytest.fixture
def open_window(qtbot, source):
    windows = []

    def opened(given=source, label=None, wait=True):
        window = Window(Session(Recognizer(), given, MaskReader()), label)
        windows.append(window)
        window.session.start()
        qtbot.addWidget(window)
        with qtbot.waitActive(window):
            window.show()
        if wait:
            qtbot.waitUntil(lambda: window.session.moment is not None and window.picture.preview is not None)
        return window

    yield opened
    for window in windows:
        window.session.close()
