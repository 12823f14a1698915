import json
import os
import sys
from threading import Event
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from scenery import ROOM, scene

from handcue.app.cli import main as cli
from handcue.app.settings import Settings
from handcue.app.sources import camera
from handcue.app.sources.camera import Camera, list_cameras
from handcue.app.support import v4l2
from handcue.app.support.v4l2 import Device
from handcue.inference import HandcueError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /dev")


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Stands in for OpenCV's capture and for the list of devices. A number that `frames` lacks does not open."""
    machine = SimpleNamespace(frames={}, devices=[], opened=[], released=0, asked={}, fourcc=0)

    class Capture:
        def __init__(self, index, *_):
            self._frames = machine.frames.get(index)
            self.isOpened, self.get = lambda: self._frames is not None, lambda _: machine.fourcc
            machine.opened.append(index)

        def set(self, name, value):
            machine.asked[name] = value
            return True

        def read(self):
            return (frame := next(self._frames, None)) is not None, frame

        def release(self):
            machine.released += 1

    monkeypatch.setattr(camera.cv2, "VideoCapture", Capture)
    monkeypatch.setattr(camera, "SILENT_SECONDS", 0.1)
    monkeypatch.setattr(camera, "enumerate_cameras", lambda _: machine.devices)
    monkeypatch.setattr(v4l2, "devices", lambda: machine.devices)
    monkeypatch.setattr(v4l2, "DEVICES", tmp_path)
    for index in range(3):
        v4l2.path_of(index).touch()
    return machine


def fault_of(source):
    with pytest.raises(HandcueError) as caught:
        list(source.frames(Event()))
    return str(caught.value)


def first_frame(source):
    return next(source.frames(Event()))


@linux_only
def test_each_cause_is_named_and_the_camera_released(machine, monkeypatch):
    assert "busy" in fault_of(Camera(0))
    machine.frames[0] = iter([ROOM])
    assert "unplugged" in fault_of(Camera(0))
    assert "missing" in fault_of(Camera(7))
    monkeypatch.setattr(camera.os, "access", lambda *_: False)
    assert "refused" in fault_of(Camera(1))
    assert machine.released == 4


@linux_only
def test_other_loopbacks_are_listed_but_never_ours(machine):
    machine.devices = [
        Device(0, "Dummy video device", is_loopback=True, is_fed=True, is_ours=True),
        Device(1, "OBS Virtual Camera", is_loopback=True, is_fed=True),
        Device(2, "Unused", is_loopback=True),
        Device(3, "Laptop", formats=(b"GREY",)),
        Device(4, "Laptop", formats=(b"MJPG", b"YUYV")),
        Device(5, "Laptop", captures=False),
    ]
    assert [found.index for found in list_cameras()] == [4, 1, 3]
    assert "own virtual camera" in fault_of(Camera(0)) and not machine.opened


@linux_only
def test_the_nodes_of_an_ipu6_are_no_cameras(tmp_path, monkeypatch):
    def answer(file, request, layout, *values):
        if request != v4l2._QUERYCAP:
            raise OSError
        return (int(os.read(file, 99), 16),)

    nodes = [("ipu6", "24200001"), ("Intel IPU6 ISYS Capture 1", None), ("USB", "04200001")]  # the second is locked
    for index, (name, abilities) in enumerate(nodes):
        (tmp_path / "sys" / f"video{index}").mkdir(parents=True)
        (tmp_path / "sys" / f"video{index}" / "name").write_text(name)
        if abilities:
            (tmp_path / f"video{index}").write_text(abilities)
    for name, value in {"SYSFS": tmp_path / "sys", "DEVICES": tmp_path, "_call": answer}.items():
        monkeypatch.setattr(v4l2, name, value)
    assert [found.name for found in list_cameras()] == ["USB"]


def test_on_macos_a_phone_comes_after_the_other_cameras(machine, monkeypatch):
    def device(path):
        return SimpleNamespace(isContinuityCamera=lambda: path == v4l2.path_of(0))

    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
    stand_in = SimpleNamespace(AVCaptureDevice=SimpleNamespace(deviceWithUniqueID_=device))
    monkeypatch.setitem(sys.modules, "AVFoundation", stand_in)
    machine.devices = [Device(0, "Mira Camera"), Device(1, "FaceTime HD Camera")]
    assert [found.index for found in list_cameras()] == [1, 0]


def test_elsewhere_names_tell_infrared_and_our_output(machine, monkeypatch):
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="win32"))
    machine.devices = [Device(*one) for one in enumerate(["OBS Virtual Camera", "HP IR Camera", "Mira's iPhone"])]
    assert [found.index for found in list_cameras()] == [2, 1]


def test_the_next_camera_is_tried_unless_one_was_chosen(machine):
    machine.devices = [Device(0, "Dead"), Device(1, "USB")]
    machine.frames = {0: iter([]), 1: iter([ROOM])}
    assert np.array_equal(first_frame(Camera()).bgr(), ROOM) and machine.opened == [0, 1]
    assert "Dead" in fault_of(Camera(device="Dead")) and machine.opened[2:] == [0]
    assert "Gone is missing" in fault_of(Camera(device="Gone"))


def test_a_busy_camera_is_not_replaced_by_infrared(machine):
    machine.devices, machine.frames = [Device(0, "Colour"), Device(1, "IR")], {1: iter([ROOM])}
    assert "Colour is busy" in fault_of(Camera()) and machine.opened == [0]


def test_a_name_is_followed_to_its_new_number(machine):
    machine.devices, machine.frames = [Device(0, "Built in"), Device(2, "USB")], {2: iter([ROOM])}
    first_frame(Camera(0, "USB"))
    assert machine.opened == [2]


@linux_only
def test_the_settings_give_the_size_and_turn_the_picture(machine):
    machine.frames[0] = iter([ROOM])
    assert first_frame(Camera(0).set_up(Settings(resolution=1080, rotation=90))).size_wh() == (360, 640)
    assert machine.asked[cv2.CAP_PROP_FRAME_HEIGHT] == 1080


@linux_only
def test_jpeg_is_left_compressed(machine):
    machine.fourcc, machine.frames[0] = cv2.VideoWriter.fourcc(*"MJPG"), iter([cv2.imencode(".jpg", ROOM)[1][None]])
    frame = first_frame(Camera(0))
    assert machine.asked[cv2.CAP_PROP_CONVERT_RGB] == 0 and frame.is_damaged is None
    assert cv2.absdiff(frame.bgr(), ROOM).mean() < 3


def test_detect_reads_an_inverted_camera_as_the_settings_say(machine, capsys, home, monkeypatch):
    def frames():
        for n in range(60):
            Event().wait(0.03)
            yield cv2.rotate(scene("thumb_up", x=200 + n / 5), cv2.ROTATE_180) + np.uint8(n % 2)
        raise KeyboardInterrupt

    home.mkdir()
    (home / "settings.json").write_text('{"rotation": 180}')
    machine.frames[0] = frames()
    assert cli.main(["detect", "0", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["gesture"] == "thumb_up" and machine.released == 1
