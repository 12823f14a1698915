import plistlib
import sys
from pathlib import Path

import pytest

from handcue.app.desktop import login


@pytest.fixture(autouse=True)
def own_entry(monkeypatch, tmp_path):
    monkeypatch.setattr(login, "NAME", "Handcue test")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    yield
    login.set_start_at_login(False)


def test_it_switches_on_and_off_however_often():
    assert not login.starts_at_login()
    for on in (True, True, False, False):
        login.set_start_at_login(on)
        assert login.starts_at_login() == on


def test_it_starts_this_install_in_the_background(monkeypatch):
    program, *words = login.command()
    assert Path(program).exists() and words == ["-m", "handcue.app", "--background"]
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert login.command()[1:] == ["--background"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_an_entry_that_the_desktop_has_switched_off_shows_as_off(tmp_path):
    login.set_start_at_login(True)
    with (tmp_path / "autostart" / "handcue.desktop").open("a") as entry:
        entry.write("Hidden=true\n")
    assert not login.starts_at_login()


def test_odd_paths_stay_one_argument(monkeypatch, home):
    words = ['/my "$apps"/100%\\é', "--background"]
    arguments = plistlib.loads(login.launch_agent(words))["ProgramArguments"]
    assert arguments == ["/usr/bin/env", f"HANDCUE_HOME={home}", *words]
    monkeypatch.delenv("HANDCUE_HOME")
    assert r'Exec="/my \\"\\$apps\\"/100%%\\\\é" "--background"' in login.desktop_entry(words).decode().splitlines()
