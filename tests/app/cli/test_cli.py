import json
import os
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from PIL import Image
from scenery import ROOM, save, save_video, scene

from handcue import assets
from handcue.app.cli import main as cli
from handcue.app.cli.training import options
from handcue.app.support import qt_support

HANDCUE = [sys.executable, "-m", "handcue.app"]


@pytest.fixture
def handcue(capsys):
    def run(*arguments):
        status = cli.main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return status, out.splitlines(), err.splitlines()

    return run


def test_json_lines_for_a_picture_and_a_video(handcue, tmp_path):
    save(tmp_path / "in" / "a.png", scene("thumb_up"))
    save_video(tmp_path / "in" / "b.avi", [ROOM] * 10 + [scene("peace")] * 15)
    status, lines, errors = handcue("detect", tmp_path / "in", "--json")
    picture, video = map(json.loads, lines)
    assert (status, errors) == (0, [])
    assert (picture["file"], picture["gesture"], picture["emoji"]) == (str(tmp_path / "in" / "a.png"), "thumb_up", "👍")
    assert "time" not in picture and video["gesture"] == "peace" and 1.4 < video["time"] < 1.9


def test_pictures_as_people_have_them(handcue, tmp_path):
    picture, folder = scene("thumb_up"), tmp_path / "in"
    save(folder / "ПАЛЕЦ 100%.JPG", picture)
    save(folder / "grey.png", cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    save(folder / "alpha.png", cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))
    save(folder / "deep.png", picture.astype(np.uint16) * 257)
    save(folder / "dim.png", picture // 5)
    save(folder / "really a png.png", picture).rename(folder / "really a png.jpg")
    save(folder / "really a picture.png", picture).rename(folder / "really a picture.mp4")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(picture[..., ::-1])).save(folder / "phone.jpg", exif=exif)
    for litter in (".DS_Store", "._phone.jpg", "notes.txt"):
        (folder / litter).write_text("x")
    status, lines, _ = handcue("detect", folder, "--json")
    assert status == 0 and [json.loads(line)["gesture"] for line in lines] == ["thumb_up"] * 8


def test_each_bad_file_gets_a_line_and_stops_nothing(handcue, tmp_path):
    folder = tmp_path / "in"
    good = save(folder / "z.jpg", scene("peace")).read_bytes()
    clip = save_video(tmp_path / "whole.avi", [ROOM] * 60).read_bytes()
    bad = {"cut.avi": clip[: len(clip) // 3], "cut.jpg": good[: len(good) // 2], "empty.png": b"", "text.mp4": b"hello"}
    for name, data in bad.items():
        (folder / name).write_bytes(data)
    status, lines, errors = handcue("detect", folder, tmp_path / "gone.jpg")
    assert status == 1 and len(lines) == 1
    causes = ("cut off", "cut off", "empty", "not a video", "No such file")
    for name, cause, error in zip([*bad, "gone.jpg"], causes, errors, strict=True):
        assert name in error and cause in error


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    (path := tmp_path / "huge.pgm").write_bytes(b"P5 20000 20000 255\n")
    done = subprocess.run([*HANDCUE, "detect", path], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "more pixels than the limit" in done.stderr


def test_a_wrong_model_is_named(handcue, tmp_path):
    (tmp_path / "broken.onnx").write_text("x")
    causes = {
        tmp_path / "broken.onnx": "not an ONNX",
        tmp_path / "gone.onnx": "No such",
        assets.FOLDER / "finder.onnx": "a finder",
    }
    for model, cause in causes.items():
        status, _, (error,) = handcue("--model", model, "detect", "x.png")
        assert status == 1 and model.name in error and cause in error


def test_the_window_refuses_a_bad_source(handcue, tmp_path):
    status, _, (error,) = handcue("--source", tmp_path / "gone.mp4")
    assert status == 1 and "gone.mp4" in error


def test_detect_follows_the_settings(handcue, tmp_path, home):
    picture = save(tmp_path / "a.png", scene("peace"))
    home.mkdir()
    (home / "settings.json").write_text('{"disabled": ["peace"]}')
    assert handcue("detect", picture)[1] == []
    assert len(handcue("detect", picture, "--all-gestures")[1]) == 1


def test_training_without_its_extra_says_how_to_get_it(handcue, monkeypatch):
    monkeypatch.setattr(options, "_PACKAGES", ("not_installed",))
    status, _, (error,) = handcue("train")
    assert status == 1 and ".[train]" in error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_doctor_prints_the_install_line_and_fails(handcue, qapp, monkeypatch):
    assert handcue("doctor")[0] == 0
    monkeypatch.setattr(qt_support, "_loads", lambda library: library != "libEGL.so.1")
    monkeypatch.setattr(qt_support.shutil, "which", lambda _: None)
    status, lines, _ = handcue("doctor")
    assert status == 1 and lines[0].startswith("FAIL") and lines[0].endswith("sudo apt install libegl1")


def test_detect_loads_no_torch_or_qt_and_stores_nothing(tmp_path):
    picture, user = save(tmp_path / "a.png", scene("peace")), tmp_path / "user"
    user.mkdir()
    code = (
        "import sys; from handcue.app.cli.main import main; assert main(['detect', sys.argv[1]]) == 0;"
        "assert not {'torch', 'PySide6', 'mediapipe'} & sys.modules.keys()"
    )
    plain = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "HANDCUE", "CI"))
    }
    subprocess.run([sys.executable, "-c", code, picture], env=plain | {"HOME": str(user)}, check=True)
    assert not list(user.rglob("*"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_window_cleanly(number, home):
    home.mkdir()
    (home / "settings.json").write_text("broken")
    with subprocess.Popen([*HANDCUE, "--demo"], stderr=subprocess.PIPE, text=True) as process:
        while (home / "settings.json").exists() and process.poll() is None:  # set aside as the window opens
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=10)[1]
    assert process.returncode == 0
