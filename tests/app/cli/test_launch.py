import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from scenery import save, scene

from handcue.app.cli import main as cli
from handcue.app.desktop import remote

COMMAND = [sys.executable, "-m", "handcue.app"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--source", "rtsp://camera.invalid/live"], "not supported"),
        (["--source", "nothing.mp4"], "nothing.mp4"),
        (["--demo", "--source", "0"], "cannot go together"),
        (["--background", "capture"], "needs the window"),
    ],
)
def test_a_bad_launch_is_refused_before_any_window(arguments, cause, capsys):
    assert cli.main(arguments) == 1 and cause in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot send itself Ctrl+C there")
def test_ctrl_c_closes_the_window(qapp):
    QTimer.singleShot(0, lambda: threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start())
    assert cli.main(["--demo"]) == 0


def test_watch_prints_each_gesture_as_it_happens_until_the_app_quits(tmp_path, qtbot):
    def is_running():
        with suppress(ConnectionError):
            return bool(remote.send("pause"))
        return False

    (home := Path(os.environ["HANDCUE_HOME"])).mkdir()
    (home / "paused").touch()
    with subprocess.Popen([*COMMAND, "--background", "--source", save(tmp_path / "a.png", scene("peace"))]) as app:
        try:
            qtbot.waitUntil(is_running, timeout=120_000)
            watcher = subprocess.Popen([*COMMAND, "remote", "watch"], stdout=subprocess.PIPE)
            lines = []
            threading.Thread(target=lambda: lines.extend(map(json.loads, watcher.stdout)), daemon=True).start()
            qtbot.waitUntil(lambda: bool(remote.send("react", "🎉") and lines), timeout=60_000)
            remote.send("resume")
            qtbot.waitUntil(lambda: lines[-1]["by_hand"], timeout=60_000)
        finally:
            app.terminate()
    assert (lines[0]["emoji"], lines[0]["by_hand"], lines[-1]["gesture"]) == ("🎉", False, "peace")
    assert watcher.wait(60) == 0 and cli.main(["remote", "watch"]) == 1


def test_it_reacts_in_the_background_and_a_second_launch_raises_it(tmp_path, qtbot):
    def status():
        with suppress(ConnectionError):
            return remote.send("status")
        return {}

    with subprocess.Popen([*COMMAND, "--background", "--source", save(tmp_path / "a.png", scene("hand_raise"))]) as app:
        try:
            qtbot.waitUntil(lambda: app.poll() is not None or bool(status().get("hand_raised")), timeout=120_000)
            assert not remote.send("pause")["camera_open"]
            assert cli.main([]) == 0
            assert status()["camera_open"]  # for the window, which is now shown
        finally:
            app.terminate()
    assert app.returncode == 0 or sys.platform == "win32"
