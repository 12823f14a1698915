"""Files of earlier releases are made here from the shipped ones, by taking away what was added since."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from scenery import fired, scene

from handcue import assets
from handcue.inference import Box, Recognizer
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.finder import Finder

PARENT = '{"parent": "0123456789ab"}'


def saved(model, path, **changed):
    kept = {one.key: one.value for one in model.metadata_props if one.key not in ("hardened", "stride", "weight")}
    helper.set_model_props(model, kept | changed)
    onnx.save(model, path)
    return path


@pytest.mark.parametrize(
    ("metadata", "is_hardened"),
    [
        ({"provenance": PARENT, "hardened": "true", "weight": "0.2"}, True),
        ({"provenance": PARENT, "hardened": "false"}, False),
        ({"provenance": PARENT}, True),
        ({"provenance": PARENT, "format_version": "1"}, True),
        ({"provenance": PARENT, "weight": "0.2"}, False),
        ({"provenance": '{"parent": null}'}, False),
    ],
)
def test_a_model_says_whether_it_is_hardened_and_a_stored_one_keeps_its_veto(tmp_path, metadata, is_hardened):
    path = saved(onnx.load(assets.FOLDER / "cnn3d.onnx"), tmp_path / "cnn3d.onnx", **metadata)
    assert load_cnn3d(path).is_hardened == is_hardened


@pytest.fixture
def format_1(tmp_path):
    cnn3d, finder = (onnx.load(assets.FOLDER / f"{name}.onnx") for name in ("cnn3d", "finder"))
    cnn3d.graph.input.remove(next(one for one in cnn3d.graph.input if one.name == "still"))
    cnn3d.graph.initializer.append(numpy_helper.from_array(np.array([False]), "still"))
    for output, channels in zip(finder.graph.output, (0, range(4)), strict=True):
        finder.graph.initializer.append(numpy_helper.from_array(np.array(channels), name := f"hand_{output.name}"))
        finder.graph.node.append(helper.make_node("Gather", [output.name, name], [f"only_{name}"], axis=1))
        output.CopyFrom(helper.make_tensor_value_info(f"only_{name}", onnx.TensorProto.FLOAT, None))
    saved(cnn3d, tmp_path / "cnn3d.onnx", format_version="1", provenance="{}")
    saved(finder, tmp_path / "finder.onnx", format_version="1")
    return tmp_path


def test_models_of_format_1_give_what_they_gave(format_1):
    picture, box = scene("peace"), Box.around(200, 210, 130, 140)
    old, new = (Finder(folder / "finder.onnx").find(picture) for folder in (format_1, assets.FOLDER))
    assert old.hands == new.hands != [] and old.heads == []
    old, new = (load_cnn3d(folder / "cnn3d.onnx") for folder in (format_1, assets.FOLDER))
    assert old.read(picture, box).poses == pytest.approx(new.read(picture, box).poses, abs=0.01)
    assert old.weight == 1
    assert [one.gesture for one in fired(Recognizer(format_1), [picture] * 10)] == ["peace"]
