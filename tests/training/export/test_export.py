import numpy as np
import onnx
import pytest
import torch

from handcue import assets
from handcue.inference import HandcueError
from handcue.inference.models.runtime import Model
from handcue.training.deep.deep import COURSES
from handcue.training.export import export
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.export.restore import from_int8
from handcue.training.mask_model import CLASSES, MaskModel, mask_sample
from handcue.training.samplers.corpus import split_corpus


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


@pytest.mark.parametrize(("name", "compared"), [("finder", 1), ("tracker", 2), ("cnn3d", 2), ("verifier", 1)])
def test_a_shipped_model_loads_back_into_torch_and_is_exported_as_it_was(name, compared, tmp_path):
    path, corpus = assets.FOLDER / f"{name}.onnx", split_corpus([])[0]
    graph = from_int8(name, path)
    samples = [COURSES[name].sampler(corpus, np.random.default_rng(n), False) for n in range(30)]
    export.export(graph, tmp_path / "again.onnx", samples, samples[:1], {})
    parent, again = (Model(file, graph.kind) for file in (path, tmp_path / "again.onnx"))
    errors = []
    for inputs in map(graph.inputs, samples):
        with torch.no_grad():
            restored = [output.numpy() for output in graph(*map(torch.from_numpy, inputs.values()))]
        wanted = parent.run(**inputs)
        errors.append(
            [np.abs(got[n] - wanted[n]).max() for got in (restored, again.run(**inputs)) for n in range(compared)]
        )
    assert np.mean(errors, axis=0).max() < (0.12 if name == "finder" else 0.06)  # its worst of 200 cells


def test_another_network_is_not_restored(tmp_path):
    model = onnx.load(assets.FOLDER / "masks.onnx")
    next(entry for entry in model.metadata_props if entry.key == "handcue_kind").value = "tracker"
    onnx.save(model, tmp_path / "tracker.onnx")
    with pytest.raises(HandcueError, match="not those of a tracker"):
        from_int8("tracker", tmp_path / "tracker.onnx")
