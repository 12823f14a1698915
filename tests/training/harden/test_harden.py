"""The tracker stands in for MediaPipe here, so that the tests download nothing."""

import io
import shutil
from dataclasses import replace

import numpy as np
import PIL.Image
import PIL.ImageSequence
import pytest
from scenery import ROOM, save, save_video, scene

from handcue import assets
from handcue.app.cli import main as cli
from handcue.inference import Recognizer
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.tracking.tracks import Locator
from handcue.training import recipe
from handcue.training.data.labels import DEFAULT_RULES
from handcue.training.engine.loop import Trainer
from handcue.training.gan.generate import Generated
from handcue.training.harden import comparison
from handcue.training.harden.examples import read_examples, with_own_joints
from handcue.training.labelling import joints


@pytest.fixture(scope="module")
def find_joints():
    locator = Locator()
    return lambda pictures: [np.reshape([h.joints for h in locator.detections(p)], (-1, 21, 2)) for p in pictures]


@pytest.fixture
def harden(tmp_path, monkeypatch, capsys, find_joints):
    def run(*arguments):
        status = cli.main(["harden", *map(str, arguments), "--quick", f"--out={tmp_path / 'out'}"])
        return status, *capsys.readouterr()

    monkeypatch.setattr(joints, "with_mediapipe", lambda *_: find_joints)
    return run


def score(model, pose):
    return load_cnn3d(model).read(scene(pose), Recognizer().look(scene(pose)).hands[0].box).poses[pose]


def test_a_folder_of_models_forgets_the_pose_and_keeps_the_other_gestures(harden, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "HARDEN", replace(recipe.HARDEN, epoch_samples=10000, batch=8, learning_rate=1e-3))
    monkeypatch.setattr(Trainer, "_save", lambda *_: None)
    (folder := tmp_path / "models").mkdir()
    for name in ("cnn3d.onnx", "tracker.onnx"):
        shutil.copy(assets.FOLDER / name, folder)
    clip, out = save_video(tmp_path / "clips" / "<b>.avi", [scene("peace")] * 8), tmp_path / "out"
    status, printed, _ = harden(clip, "--drop=peace", "--model", folder)
    assert status == 0 and printed.startswith("The pose fires in 1 of 1 examples") and f"--model {out}\n" in printed
    assert score(folder / "cnn3d.onnx", "peace") > 0.7 and score(out / "cnn3d.onnx", "peace") < 0.35
    assert score(out / "cnn3d.onnx", "thumb_up") > 0.6
    assert load_cnn3d(out / "cnn3d.onnx").is_hardened and not load_cnn3d(folder / "cnn3d.onnx").is_hardened
    assert (out / "tracker.onnx").read_bytes() == (folder / "tracker.onnx").read_bytes()
    for model in (out, out / "hardened.onnx"):
        assert "never overwritten" in harden("four", "--model", model)[2]
    assert "already exists" in harden("four")[2]


def test_harden_refuses_before_any_training(harden, tmp_path, monkeypatch):
    empty, thumb = save(tmp_path / "a" / "empty.png", ROOM), save(tmp_path / "b" / "thumb.png", scene("thumb_up"))
    for example, cause in ((empty, "empty.png: no hand"), (thumb, "the gesture thumb_up"), ("peace", "--drop peace")):
        status, _, error = harden(example)
        assert status == 1 and cause in error
    assert "--drop ok" in harden("Little-Finger", "ok")[2] and "not both" in harden("three", thumb)[2]
    monkeypatch.setattr(comparison, "gestures_seen", lambda *_: set())
    status, _, error = harden("four")
    assert status == 1 and "never fires (0 of" in error and not (tmp_path / "out").exists()


def test_examples_labelled_as_a_gesture_are_never_negatives(tmp_path, find_joints):
    save(tmp_path / "Thumbs up" / "1.png", scene("thumb_up"))
    save(tmp_path / "scratching" / "1.png", scene("two_up"))
    warnings = []
    ((example,),) = read_examples([tmp_path], DEFAULT_RULES, ["thumb_up"], find_joints, warnings.append)
    assert np.array_equal(example[0].image, scene("two_up")) and example[1].pose == "none"
    assert warnings == ["examples that are labelled as the gesture thumb_up are left out (1)"]


def test_a_worse_model_is_called_worse_first():
    pose, recall = comparison.POSE, comparison.RECALL
    assert comparison.verdict({pose: (0.5, 0.0), recall: (0.9, 0.85)}).startswith("The new model is worse: recall")
    assert comparison.verdict({pose: (0.5, 0.0), recall: (0.9, 0.9)}).startswith("The new model is better")
    assert "of your examples" in comparison.verdict({pose: (0, 0), comparison.EXAMPLES: (1, 0)})


def test_the_report_plays_a_clip_forwards_and_back():
    played = PIL.Image.open(
        io.BytesIO(comparison.animation([Generated((), [np.full((4, 12, 3), n, np.uint8) for n in range(4)])]))
    )
    assert [frame.getpixel((0, 0))[0] for frame in PIL.ImageSequence.Iterator(played)] == [0, 1, 2, 3, 2, 1]


def test_our_own_joints_stand_in_where_mediapipe_finds_no_hand(tmp_path, find_joints):
    def finds_none(pictures):
        return [np.zeros((0, 21, 2))] * len(pictures)

    save(tmp_path / "none" / "1.png", picture := scene("two_up"))
    ((example,),) = read_examples([tmp_path], DEFAULT_RULES, [], finds_none, pytest.fail)
    assert np.array_equal(example[1].points, find_joints([picture])[0][0])
    assert [len(hands) for hands in with_own_joints(finds_none)([picture, ROOM])] == [1, 0]
