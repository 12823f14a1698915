import json
import shutil
from dataclasses import replace

import numpy as np
import onnx
import pytest
from scenery import save, scene

from handcue import assets
from handcue.app.cli import main as cli
from handcue.inference import HandcueError
from handcue.inference.gestures import GESTURES
from handcue.training.data.catalog import read_catalog
from handcue.training.evaluation.head import read_head, write_head
from handcue.training.evaluation.memory import FILE, Codes, memory_of, shared_memory
from handcue.training.finetune.remember import remember

VERIFIER = assets.FOLDER / "verifier.onnx"


@pytest.fixture
def retrained(tmp_path):
    """A model whose verifier differs before its last layer."""
    model = onnx.load(VERIFIER)
    first = next(one for one in model.graph.initializer if one.name.endswith("_scale"))
    first.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(first) * np.float32(1.001), first.name))
    (tmp_path / "deep").mkdir()
    onnx.save(model, tmp_path / "deep" / "verifier.onnx")
    return tmp_path / "deep"


def test_the_shipped_memory_is_small_and_checks_every_gesture_of_the_shipped_model():
    memory = memory_of(None)
    assert memory, "the weights have changed: run `python -m handcue.training.finetune.remember TRAIN`"
    labels, fired = memory.labels[memory.checks], memory.fire(None, 0.65)
    assert all(np.sum(labels == one) > 50 and fired[labels == one].mean() > 0.6 for one in GESTURES)
    assert (assets.FOLDER / FILE).stat().st_size < 2 * 10**6


def test_codes_keep_what_the_last_layer_reads():
    head, rng = read_head(VERIFIER), np.random.default_rng(0)
    embeddings = rng.random((300, head.weight.shape[1]), np.float32)
    exact, kept = head.logits(embeddings), head.logits(Codes.of(embeddings, head, 40).embeddings())
    assert np.abs(kept - exact).max() < 0.1 * exact.std(0).mean()


def test_on_negatives_alone_a_model_that_lost_a_gesture_is_worse_or_untested(tmp_path, retrained, capsys):
    def against_shipped(model):
        assert cli.main(["evaluate", str(tmp_path / "none"), f"--model={model}", "--against=shipped", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    for seed in range(8):
        save(tmp_path / "none" / f"{seed}.png", scene("peace", x=200 + seed))
    head = read_head(VERIFIER)
    blind = replace(head, bias=head.bias - 30 * head.allowed(np.array(["peace"]))[0])
    for source, folder in ((VERIFIER, tmp_path / "last"), (retrained / "verifier.onnx", retrained)):
        write_head(source, blind, {}, folder / "verifier.onnx")
    results = against_shipped(tmp_path / "last")
    assert results["comparison"]["false_alarms"]["fixed"] == 8
    assert results["verdict"] == "worse" and "peace has fallen" in results["reason"]
    assert against_shipped(retrained)["verdict"] == "recall not tested"


def test_a_memory_serves_its_own_model_alone_and_can_be_made_for_another(tmp_path, retrained, capsys):
    shutil.copy(assets.FOLDER / FILE, retrained)
    assert memory_of(retrained) is shared_memory(retrained, None) is None
    save(tmp_path / "data" / "none" / "a.png", scene("three"))
    assert remember(read_catalog([tmp_path / "data"], pytest.fail), retrained, pytest.fail) is None
    assert cli.main(["train", str(tmp_path / "data"), f"--from={retrained}", f"--out={tmp_path / 'new'}"]) == 1
    assert "has no memory" in capsys.readouterr().err
    for number in range(30):
        save(tmp_path / "data" / "peace" / f"{number}.png", scene("peace", x=200 + number))
    remember(read_catalog([tmp_path / "data"], pytest.fail), retrained, pytest.fail, length=0.01)
    assert np.sum(memory_of(retrained).labels == "peace") > 15
    (retrained / FILE).write_bytes(b"PK")
    with pytest.raises(HandcueError, match="memory is damaged"):
        memory_of(retrained)
