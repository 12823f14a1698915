import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from handcue.app.cli.main import main
from handcue.app.cli.remote import COMMANDS
from handcue.app.desktop import remote
from handcue.app.desktop.desktop import Desktop
from handcue.app.desktop.remote_server import RemoteServer

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has a named pipe")


@pytest.fixture
def desktop(parts):
    made, server = Desktop(parts.commands, parts.state, parts.settings, parts.messages), RemoteServer()
    server.serve(made.carry_out)
    yield made
    server.close()


@pytest.fixture
def aside(qtbot, monkeypatch):
    """Runs a client, while this thread serves it."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # only the main thread may

    def ran(function, *arguments):
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(function, *arguments)
            qtbot.waitUntil(future.done, timeout=60_000)
        return future.result()

    return ran


def test_every_command_does_what_it_says(desktop, parts, aside, capsys):
    heard, commands = [], parts.commands
    for name in ("take_back", "wrong", "lower_hand", "react"):
        getattr(commands, f"{name}_asked").connect(lambda *words, name=name: heard.append((name, *words)))
    states = {}
    for name in COMMANDS:
        assert aside(main, ["remote", name, *["🎉"] * (name == "react")]) == 0
        states[name] = parts.state.paused, parts.state.camera_on
    assert heard == [("take_back",), ("wrong",), ("lower_hand",), ("react", "🎉")]
    assert (states["pause"], states["resume"], states["camera-off"]) == ((True, True), (False, True), (False, False))
    status = json.loads(capsys.readouterr().out)
    assert (status["paused"], status["camera"], status["hand_raised"]) == (False, False, False)


def test_bad_requests_get_their_cause_and_the_app_goes_on(desktop, aside, capsys):
    assert aside(main, ["remote", "react", "<b>hi"]) == 1
    assert "'<b>hi' is not one emoji" in capsys.readouterr().err
    for request in (b"\xff\n", b'{"a": 1}\n', b"[]\n", b'["quit"]\n', b"[" * 4096):
        assert "error" in json.loads(aside(remote._exchange, request))
    assert aside(remote.send, "status")["paused"] is False


def test_each_home_has_its_own_copy(desktop, aside, monkeypatch, tmp_path, capsys, qtbot):
    second = RemoteServer()
    second.close()
    assert second.is_second_copy
    with qtbot.waitSignal(desktop.show_window):
        aside(remote.send, remote.SHOW)
    monkeypatch.setenv("HANDCUE_HOME", str(tmp_path / ("long name é " * 12).strip()))
    assert aside(main, ["remote", "pause"]) == 1
    assert "Handcue is not running" in capsys.readouterr().err
    other = RemoteServer()
    other.close()
    assert not other.is_second_copy and not other.fault


def test_a_killed_copy_does_not_keep_the_next_from_starting(aside, qtbot):
    script = "from PySide6.QtCore import QCoreApplication as A; import os, handcue.app.desktop.remote_server as r"
    subprocess.run([sys.executable, "-c", f"{script}; a = A(); s = r.RemoteServer(); os._exit(0)"], check=True)
    assert remote.lock_path().exists()
    with pytest.raises(ConnectionError, match="not running"):
        remote.send("status")
    server = RemoteServer()
    server.serve(lambda words: {"heard": words})
    assert aside(remote.send, "status") == {"heard": ["status"]}
    server.close()


@posix_only
def test_it_is_a_socket_file_that_only_this_user_can_reach(desktop):
    socket = Path(remote.address())
    assert socket.is_socket()
    assert socket.stat().st_mode & 0o077 == socket.parent.stat().st_mode & 0o077 == 0


@posix_only
def test_a_folder_that_others_can_enter_is_refused(qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(remote, "Path", lambda _: tmp_path)
    (tmp_path / f"handcue-{os.getuid()}").mkdir(0o755)
    assert "not private" in RemoteServer().fault
    with pytest.raises(PermissionError, match="not private"):
        remote.send("status")


def test_the_command_loads_nothing_heavy():
    script = (
        "import sys; at_start = set(sys.modules); from handcue.app.cli.main import main;"
        "main(['remote', 'status']); print(*set(sys.modules) - at_start)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "handcue.app.desktop.remote" in loaded and not {"numpy", "PySide6", "cv2"} & set(loaded)
