import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from scenery import ROOM, save, scene

from handcue import assets
from handcue.app.cli.main import main
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import Model
from handcue.training.data.poses import OUTPUTS, possible
from handcue.training.deep import deep, students, teachers
from handcue.training.engine.loop import Trainer
from handcue.training.export.restore import from_int8
from handcue.training.labelling import joints


def test_unit_filters_change_no_answer():
    graph, image = from_int8("tracker", assets.FOLDER / "tracker.onnx"), torch.from_numpy(ROOM[None, :96, :96].copy())
    before, names = graph(image), set(graph.state_dict())
    with students.unit_filters(graph):
        learned = [weight for weight in graph.parameters() if weight.requires_grad and weight.ndim > 1]
        assert all(weight.flatten(1).square().mean(1).max().item() == pytest.approx(1) for weight in learned)
        assert all(torch.allclose(old, new, atol=1e-4) for old, new in zip(before, graph(image), strict=True))
    assert set(graph.state_dict()) == names


def test_the_teacher_thins_out_easy_samples_without_changing_their_say():
    def sampler(corpus, rng, negative):
        return {"kind": rng.choice(["easy", "hard", "illegible"], p=[0.6, 0.2, 0.2])}

    def answer(path, sample):
        return {"easy": ({}, 0), "hard": ({}, 1), "illegible": None}[sample["kind"]]

    rng, teacher = np.random.default_rng(0), teachers.Teacher(sampler, answer, assets.FOLDER, easy_share=0.2)
    kept = [teacher(None, rng, False) for _ in range(2000)]
    easy, hard = ([one["weight"] for one in kept if one["kind"] == kind] for kind in ("easy", "hard"))
    assert len(easy) < len(hard) and len(easy) + len(hard) == len(kept)
    assert sum(easy) / sum(hard) == pytest.approx(3, rel=0.15)


def test_the_teacher_is_followed_only_where_it_was_right():
    student = students.TrackerStudent(from_int8("tracker", assets.FOLDER / "tracker.onnx"))

    def loss(label, taught):
        old = torch.full((1, len(OUTPUTS)), 0.03).index_fill(1, torch.tensor([OUTPUTS.index(taught)]), 0.67)
        allowed = torch.from_numpy(possible(label))[None]
        return student.pose_loss(torch.zeros(allowed.shape), {"old_scores": old, "possible": allowed}).item()

    assert loss("peace", "ok") == loss("peace", "rock") != loss("peace", "peace")


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    for number, pose in enumerate(["thumb_up", "peace"] * 2):
        save(tmp_path / "data" / pose / f"{number}.png", scene(pose))
    save(tmp_path / "data" / "no_hand" / "room.png", ROOM)
    monkeypatch.setattr(joints, "with_mediapipe", lambda *_: lambda pictures: [np.zeros((0, 2, 2)) for _ in pictures])

    def run(*arguments):
        return main(["train", str(tmp_path / "data"), "--deep", "--quick", "--workers=0", *map(str, arguments)])

    return run


def test_a_killed_run_resumes_and_its_model_names_the_parent(train, tmp_path, monkeypatch, capsys):
    (parent := tmp_path / "parent").mkdir()
    for name in ("cnn3d.onnx", "tracker.onnx"):
        shutil.copy(assets.FOLDER / name, parent)
    course, out, save_epoch = deep.COURSES["cnn3d"], tmp_path / "out", Trainer._save
    monkeypatch.setitem(deep.COURSES, "cnn3d", course._replace(plan=replace(course.plan, batch=4)))

    def killed(*arguments):
        save_epoch(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_save", killed)
        assert train("--from", parent, "--only=cnn3d", "--out", out) != 0
    assert train("--from", parent, "--only=cnn3d", "--out", out) == 0
    assert "cnn3d: resuming after epoch 1" in capsys.readouterr().out
    old, new = (Model(folder / "cnn3d.onnx", "3D-CNN") for folder in (parent, out))
    assert json.loads(new.metadata["provenance"])["parent"] == old.version != new.version
    assert not load_cnn3d(out / "cnn3d.onnx").is_hardened
    assert (out / "tracker.onnx").read_bytes() == (parent / "tracker.onnx").read_bytes()


def test_what_cannot_be_trained_further_is_refused_by_name(train, tmp_path, capsys):
    (tmp_path / "tracker.onnx").write_text("not a model")
    for arguments, cause in (
        (["--out", tmp_path / "out"], "--from"),
        (["--from=shipped", "--only=masks"], "only these"),
        (["--from", tmp_path, "--out", tmp_path, "--force"], "another --out"),
        (["--from", tmp_path, "--out", tmp_path / "out"], "tracker.onnx: not an ONNX model"),
    ):
        assert train(*arguments) == 1 and cause in capsys.readouterr().err
