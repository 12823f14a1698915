import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import torch
from scenery import ROOM, save, save_video, scene

from handcue.app.cli import main as cli
from handcue.inference import HandcueError, Recognizer
from handcue.training import recipe
from handcue.training.data.datasets import read_items
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.labels import canonical
from handcue.training.engine import loop
from handcue.training.export import export, rounding
from handcue.training.export.graphs import TrackerGraph
from handcue.training.labelling import cut_outs
from handcue.training.models.networks import Classifier, Tracker
from handcue.training.samplers.corpus import split_corpus
from handcue.training.synthesis import folding
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand


def test_labels_as_people_write_them():
    assert [canonical(label) for label in ("Like", "Thumbs Up", " thumb-up", "my pose")] == ["thumb_up"] * 3 + [None]
    with pytest.raises(HandcueError, match="nearly 'thumb_down'"):
        canonical("thumb_dwon")


def test_folders_zips_clips_and_coco_with_litter_and_a_bad_file(tmp_path):
    picture = save(tmp_path / "data" / "Like" / "a.PNG", scene("thumb_up"))
    save_video(tmp_path / "data" / "peace" / "b.avi", [scene("peace")] * 4)
    (tmp_path / "data" / "peace" / "bad.jpg").write_text("x")
    coco = {
        "images": [{"id": 1, "file_name": "pictures\\c.png"}],
        "categories": [{"id": 7, "name": "Rock"}],
        "annotations": [{"image_id": 1, "category_id": 7, "bbox": [10, 20, 30, 40]}],
    }
    with zipfile.ZipFile(tmp_path / "data" / "more.zip", "w") as archive:
        archive.writestr("wrap/annotations.json", json.dumps(coco).encode("utf-16"))
        for name in ("wrap/pictures/c.png", "wrap/fist/d.png", "__MACOSX/wrap/fist/d.png"):
            archive.write(picture, name)
    items = read_items([tmp_path / "data"], (told := []).append)
    assert [item.pose for item in items] == ["thumb_up", "fist", None, "peace", "peace"]
    assert (items[2].labelled.annotations[0].pose, items[2].labelled.annotations[0].box) == ("rock", (10, 20, 40, 60))
    assert len(told) == 1 and "bad.jpg" in told[0]


@pytest.mark.parametrize("plan", [recipe.FINDER, recipe.TRACKER, recipe.CNN3D], ids=lambda plan: plan.name)
def test_a_sample_depends_on_its_seed_alone(plan):
    corpus = split_corpus([])[0]
    one, same, other = (plan.sampler(corpus, np.random.default_rng(seed), False)["image"] for seed in (1, 1, 2))
    assert np.array_equal(one, same) and not np.array_equal(one, other)


class Line(Classifier):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.logits = torch.nn.Linear(2, 2).forward
        self.layer = self.logits.__self__


def signed_point(sign, rng, negative):
    point = rng.standard_normal(2, np.float32)
    return {"image": point, "possible": np.array([True, False]) == (sign * point[0] > 0)}


PLAN = loop.Plan("line", signed_point, epochs=8, epoch_samples=64, batch=16, learning_rate=0.1)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    loop.Trainer(tmp_path / "whole", 0, "").fit(whole := Line(), PLAN, 1, 1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        curves = loop.learning_curves
        patch.setattr(loop, "learning_curves", lambda done, plan: 1 / (len(done.losses) - 4) and curves(done, plan))
        loop.Trainer(tmp_path / "killed", 0, "").fit(Line(), PLAN, 1, 1)
    loop.Trainer(tmp_path / "killed", 0, "").fit(resumed := Line(), PLAN, 1, 1)
    assert torch.equal(whole.layer.weight, resumed.layer.weight) and (tmp_path / "killed" / "line.png").exists()
    with pytest.raises(HandcueError, match="other data"):
        loop.Trainer(tmp_path / "killed", 0, "changed").fit(Line(), PLAN, 1, 1)


def test_training_stops_early_when_validation_gets_worse(tmp_path):
    assert len(loop.Trainer(tmp_path, 0, "").fit(Line(), replace(PLAN, epochs=9), 1, -1).losses) == 5


def test_an_export_that_loses_accuracy_is_not_written(tmp_path):
    class Spoiled(TrackerGraph):
        calls = 0

        def is_right(self, outputs, sample):
            self.calls += 1
            return self.calls % 2 == 1  # torch is asked first

    samples = [recipe.TRACKER.sampler(split_corpus([])[0], np.random.default_rng(n), False) for n in range(8)]
    with pytest.raises(HandcueError, match="not written"):
        export.export(Spoiled(Tracker(pretrained=False)), tmp_path / "tracker.onnx", samples, samples)
    assert not list(tmp_path.glob("*.onnx"))


def test_two_processes_train_on_drawn_hands_under_torchrun(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    train = ["-m", "handcue.app", "train", "--only=finder", "--only=tracker", "--length=0.0003", "--from-scratch"]
    done = subprocess.run(
        [*torchrun, *train, f"--out={tmp_path}"],
        capture_output=True,
        text=True,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("tracker 2/2") == 1  # one run between them, not one each
    assert {path.name for path in tmp_path.glob("*.onnx")} == {"finder.onnx", "tracker.onnx"}
    assert len(Recognizer(tmp_path).look(ROOM).hands) <= 2


def test_evaluate_counts_misses_false_alarms_and_footage(tmp_path, capsys):
    for name, pose in (("peace/a", "peace"), ("peace/b", None), ("None/a", "rock"), ("None/b", None)):
        save(tmp_path / "data" / f"{name}.png", scene(pose))
    save_video(tmp_path / "data" / "None" / "c.avi", [scene("peace")] * 37)
    assert cli.main(["evaluate", str(tmp_path / "data"), f"--plot={tmp_path / 'plot.png'}"]) == 0
    out = capsys.readouterr().out
    assert "Recall: 50.0% (1 of 2)" in out and "(2 of 5 files)" in out and "an hour: 1000.0" in out
    assert (tmp_path / "plot.png").stat().st_size > 1000


def test_a_matte_holds_the_hand_and_not_the_wall():
    hand = draw_hand("peace", np.random.default_rng(0), 80, reach=0.6)
    alpha = hand.image[..., 3:] / 255
    picture = (hand.image[..., :3] * alpha + (200, 90, 20) * (1 - alpha)).astype(np.uint8)
    found, true = cut_outs.matte(picture, hand.annotations[0].points) > 127, alpha[..., 0] > 0.5
    assert (found & true).sum() / (found | true).sum() > 0.8


def test_crops_get_joints_only_where_they_fit_and_an_unnamed_l_is_named():
    hand = draw_hand("l_shape", np.random.default_rng(0), 80, replace(SHAPES["l_shape"][0], yaw=(0, 0)), reach=0.5)
    item, joints = Item(LabelledImage(hand.image[..., :3].copy(), ()), "none", ""), hand.annotations[0].points + 56
    answers = [joints[None], joints[None] / 3, np.zeros((0, 21, 2))]
    made = cut_outs.with_cut_outs([item] * 3, lambda pictures: answers)
    assert [(one.pose, one.labelled.matte is not None) for one in made] == [("l_shape", True), *[("none", False)] * 2]
    assert np.allclose(made[0].labelled.annotations[0].points, hand.annotations[0].points)


def test_compensated_rounding_keeps_to_the_levels_and_beats_plain_rounding():
    torch.manual_seed(0)
    conv, images = torch.nn.Conv2d(4, 6, 3, groups=2), torch.rand(20, 1, 4, 8, 8) + 3
    rounded = rounding.with_rounded_weights(conv, [{"image": image.numpy()} for image in images])
    step = conv.weight.abs().amax((1, 2, 3), keepdim=True) / rounding.LEVELS
    assert torch.allclose(rounded.weight / step, (rounded.weight / step).round(), atol=1e-3)
    plain = torch.nn.functional.conv2d(images[0], (conv.weight / step).round() * step, conv.bias, groups=2)
    assert (rounded(images[0]) - conv(images[0])).norm() < 0.6 * (plain - conv(images[0])).norm()


def test_folding_a_finger_takes_it_off_the_matte_and_leaves_the_other(monkeypatch):
    monkeypatch.setattr(folding, "SHARE", 1)
    rng = np.random.default_rng(0)
    hand = draw_hand("peace", rng, 80, replace(SHAPES["peace"][0], yaw=(0, 0)))
    (mark,) = hand.annotations
    still, folded = folding.sometimes_folded(
        (LabelledImage(hand.image[..., :3], (mark,), hand.image[..., 3]), mark), rng
    )
    index_tip, middle_tip = (still.matte[y, x] for x, y in mark.points[[8, 12]].astype(int))
    assert (folded.pose, index_tip, middle_tip) == ("finger_raise", 255, 0)
