"""The tracker stands in for MediaPipe here, so that the tests download nothing."""

import cv2
import numpy as np
import pytest
import torch
from scenery import ROOM, hand, save, scene

from handcue import assets
from handcue.app.cli import main as cli
from handcue.inference import HandcueError, Recognizer
from handcue.inference.models.mask_reader import GESTURE_OF, MaskReader
from handcue.inference.models.runtime import Model
from handcue.inference.tracking.tracks import Locator
from handcue.training import report
from handcue.training.export.graphs import Cnn3dGraph
from handcue.training.harden import comparison, student
from handcue.training.labelling import joints
from handcue.training.samplers import sequences
from handcue.training.samplers.corpus import split_corpus
from handcue.training.studies.cheng2023 import false_alarms, published
from handcue.training.studies.cheng2023.cheng_networks import SixLayers
from handcue.training.studies.hack import hack, silhouettes

SHIPPED = assets.FOLDER / "cnn3d.onnx"


@pytest.fixture
def handcue(tmp_path, monkeypatch, capsys):
    locator = Locator()

    def find_joints(pictures):
        return [np.reshape([seen.joints for seen in locator.detections(picture)], (-1, 21, 2)) for picture in pictures]

    def run(*arguments):
        status = cli.main([*map(str, arguments), "--quick", "--from-scratch", f"--out={tmp_path / 'out'}"])
        return status, *capsys.readouterr()

    monkeypatch.setattr(joints, "with_mediapipe", lambda *_: find_joints)
    return run


def test_the_shipped_int8_model_loads_back_into_torch():
    graph, int8 = Cnn3dGraph(student.from_int8(SHIPPED)).eval(), Model(SHIPPED, "3D-CNN")
    samples = [sequences.sequence_sample(split_corpus([])[0], np.random.default_rng(n), False) for n in range(20)]
    errors = []
    for inputs in map(graph.inputs, samples):
        with torch.no_grad():
            outputs = zip(graph(*map(torch.from_numpy, inputs.values()))[:2], int8.run(**inputs)[:2], strict=True)
        errors.append([np.abs(exact.numpy() - quantized).max() for exact, quantized in outputs])
    assert np.mean(errors, axis=0).max() < 0.05


def test_harden_on_a_fresh_install_writes_a_model_and_a_report(handcue, tmp_path):
    before = SHIPPED.read_bytes()
    status, out, _ = handcue("harden", save(tmp_path / "<b>.png", scene("two_up")))
    assert status == 0 and "The new model is" in out and SHIPPED.read_bytes() == before
    hardened = Recognizer(tmp_path / "out" / "hardened.onnx")
    assert hardened.model_version != Recognizer().model_version
    assert hardened.look(scene("thumb_up")).reactions[0].gesture == "thumb_up"
    assert "data:image/png" in (tmp_path / "out" / "report.html").read_text("utf-8")
    status, _, error = handcue("harden", "four", "--model", tmp_path / "out" / "hardened.onnx")
    assert status == 1 and "never overwritten" in error


def test_harden_refuses_before_any_training(handcue, tmp_path):
    empty, thumb = save(tmp_path / "empty.png", ROOM), save(tmp_path / "thumb.png", scene("thumb_up"))
    for example, cause in ((empty, "empty.png: no hand"), (thumb, "the gesture thumb_up"), ("peace", "--drop peace")):
        status, _, error = handcue("harden", example)
        assert status == 1 and cause in error
    assert not list(tmp_path.rglob("*.pt"))


def test_a_worse_model_is_called_worse_first():
    pose, recall = comparison._CAPTIONS[1], comparison._CAPTIONS[-1]
    assert comparison.verdict({pose: (0.5, 0.0), recall: (0.9, 0.85)}).startswith("The new model is worse: recall")
    assert comparison.verdict({pose: (0.5, 0.0), recall: (0.9, 0.9)}).startswith("The new model is better")


def test_text_stays_text_in_a_report(tmp_path):
    report.write(tmp_path / "r.html", "<i>", [report.Section("<i>", "<i>", report.Table(["<i>"], [["<i>"]]))])
    assert "<i>" not in (tmp_path / "r.html").read_text()


def test_the_false_alarm_study_and_its_six_layer_model_in_the_app(handcue, tmp_path, monkeypatch):
    monkeypatch.setattr(false_alarms, "MobileNet", type("Again", (SixLayers,), {"title": "Again"}))  # for speed
    for pose in ("hand_raise", "finger_raise", "thumb_up", "fist", "peace"):
        save(tmp_path / "data" / pose / "a.png", cv2.resize(scene(pose)[140:280, 130:270], (80, 80)))
        save(tmp_path / "test" / pose / "a.png", scene(pose))
    status, out, _ = handcue("study", "false-alarms", tmp_path / "data", "--test", tmp_path / "test", "--seeds=1")
    assert status == 0 and all(row in out for row in ("not aligned", "without the GAN", "real negatives"))
    recognizer = Recognizer(tmp_path / "out" / "seed0" / "six_layers.onnx")
    for frame in (scene("thumb_up"), scene("thumb_up")[:, :400]):
        assert [len(recognizer.feed(frame, n / 10).hands) for n in range(5)] == [1] * 5


def test_the_published_layouts(tmp_path):
    for number in range(1, 9):
        save(tmp_path / "jester" / "20bn-jester-v1" / "7" / f"{number:05}.png", np.full((9, 9, 3), number, np.uint8))
    (tmp_path / "jester" / "jester-v1-validation.csv").write_text("7;Thumb Up\n\n8;Swiping Left\n")
    ((frames, pose),) = published.read_test_set(tmp_path / "jester", pytest.fail)
    assert ([frame[0, 0, 0] for frame in frames], pose) == ([3, 4, 5, 6], "thumb_up")
    for name in ("P1/G2/1.jpg", "S1/G3/1-color.png", "S1/G3/1-depth.png"):
        save(tmp_path / "numbered" / name, ROOM)
    with pytest.raises(HandcueError, match=r"poses\.csv"):
        list(published.read_test_set(tmp_path / "numbered", pytest.fail))
    (tmp_path / "numbered" / "poses.csv").write_text("g2; Peace\r\n", "utf-8-sig")
    assert [pose for _, pose in published.read_test_set(tmp_path / "numbered", pytest.fail)] == ["peace", "none"]


def save_masks(folder, count):
    for name, gesture in GESTURE_OF.items():
        for seed in range(count):
            save(folder / name.upper() / f"{seed}.png", np.roll(hand(gesture)[..., 3], seed, axis=0))
    return folder


def test_the_hack_study_and_its_model_in_the_app(handcue, tmp_path, monkeypatch):
    monkeypatch.setattr(hack, "BLOCKS", 2)
    monkeypatch.setattr(hack, "HOLDOUT", "block2")
    status, out, _ = handcue("study", "hack", save_masks(tmp_path / "masks", 10))
    assert status == 0 and "Hu moments, linear" in out and "Does the GAN copy?" in out
    assert MaskReader(tmp_path / "out" / "masks.onnx").read(hand("peace")[..., 3])[0] in GESTURE_OF


def test_the_hack_study_refuses_too_few_masks(handcue, tmp_path):
    status, _, error = handcue("study", "hack", save_masks(tmp_path / "masks", 3))
    assert status == 1 and "fist has 3" in error and not (tmp_path / "out").exists()


def test_blocks_keep_neighbours_together():
    masks = silhouettes.Masks(np.zeros((20, 64, 64), np.uint8), np.repeat([0, 1], 10))
    assert masks.blocks().tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4] * 2
    assert len(masks.grown()) == 12 * len(masks)
