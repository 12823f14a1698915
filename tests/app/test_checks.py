import platform
import subprocess
import sys
from types import SimpleNamespace

import pytest

from handcue.app import checks
from handcue.app.cli import main as cli
from handcue.app.outputs import loopback
from handcue.app.sources.camera import PERMISSION
from handcue.app.state import State
from handcue.app.support import v4l2
from handcue.inference import HandcueError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the devices are Linux's")


@pytest.fixture
def devices(monkeypatch, tmp_path):
    monkeypatch.setattr(v4l2, "DEVICES", tmp_path)
    monkeypatch.setattr(v4l2, "devices", lambda: found)
    return (found := [])


def test_the_guide_and_the_doctor_name_what_is_missing(devices, capsys):
    camera, output = checks.setup_checks()
    assert not camera.ok and "No camera" in camera.detail and not output.ok and "modprobe" in output.detail
    assert cli.main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert f"warn  Camera: {camera.detail}" in printed and f"warn  Virtual camera: {output.detail}" in printed
    assert "ok    Models" in printed


@pytest.mark.parametrize(
    ("installed", "advice", "has_fix"),
    [
        ("nothing", "Install v4l2loopback-dkms", False),
        ("v4l2loopback-0.12.7/dkms.conf", f"Install linux-headers-{platform.release()}", False),
        (f"{platform.release()}/updates/dkms/v4l2loopback.ko.xz", "is not loaded", True),
    ],
    ids=["missing", "not built", "not loaded"],
)
def test_the_advice_for_a_missing_device_fits_what_is_installed(
    devices, monkeypatch, tmp_path, installed, advice, has_fix
):
    (tmp_path / installed).mkdir(parents=True)
    for folder in ("MODULES", "SOURCES"):
        monkeypatch.setattr(loopback, folder, tmp_path)
    monkeypatch.setattr(checks.shutil, "which", lambda name, **_: name)
    output = checks.setup_checks()[1]
    assert advice in output.detail and bool(output.fix) == has_fix


def test_what_is_there_passes_unless_the_running_app_knows_better(devices):
    devices += [v4l2.Device(0, "USB"), v4l2.Device(1, "Handcue", is_loopback=True)]
    for device in devices:
        device.path.touch()
    state = State()
    assert [check.ok for check in checks.setup_checks(state)] == [True, True]
    state.fault = "USB is busy."
    assert checks.setup_checks(state)[0][1:3] == (False, "USB is busy.")


def test_refused_access_has_a_fix_whose_failure_is_told(devices, monkeypatch):
    def run(command, **_):
        commands.append(command)
        return SimpleNamespace(returncode=126, stderr="Request dismissed")

    commands = []
    devices.append(v4l2.Device(0, "USB"))  # its file cannot be opened
    monkeypatch.setattr(checks.shutil, "which", lambda name, **_: name)
    monkeypatch.setattr(subprocess, "run", run)
    camera = checks.setup_checks()[0]
    assert PERMISSION in camera.detail
    with pytest.raises(HandcueError, match="dismissed"):
        camera.fix.run()
    assert commands[0][:5] == ["pkexec", "usermod", "--append", "--groups", "video"]


def test_beside_a_relay_the_fix_adds_a_device(devices, monkeypatch):
    ran = []
    devices.append(v4l2.Device(0, "Intel MIPI Camera", is_loopback=True, is_fed=True))
    monkeypatch.setattr(checks.shutil, "which", lambda name, **_: name)
    done = SimpleNamespace(returncode=0, stderr="")
    monkeypatch.setattr(subprocess, "run", lambda command, **options: ran.extend([*command, options["input"]]) or done)
    checks.setup_checks()[1].fix.run()
    assert ran[:3] == ["pkexec", "tee", str(loopback.OPTIONS_FILE)] and ran[3].endswith('Camera,Handcue"\n')
