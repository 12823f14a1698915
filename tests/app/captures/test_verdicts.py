import shutil
from dataclasses import replace

from capturing import EMPTY_ROOM, seen
from scenery import ROOM, scene

from handcue import assets
from handcue.app.captures.verdicts import Verdicts
from handcue.inference.captures import capture
from handcue.inference.gestures import EMOJI

MASK = (scene("peace") != ROOM).any(2).astype("uint8") * 255
FILES = capture.encode(replace(seen("peace"), mask=MASK), "")


def test_each_model_has_its_say():
    cnn3d, silhouette = Verdicts(None).describe(FILES, "none", EMOJI)
    assert cnn3d.startswith("3D-CNN: Peace") and silhouette.startswith("Silhouette: Peace") and "✌️" in silhouette
    assert Verdicts(None).describe(capture.encode(EMPTY_ROOM, ""), "none", EMOJI) == ["3D-CNN: no hand"]


def test_a_study_s_two_models_are_compared(tmp_path):
    for name in ("masks", "real", "generated"):
        shutil.copy(assets.FOLDER / "masks.onnx", tmp_path / f"{name}.onnx")
    verdicts = Verdicts(tmp_path)
    right, unrelated, wrong = (verdicts.describe(FILES, label, EMOJI)[-1] for label in ("peace", "none", "palm"))
    assert (right, wrong) == ("Real 1 of 1, generated 1 of 1", "Real 1 of 2, generated 1 of 2")
    assert unrelated.startswith("Trained on generated: Peace")
