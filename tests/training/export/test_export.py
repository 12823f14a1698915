import numpy as np
import pytest
import torch

from handcue import assets
from handcue.inference import HandcueError
from handcue.inference.models.runtime import Model
from handcue.training.export import export
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.export.restore import from_int8
from handcue.training.mask_model import CLASSES, MaskModel, mask_sample
from handcue.training.samplers.corpus import split_corpus
from handcue.training.samplers.sequences import sequence_sample


def test_an_export_that_loses_accuracy_is_not_written(tmp_path):
    class Spoiled(ClassifierGraph):
        calls = 0

        def is_right(self, outputs, sample):
            self.calls += 1
            return self.calls % 2 == 1  # torch is asked first

    samples = [mask_sample(0, np.random.default_rng(n), False) for n in range(8)]
    with pytest.raises(HandcueError, match="not written"):
        export.export(Spoiled(MaskModel(), "mask", 64, CLASSES), tmp_path / "masks.onnx", samples, samples, {})
    assert not list(tmp_path.glob("*.onnx"))


@pytest.mark.parametrize(
    ("lost", "gained", "is_refused"), [(30, 19, False), (45, 15, True), (20, 0, True), (0, 40, False)]
)
def test_only_a_loss_beyond_chance_refuses_an_export(lost, gained, is_refused):
    right = [(True, False)] * lost + [(False, True)] * gained + [(True, True)] * (1000 - lost - gained)
    assert export.loses_too_much(right) == is_refused


def test_the_shipped_int8_model_loads_back_into_torch():
    path = assets.FOLDER / "cnn3d.onnx"
    graph, int8 = from_int8("cnn3d", path), Model(path, "3D-CNN")
    samples = [sequence_sample(split_corpus([])[0], np.random.default_rng(n), False) for n in range(20)]
    errors = []
    for inputs in map(graph.inputs, samples):
        with torch.no_grad():
            outputs = zip(graph(*map(torch.from_numpy, inputs.values()))[:2], int8.run(**inputs)[:2], strict=True)
        errors.append([np.abs(exact.numpy() - quantized).max() for exact, quantized in outputs])
    assert np.mean(errors, axis=0).max() < 0.05
