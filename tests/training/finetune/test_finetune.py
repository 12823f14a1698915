import json
import os
import shlex

import numpy as np
from scenery import save, scene, small_capture

from handcue import assets
from handcue.app.cli import main as cli
from handcue.inference import Recognizer
from handcue.inference.io.media import encode_picture
from handcue.inference.models.cnn3d import load_cnn3d

QUICK = ["--from=shipped", "--quick"]


def gestures(recognizer, picture):
    return [reaction.gesture for reaction in recognizer.look(picture).reactions]


def add_capture(folder, label, role, number, picture, **record):
    box = Recognizer().look(picture).hands[0].box
    files = small_capture() | {f"{frame}.jpg": encode_picture(picture, ".jpg") for frame in range(4)}
    files["capture.json"] = json.dumps(json.loads(files["capture.json"]) | {"boxes": [[box]] * 4} | record).encode()
    for name, data in files.items():
        path = folder / label / f"20260101-1200000{number:02}-000000{number:02}-{role}" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def test_a_taught_gesture_becomes_a_class_and_the_others_stay(tmp_path):
    for number in range(4):
        picture = scene("four", seed=number, degrees=number * 4 - 6)
        add_capture(tmp_path / "data", "stop it", "taught", number, picture, emoji="🛑")
    assert cli.main(["train", str(tmp_path / "data"), *QUICK, "--taught", f"--out={tmp_path / 'new'}"]) == 0
    new = Recognizer(tmp_path / "new")
    assert [(one.gesture, one.emoji) for one in new.look(scene("four", seed=9)).reactions] == [("stop it", "🛑")]
    for pose in ("thumb_up", "hand_raise", "peace", "rock"):
        assert gestures(new, scene(pose)) == [pose]


def test_true_gestures_labelled_none_are_named_and_not_learned(tmp_path, capsys):
    save(tmp_path / "none" / "slip.png", scene("peace"))
    assert cli.main(["train", str(tmp_path / "none"), *QUICK, f"--out={tmp_path / 'new'}"]) != 0
    error = capsys.readouterr().err
    assert "slip.png. Relabel" in error and not (tmp_path / "new").exists()
    asked = cli._parser().parse_args(shlex.split(error.splitlines()[-1], posix=os.name != "nt")[1:])
    assert (asked.command, asked.examples, asked.data) == (
        "harden",
        [tmp_path / "none" / "slip.png"],
        [tmp_path / "none"],
    )


def test_negatives_are_learned_some_are_held_out_and_nothing_is_overwritten(tmp_path, capsys):
    def leaning(seed):
        return scene("finger_raise", seed=seed, degrees=65)

    for number, person in enumerate(["desk"] * 3 + ["sofa"] * 3):
        save(tmp_path / "data" / person / "none" / f"{number}.png", leaning(number))
    for seed in (1, 2):  # the memory has no drawn hand, so these alone say that a drawn finger may fire
        save(tmp_path / "data" / "desk" / "finger_raise" / f"{seed}.png", scene("finger_raise", seed=seed))
    out = tmp_path / "new"
    command = ["train", str(tmp_path / "data"), *QUICK, f"--out={out}"]
    assert cli.main(command) == 0
    assert (out / "report.html").exists() and (out / "memory.npz").exists()
    printed = capsys.readouterr().out
    assert printed.index("Held out: 2 files") < printed.index("Step 1") < printed.index("Recall on the model's memory")

    old, new, box = Recognizer(), Recognizer(out), Recognizer().look(leaning(9)).hands[0].box
    before, after = (load_cnn3d(folder / "cnn3d.onnx").read(leaning(9), box) for folder in (assets.FOLDER, out))
    assert after.poses["finger_raise"] < before.poses["finger_raise"] / 2
    assert load_cnn3d(out / "cnn3d.onnx").weight == load_cnn3d(assets.FOLDER / "cnn3d.onnx").weight
    assert after.held == before.held and np.array_equal(after.embeddings[1], before.embeddings[1])
    for pose in ("finger_raise", "thumb_up", "peace"):
        others = [scene(pose, seed=seed) for seed in range(6, 16)]  # not the hands that it learned from
        found, kept = (sum(gestures(model, picture) == [pose] for picture in others) for model in (old, new))
        assert found >= 8 and kept >= found - 1

    assert cli.main(["evaluate", str(tmp_path / "data"), f"--model={out}", "--against=shipped", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert (results["files"], results["tuned_on"], results["comparison"]["files"]) == (8, 6, 2)
    assert cli.main(command) != 0 and "--force" in capsys.readouterr().err
    assert cli.main([*command, "--force", f"--from={out}"]) != 0 and "starts from" in capsys.readouterr().err
