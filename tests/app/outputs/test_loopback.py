import sys

import pytest

from handcue.app.outputs.loopback import NoSpareDevice, choose_loopback, list_loopbacks
from handcue.app.support import v4l2
from handcue.inference import HandcueError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="loopback devices are Linux's")


@pytest.fixture
def devices(monkeypatch, tmp_path):
    def plug(*loopbacks):
        found = [v4l2.Device(index, is_loopback=True, **fields) for index, fields in enumerate(loopbacks)]
        monkeypatch.setattr(v4l2, "devices", lambda: [*found, v4l2.Device(9, "Webcam")])
        for device in found:
            device.path.touch()

    monkeypatch.setattr(v4l2, "DEVICES", tmp_path)
    return plug


def test_the_named_device_then_ours_by_label_then_a_free_one(devices):
    devices({"name": "Phone", "is_fed": True}, {"name": "Spare"}, {"name": "Handcue"})
    assert [choose_loopback(wanted).index for wanted in ("Spare", str(v4l2.path_of(1)), "")] == [1, 1, 2]
    devices({"name": "Phone", "is_fed": True}, {"name": "Dummy"}, {"name": "Dummy"})
    assert [choose_loopback(wanted).index for wanted in ("", list(list_loopbacks())[2])] == [1, 2]


@pytest.mark.parametrize(
    ("loopbacks", "wanted", "cause"),
    [
        ([], "", "modprobe v4l2loopback"),
        ([{"name": "Spare"}], "Gone", "Gone is missing"),
        ([{"name": "Spare"}, {"name": "Handcue", "is_ours": True}], "", "Handcue is taken"),
        ([{"name": "Phone", "is_fed": True}], "", "taken"),
    ],
)
def test_no_other_device_stands_in_for_the_one_that_was_meant(devices, loopbacks, wanted, cause):
    devices(*loopbacks)
    with pytest.raises(HandcueError, match=cause):
        choose_loopback(wanted)


@pytest.mark.parametrize("is_fed", [True, False], ids=["running", "not started yet"])
def test_the_relay_of_a_built_in_camera_is_left_alone_and_another_device_is_advised(devices, is_fed):
    devices({"name": "Intel MIPI Camera", "is_fed": is_fed})
    with pytest.raises(
        NoSpareDevice, match='devices=2 exclusive_caps=1,1 card_label="Intel MIPI Camera,Handcue"'
    ) as told:
        choose_loopback("")
    assert "Close" not in str(told.value)
