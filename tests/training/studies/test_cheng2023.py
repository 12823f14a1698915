import cv2
import numpy as np
import pytest
import torch
from scenery import ROOM, save, save_video, scene

from handcue.app.cli import main as cli
from handcue.inference import HandcueError, Recognizer
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.labels import DEFAULT_RULES
from handcue.training.engine.loop import Trainer
from handcue.training.studies.cheng2023 import clips, scores, study
from handcue.training.studies.cheng2023.networks import Ours, SixLayers


def read(source):
    return clips.read_test_set(source, DEFAULT_RULES, Locator(), pytest.fail)


def test_the_study_has_every_row_and_its_six_layer_model_runs_in_the_app(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Trainer, "fit", lambda self, network, *_: network.eval())  # 21 trainings would take minutes
    monkeypatch.setattr(study, "MobileNet", type("Again", (Ours,), {"title": "Again"}))
    for pose in ("hand_raise", "finger_raise", "thumb_up", "fist", "peace"):
        save(tmp_path / "data" / pose / "a.png", cv2.resize(scene(pose)[140:280, 130:270], (80, 80)))
    for pose in ("thumb_up", "peace"):
        save(tmp_path / "test" / pose / "a.png", scene(pose))
    arguments = [tmp_path / "data", "--test", tmp_path / "test", "--out", tmp_path / "out"]
    assert cli.main(["study", "false-alarms", *map(str, arguments), "--seeds=1", "--quick", "--from-scratch"]) == 0
    printed = capsys.readouterr().out
    assert all(row in printed for row in ("not aligned", "peace, real", "no real pictures", "last frame four times"))
    recognizer = Recognizer(tmp_path / "out" / "seed0" / "six_layers.onnx")
    assert [len(recognizer.feed(scene("thumb_up"), n / 10).hands) for n in range(5)] == [1] * 5


def test_the_six_layer_network_learns_from_earlier_frames():
    """Both samples end with the same frame, and only the one that was held is a gesture."""
    torch.manual_seed(0)
    held = torch.randint(256, (1, 24, 24, 3), dtype=torch.uint8).expand(4, -1, -1, -1)
    moving = torch.stack([held[0].roll(3 * step, 1) for step in (3, 2, 1, 0)])
    batch = {
        "image": torch.stack([held, moving]),
        "possible": torch.tensor([[False, True, False, False]] * 2),
        "is_held": torch.tensor([True, False]),
    }
    optimizer = torch.optim.Adam((network := SixLayers(pretrained=False)).parameters(), 3e-3)
    for _ in range(25):
        optimizer.zero_grad()
        network(batch).mean().backward()
        optimizer.step()
    assert network.logits(batch["image"]).argmax(1).tolist() == [1, 0]


def test_the_six_layer_network_reads_a_still_as_four_copies_of_it():
    network, still = SixLayers(pretrained=False), torch.randint(256, (3, 1, 80, 80, 3), dtype=torch.uint8)
    assert torch.allclose(network.eval().logits(still), network.logits(still.expand(-1, 4, -1, -1, -1)), atol=1e-4)


def test_a_model_that_only_lowers_every_score_gains_nothing_at_equal_recall():
    poses, gestures = np.array(["thumb_up", "thumb_up", "peace", "peace"]), np.array(["thumb_up"] * 4)
    original, timid, better = (
        scores.Answers(poses, gestures, np.array(confidences))
        for confidences in ([0.9, 0.6, 0.8, 0.7], [0.45, 0.3, 0.4, 0.35], [0.45, 0.3, 0.4, 0.1])
    )
    comparison = scores.Comparison("", [("", None, original), ("", "peace", timid), ("", "peace", better)])
    assert [(row[4], row[5], row[8]) for row in comparison.section().table.rows] == [(1, 1, 1), (0, 0, 1), (0, 0, 0.5)]


def test_a_test_clip_gives_four_crops_of_the_moving_hand(tmp_path):
    save_video(tmp_path / "thumb_up" / "a.avi", [scene("thumb_up", 200 + 6 * n) for n in range(4)])
    ((pose, (hand,)),) = read(tmp_path)
    assert pose == "thumb_up" and hand.shape == (4, 80, 80, 3) and not np.array_equal(hand[0], hand[-1])


def test_the_published_layouts(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "_case", lambda frames, pose, _: ([frame[0, 0, 0] for frame in frames], pose))
    for number in range(1, 9):
        save(tmp_path / "jester" / "20bn-jester-v1" / "7" / f"{number:05}.png", np.full((9, 9, 3), number, np.uint8))
    (tmp_path / "jester" / "jester-v1-validation.csv").write_text("7;Thumb Up\n\n8;Swiping Left\n")
    assert read(tmp_path / "jester") == [([3, 4, 5, 6], "thumb_up")]
    for name in ("P1/G2/1.jpg", "S1/G3/1-color.png", "S1/G3/1-depth.png"):
        save(tmp_path / "numbered" / name, ROOM)
    with pytest.raises(HandcueError, match="not understood"):
        read(tmp_path / "numbered")
    (tmp_path / "numbered" / "poses.csv").write_text("g2; Peace\r\nG3,none", "utf-8-sig")
    assert [pose for _, pose in read(tmp_path / "numbered")] == ["peace", "none"]
