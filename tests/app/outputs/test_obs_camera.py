import multiprocessing
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from handcue.app.outputs import obs_camera
from handcue.app.outputs.obs_camera import ObsCamera

STAND_IN = """
import pathlib, sys, types
PixelFormat = types.SimpleNamespace(I420="I420")

class Camera:
    def __init__(self, width, height, rate, fmt, device):
        if device == "missing":
            raise RuntimeError
        self.device = "with Qt" if "PySide6.QtWidgets" in sys.modules else "without Qt"
    def __enter__(self): return self
    def __exit__(self, *_): pass
    def send(self, pixels):
        pathlib.Path(__file__).with_name("sent").write_bytes(pixels)
"""


@pytest.fixture(autouse=True)
def pyvirtualcam(tmp_path, monkeypatch):
    (tmp_path / "pyvirtualcam.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    assert not multiprocessing.active_children()


def test_frames_reach_a_process_without_qt_and_its_death_is_told(tmp_path):
    camera = ObsCamera("", (4, 2))
    camera.send(pixels := np.arange(12, dtype=np.uint8))
    assert camera.name == "without Qt" and (tmp_path / "sent").read_bytes() == pixels.tobytes()
    (child,) = multiprocessing.active_children()
    child.kill()
    child.join()
    with pytest.raises(OSError, match="stopped answering"):
        camera.send(pixels)
    camera.close()


def test_on_macos_the_width_is_a_multiple_of_32(monkeypatch):
    monkeypatch.setattr(obs_camera, "sys", SimpleNamespace(platform="darwin"))
    with closing(ObsCamera("", (720, 1280))) as camera:
        assert camera.size_wh == (736, 1280)


def test_a_missing_device_says_to_get_obs():
    with pytest.raises(OSError, match="Install OBS"):
        ObsCamera("missing", (4, 2))
