import csv
import json

import pytest
from scenery import save, scene

from handcue.app.cli import main as cli


def test_json_and_csv_have_the_box_and_a_name_stays_text(tmp_path, capsys, monkeypatch, recognizer):
    monkeypatch.chdir(tmp_path)
    name = save(tmp_path / "=1+1, x.png", scene("peace")).name
    box = pytest.approx(recognizer.look(scene("peace")).reactions[0].box, abs=0.1)
    assert cli.main(["detect", name, "--json"]) == 0
    assert tuple(json.loads(capsys.readouterr().out)["box"]) == box
    assert cli.main(["detect", name, "--csv"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["file"], row["time"], row["gesture"]) == (f"'{name}", "", "peace")
    assert tuple(float(row[edge]) for edge in ("x0", "y0", "x1", "y1")) == box


def test_the_threshold_replaces_the_settings_own(tmp_path, capsys):
    path = str(save(tmp_path / "a.png", scene("peace")))
    assert cli.main(["detect", path, "--threshold=0.99999"]) == 0 and capsys.readouterr().out == ""
    assert cli.main(["detect", path, "--threshold=0.3"]) == 0 and "peace" in capsys.readouterr().out
    for wrong in ("65", "nan", "0"):
        with pytest.raises(SystemExit):
            cli.main(["detect", path, f"--threshold={wrong}"])
