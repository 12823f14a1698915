import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
import torch
from scenery import ROOM

from handcue.app.cli.main import main
from handcue.inference import HandcueError, Recognizer
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.models.runtime import Model
from handcue.training import mask_model, parallel, recipe


def test_two_processes_train_on_drawn_hands_under_torchrun(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    train = ["-m", "handcue.app", "train", "--only=finder", "--length=0.002", "--from-scratch", f"--out={tmp_path}"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run([*torchrun, *train], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("finder 2/2") == 1  # one run between them, not one each
    (first, _), (second, _) = torch.load(tmp_path / "finder.pt")["progress"]["losses"]
    assert second < first
    assert Recognizer(tmp_path).look(ROOM).reactions == ()
    metadata = Model(tmp_path / "finder.onnx", "finder").metadata
    made_by = json.loads(metadata["provenance"])
    assert made_by["command"] == f"handcue train --only=finder --length=0.002 --from-scratch --out={tmp_path.name}"
    assert (made_by["seed"], made_by["parent"], metadata["stride"]) == (0, None, "16") and made_by["commit"]


def test_the_mask_model_learns_from_drawn_hands(tmp_path, monkeypatch):
    monkeypatch.setattr(mask_model, "HANDS", 15)
    monkeypatch.setattr(recipe, "MASKS", replace(recipe.MASKS, epochs=2, epoch_samples=480, batch=12))
    monkeypatch.setattr("handcue.training.engine.run.CHECKED_SAMPLES", 50)
    monkeypatch.setattr("handcue.training.engine.run.CALIBRATION_SAMPLES", 20)
    assert main(["train", "--only=masks", f"--out={tmp_path}"]) == 0
    reader, rng = MaskReader(tmp_path / "masks.onnx"), np.random.default_rng(1)
    tried = [mask_model.mask_sample(0, rng, False) for _ in range(60)]
    right = [reader.read(one["image"][..., 0])[0] == mask_model.CLASSES[one["possible"].argmax()] for one in tried]
    assert np.mean(right) > 0.45  # one in six is chance


def test_a_model_of_another_run_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "masks.onnx").write_text("mine")
    assert main(["train", "--only=masks", f"--out={tmp_path}"]) == 1
    assert "--force" in capsys.readouterr().err and (tmp_path / "masks.onnx").read_text() == "mine"


@pytest.mark.skipif(not parallel.CAN_FORK, reason="processes are forked only on Linux")
def test_work_side_by_side_keeps_its_order_and_names_what_failed(tmp_path):
    assert list(parallel.parallel_map(lambda value: 2 * value, range(50), workers=3)) == list(range(0, 100, 2))
    with pytest.raises(HandcueError, match=r"failed for: second$"):
        parallel.side_by_side({"first": (tmp_path / "done").touch, "second": lambda: sys.exit(1)})
    assert (tmp_path / "done").exists()


@pytest.mark.skipif(not parallel.CAN_FORK, reason="processes are forked only on Linux")
def test_a_killed_worker_ends_the_others_and_is_named():
    earlier = signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # as in the command
    try:
        with pytest.raises(HandcueError, match="a worker process was killed"):
            list(parallel.parallel_map(lambda n: os._exit(1) if n else time.sleep(600), range(2), workers=2))
    finally:
        signal.signal(signal.SIGTERM, earlier)


@pytest.mark.skipif(not parallel.CAN_FORK, reason="processes are forked only on Linux")
@pytest.mark.parametrize(
    "call", ["list(parallel_map(job, range(2), 2))", "side_by_side({'a': lambda: job(0), 'b': lambda: job(1)})"]
)
def test_workers_do_not_outlive_a_killed_run(call):
    """One that did would hold the output open until the time is up."""
    script = (
        "import os, time; from handcue.training.parallel import parallel_map, side_by_side; parent = os.getpid();"
        f"job = lambda n: os.kill(parent, 9) if n else time.sleep(60); {call}"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=30)
    assert done.returncode == -signal.SIGKILL
