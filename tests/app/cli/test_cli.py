import json
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image
from scenery import ROOM, save, save_video, scene

from handcue import assets
from handcue.app.cli import main as cli
from handcue.app.cli.training import options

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
    assert "person" in picture and "person" in video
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


def test_a_slow_animation_is_a_video(handcue, tmp_path):
    room, thumb = (Image.fromarray(frame[..., ::-1]) for frame in (ROOM, scene("thumb_up")))
    room.save(tmp_path / "a.webp", save_all=True, append_images=[thumb], duration=[1000, 3000], method=0)
    status, (line,), _ = handcue("detect", tmp_path, "--json")
    assert status == 0 and json.loads(line)["gesture"] == "thumb_up" and 1.3 < json.loads(line)["time"] < 2.5


def test_a_folder_s_lines_come_in_order_though_its_first_file_takes_longest(handcue, tmp_path):
    paths = [save_video(tmp_path / "0.avi", [ROOM] * 20 + [scene("peace")] * 15)]
    paths += [save(tmp_path / f"{number}.jpg", scene("thumb_up")) for number in range(1, 5)]
    assert [json.loads(line)["file"] for line in handcue("detect", tmp_path, "--json")[1]] == list(map(str, paths))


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
        tmp_path / "gone.onnx": "No such file",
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


def test_detect_loads_no_torch_or_qt_and_stores_nothing(tmp_path):
    picture, user = save(tmp_path / "a.png", scene("peace")), tmp_path / "user"
    user.mkdir()
    code = (
        "import sys; at_start = set(sys.modules);"
        "from handcue.app.cli.main import main; assert main(['detect', sys.argv[1]]) == 0;"
        "assert not {'torch', 'PySide6', 'mediapipe'} & sys.modules.keys() - at_start"
    )
    plain = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "HANDCUE", "CI"))
    }
    subprocess.run([sys.executable, "-c", code, picture], env=plain | {"HOME": str(user)}, check=True)
    assert not list(user.rglob("*"))


def test_a_pipe_gets_emoji_and_names_in_utf_8_and_may_close_early(tmp_path):
    path = save(tmp_path / "größe 大.png", scene("thumb_up"))
    with subprocess.Popen(
        [*HANDCUE, "detect", *[path] * 50], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        line = process.stdout.readline().decode("utf-8")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert line.startswith(f"{path}: 👍 thumb_up")


def test_the_command_line_itself_loads_no_large_library():
    code = (
        "import sys; at_start = set(sys.modules);"
        "from handcue.app.cli.main import main; assert main(['--version']) == 0;"
        "assert not {'numpy', 'cv2', 'onnxruntime', 'av', 'PySide6', 'tqdm'} & sys.modules.keys() - at_start"
    )
    assert subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout.startswith(b"handcue ")


def test_a_missing_windows_runtime_says_what_to_install(handcue, monkeypatch):
    def fail(*_):
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")

    monkeypatch.setattr(cli.detect_options, "_detect", fail)
    status, _, (error,) = handcue("detect", "a.png")
    assert status == 1 and "Visual C++ Redistributable" in error
