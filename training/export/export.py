"""Writes a network as int8 ONNX, and only if it is nearly as good as in torch."""

import contextlib
import io
import json
import logging
import math
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch

from handcue.inference.errors import HandcueError
from handcue.inference.io.files import replacing
from handcue.inference.models import runtime
from handcue.training.export.graphs import Graph
from handcue.training.export.rounding import with_rounded_weights
from handcue.training.samplers.samples import Sample

MAX_LOSS = 0.01
quantization = runtime.quantization_tools()
LICENCE = "Attribution and share-alike, if trained on HaGRID: see Handcue's model card"


class _Calibration:
    """onnxruntime keeps every activation of the samples that it is given, so it asks for a few at a time."""

    AT_ONCE = 10

    def __init__(self, inputs: list[dict[str, np.ndarray]]) -> None:
        self._inputs, self._wanted = inputs, iter(inputs)

    def __len__(self) -> int:
        return math.ceil(len(self._inputs) / self.AT_ONCE) * self.AT_ONCE

    def set_range(self, start_index: int, end_index: int) -> None:
        self._wanted = iter(self._inputs[start_index:end_index])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._wanted, None)


def _write_float(graph: Graph, example: dict[str, np.ndarray], path: Path) -> None:
    free = {
        axis: step * torch.export.Dim(f"axis{axis}", min=32 // step, max=2048 // step) for axis, step in graph.free_axes
    }
    program = torch.onnx.export(
        graph,
        tuple(map(torch.from_numpy, example.values())),
        input_names=list(example),
        output_names=list(graph.outputs),
        dynamic_shapes={"image": free} if free else None,
        opset_version=18,
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    onnx.save(model, path)


def _feed_bytes_directly(model: onnx.ModelProto) -> None:
    """The picture is uint8 already: drop its trip to float and back, which costs as much as a layer."""
    nodes = model.graph.node
    cast = next(node for node in nodes if node.op_type == "Cast")
    quantize = next(node for node in nodes if cast.output[0] in node.input)
    restore = next(node for node in nodes if quantize.output[0] in node.input)
    restore.input[0] = cast.input[0]
    nodes.remove(cast)
    nodes.remove(quantize)


def _quantize(source: Path, target: Path, calibration: list[dict[str, np.ndarray]]) -> onnx.ModelProto:
    pixels = next(node.output[0] for node in onnx.load(source).graph.node if node.op_type == "Cast")
    as_they_are = {"scale": np.array(1, np.float32), "zero_point": np.array(0, np.uint8)}
    quantization.quantize_static(
        source,
        target,
        _Calibration(calibration),
        op_types_to_quantize=["Conv", "Relu", "Clip", "Add", "Resize"],
        per_channel=True,
        reduce_range=True,  # u8s8 saturates on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        calibrate_method=quantization.CalibrationMethod.Percentile,  # min and max lose several points
        extra_options={
            "CalibPercentile": 99.99,
            "CalibStridedMinMax": _Calibration.AT_ONCE,  # despite its name, for any method
            "TensorQuantOverrides": {pixels: [as_they_are]},
        },
    )
    model = onnx.load(target)
    _feed_bytes_directly(model)
    del model.graph.value_info[:]
    return model


def loses_too_much(right: list[tuple[bool, bool]]) -> bool:
    """From whether torch and int8 got each sample right. Close calls go either way: it allows two standard errors."""
    lost, gained = right.count((True, False)), right.count((False, True))
    return lost - gained > MAX_LOSS * len(right) + 2 * math.sqrt(lost + gained)


def export(
    graph: Graph, path: Path, calibration: list[Sample], checks: Iterable[Sample], provenance: dict[str, object]
) -> tuple[float, float]:
    """The shares of `checks` that torch and the int8 file get right."""
    graph.eval()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
        try:
            given = list(map(graph.inputs, calibration))
            _write_float(with_rounded_weights(graph, given), given[0], Path(folder, "float.onnx"))
            model = _quantize(Path(folder, "float.onnx"), Path(folder, "int8.onnx"), given)
        finally:
            logging.disable(logging.NOTSET)
    metadata = {
        "handcue_kind": graph.kind,
        "format_version": str(runtime.FORMAT_VERSION),
        "labels": " ".join(graph.labels),
        "size": str(graph.size),
        "pixels": "uint8 BGR, height x width x 3",
        "licence": LICENCE,
        "provenance": json.dumps(provenance),
    } | ({"stride": str(graph.stride)} if graph.stride else {})
    onnx.helper.set_model_props(model, metadata | graph.metadata)
    with replacing(path) as aside, torch.no_grad():
        onnx.save(model, aside)
        int8, right = runtime.Model(aside, graph.kind), []
        for sample in checks:
            inputs = graph.inputs(sample)
            exact = [output.numpy() for output in graph(*map(torch.from_numpy, inputs.values()))]
            right.append((graph.is_right(exact, sample), graph.is_right(int8.run(**inputs), sample)))
        in_torch, in_int8 = np.mean(right, axis=0).tolist()
        if loses_too_much(right):
            raise HandcueError(f"{path}: not written, as int8 scores {in_int8:.1%} where torch scores {in_torch:.1%}")
    return in_torch, in_int8
