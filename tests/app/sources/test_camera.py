import json
import sys
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from scenery import ROOM, scene

from handcue.app.cli import main as cli
from handcue.app.sources import camera, feed
from handcue.app.sources.camera import Camera
from handcue.inference import HandcueError


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(camera, "SILENT_SECONDS", 0.1)
    monkeypatch.setattr(feed, "RETRY_SECONDS", 0.05)


@pytest.fixture
def device(monkeypatch, tmp_path):
    """Stands in for OpenCV's capture, and for the folder of devices."""
    state = SimpleNamespace(opens=True, frames=iter(()), released=0)

    class Capture:
        def __init__(self, *_):
            self.isOpened, self.set = lambda: state.opens, lambda *_: True

        def read(self):
            return (frame := next(state.frames, None)) is not None, frame

        def release(self):
            state.released += 1

    monkeypatch.setattr(camera.cv2, "VideoCapture", Capture)
    monkeypatch.setattr(camera, "DEVICES", tmp_path)
    (tmp_path / "video0").touch()
    return state


def fault_of(source):
    with pytest.raises(HandcueError) as caught:
        list(source.frames(Event()))
    return str(caught.value)


@pytest.mark.skipif(sys.platform != "linux", reason="the causes are read from /dev")
def test_each_cause_is_named_and_the_camera_released(device, monkeypatch):
    assert "busy" in fault_of(Camera(0))  # it opens, and gives nothing
    device.frames = iter([ROOM])
    assert "unplugged" in fault_of(Camera(0))
    device.opens = False
    assert "missing" in fault_of(Camera(1))
    monkeypatch.setattr(camera.os, "access", lambda *_: False)
    assert "refused" in fault_of(Camera(0))
    assert device.released == 4


def test_a_camera_is_found_by_name_and_never_our_own(monkeypatch):
    found = [SimpleNamespace(index=n, name=name) for n, name in enumerate(["Handcue", "Built in", "USB"])]
    monkeypatch.setattr(camera, "enumerate_cameras", lambda _: found)
    assert (Camera()._number(), Camera(0, "USB")._number()) == (1, 2)
    assert "Gone is missing" in fault_of(Camera(device="Gone"))


def test_detect_streams_a_camera(device, capsys):
    def frames():
        for n in range(40):
            Event().wait(0.03)
            yield scene("peace") + np.uint8(n % 2)
        raise KeyboardInterrupt

    device.frames = frames()
    assert cli.main(["detect", "0", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["gesture"] == "peace" and device.released == 1


def test_with_no_camera_the_window_offers_the_demo(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(camera, "enumerate_cameras", lambda _: [])
    picture = open_window(None, wait=False).picture
    qtbot.waitUntil(lambda: "No camera was found" in picture.fault.text())
    picture.demo_button.click()
    qtbot.waitUntil(lambda: picture.preview is not None and not picture.fault.isVisible())


def test_the_window_recovers_when_the_camera_is_back(open_window, source, qtbot):
    window = open_window()
    source.fault = "It is unplugged."
    qtbot.waitUntil(lambda: "unplugged" in window.picture.fault.text() and window.picture.preview is None)
    source.fault, source.frame = None, scene("peace")
    qtbot.waitUntil(lambda: window.session.last_fired is not None)
    assert not window.picture.fault.isVisible()


def test_a_frozen_picture_fires_nothing(open_window, source, qtbot):
    source.frame, source.can_freeze = scene("peace"), True
    window = open_window(wait=False)
    qtbot.waitUntil(lambda: "frozen" in window.picture.fault.text())
    qtbot.wait(300)
    assert window.session.last_fired is None and "frozen" in window.picture.fault.text()


def test_closing_releases_the_camera(open_window, source):
    open_window().close()
    assert not source.is_open


def test_a_grey_camera_gives_colour_frames(device):
    device.frames = iter([ROOM[..., 0].copy()])
    assert next(Camera(0).frames(Event())).shape == ROOM.shape
