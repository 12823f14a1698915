import json
import subprocess
import sys

import pytest
from capturing import add, seen
from scenery import save, save_video, scene

from handcue.app.cli import main as cli
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Role


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    shown = {"anna/peace/a": "peace", "anna/peace/b": None, "bo/None/a": "rock", "bo/None/b": None, "bo/fist/a": "fist"}
    for name, pose in {**shown, "bo/wave/a": "hand_raise"}.items():
        save(folder / f"{name}.png", scene(pose))
    save_video(folder / "bo" / "None" / "c & d.avi", [scene("peace")] * 19)
    (folder / "index.csv").write_text("file,Light\nanna/peace/a.png,<b>dim\nanna/peace/b.png,bright")
    return str(folder)


def test_misses_false_alarms_and_footage_are_counted(data, capsys):
    assert cli.main(["evaluate", data, "--wrong"]) == 0
    out = capsys.readouterr().out
    assert "Recall: 50.0% (1 of 2)" in out and "(2 of 6 files)" in out and "an hour: 2000.0" in out
    assert "no single right answer: 1." in out and out.count(".png") == 2


def test_json_has_results_by_file_person_and_column_and_loads_no_torch(data):
    program = "import sys; from handcue.app.cli.main import main; main(sys.argv[1:]); assert 'torch' not in sys.modules"
    command = [sys.executable, "-c", program]
    done = subprocess.run([*command, "evaluate", data, "--json", "--by=light"], capture_output=True, check=True)
    results = json.loads(done.stdout)
    assert (results["files"], results["recall"], results["false"]) == (6, 0.5, 2 / 6)
    assert results["recall_interval"] == pytest.approx([0.0945, 0.9055], abs=1e-3)
    assert [(own["recall"], own["false"]) for own in results["by_person"].values()] == [(0.5, 0), (None, 0.5)]
    assert (results["by"]["light"]["<b>dim"]["recall"], results["by_label"]["fist"]["recall"]) == (1, 1)
    assert [one["fired"] for one in results["by_file"]] == [["peace"], [], ["rock"], [], ["peace"], ["fist"]]


def test_the_report_shows_the_wrong_pictures_and_overwrites_nothing(data, tmp_path, capsys):
    report, plot = tmp_path / "report.html", tmp_path / "plot.png"
    command = ["evaluate", data, "--against=shipped", "--by=light", f"--report={report}", f"--plot={plot}"]
    assert cli.main(command) == 0
    page = report.read_text("utf-8")
    assert page.count("<figure>") == 6 and "none, read as rock" in page and "too few to tell" in page
    assert "c &amp; d.avi" in page and "<b>dim" not in page and plot.read_bytes().startswith(b"\x89PNG")
    report.write_text("mine")
    assert cli.main(command) != 0 and report.read_text() == "mine" and "--force" in capsys.readouterr().err


def test_a_wave_is_scored_as_a_wave(tmp_path, capsys):
    frames = [scene("hand_raise", 300 + swing * 2, degrees=-swing) for swing in (0, 20, 20, 0, -20, -20) * 4]
    save_video(tmp_path / "waving" / "a.avi", frames)
    assert cli.main(["evaluate", str(tmp_path), "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert (results["recall"], results["false"]) == (1, 0)


def test_an_unknown_column_is_refused_with_the_known_ones(data, capsys):
    assert cli.main(["evaluate", data, "--by=skin"]) != 0
    assert "light, person" in capsys.readouterr().err


def test_the_corrections_and_taught_gestures_of_a_folder_are_applied(store, tmp_path, capsys):
    add(store, "none", Role.CORRECTION, captures.encode(seen("rock"), "", misfired="rock"))
    save(tmp_path / "data" / "none" / "a.png", scene("rock"))
    for options, false in (([], 1), (["--captures", str(store.folder)], 0)):
        assert cli.main(["evaluate", str(tmp_path / "data"), "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out)["false_files"] == false


def test_values_of_a_column_that_differ_in_case_are_one_group(tmp_path, capsys):
    for name in "ab":
        save(tmp_path / f"{name}.png", scene())
    (tmp_path / "x.csv").write_text("file,label,light\na.png,none,Dim\nb.png,none,DIM")
    assert cli.main(["evaluate", str(tmp_path), "--json", "--by=light"]) == 0
    assert list(json.loads(capsys.readouterr().out)["by"]["light"]) == ["Dim"]
