"""From an exported network back to torch, to train it further."""

import json
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from handcue.inference.errors import HandcueError
from handcue.inference.models.runtime import Model
from handcue.training.export.graphs import Cnn3dGraph, FinderGraph, Graph, TrackerGraph, VerifierGraph
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Finder, Reader, Tracker
from handcue.training.models.verifier import EARLY_LAYERS, Verifier

UNLIKELY = -10.0  # the logit of a class that the file does not have
_INHERITED = ("hardened", "weight", "tuned_on")  # metadata
_UNTRAINED: dict[str, Callable[[], Graph]] = {
    "finder": lambda: FinderGraph(Finder(pretrained=False)),
    "tracker": lambda: TrackerGraph(Tracker(pretrained=False)),
    "cnn3d": lambda: Cnn3dGraph(Cnn3d(Reader(pretrained=False))),
    "verifier": lambda: VerifierGraph(Verifier(pretrained=False)),
}

# The first layers stay as they are: they take a third of a training step or more, and gain little.
_EARLY = dict.fromkeys(_UNTRAINED, ("backbone.stem",)) | {"verifier": [f"trunk.{n}" for n in range(EARLY_LAYERS)]}


def _layers(path: Path) -> dict[str, tuple[Tensor, Tensor]]:
    """The weight and the bias of each layer in the file, by its name in torch."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    layers = {}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, scale = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = levels * scale.reshape(-1, *[1] * (levels.ndim - 1))
        elif node.op_type in ("Conv", "Gemm"):
            weight, *bias = (stored[part] for part in node.input[1:])  # export drops a bias of zeros
            layers[node.input[1].partition(".weight")[0]] = weight, bias[0] if bias else torch.zeros(len(weight))
    return layers


def _without_batch_norms(module: nn.Module) -> None:
    """Export folded each into the layer before it. One of timm's also holds the activation."""
    for name, child in module.named_children():
        if isinstance(child, nn.BatchNorm2d | nn.BatchNorm3d):
            module.add_module(name, getattr(child, "act", nn.Identity()))
        else:
            _without_batch_norms(child)


def _load(layer: nn.Module, weight: Tensor, bias: Tensor) -> None:
    """A model of format 1 has fewer poses, finds no heads, and has one logit of "held" where there are now three."""
    (own := layer.get_parameter("weight")).data.zero_()[: len(weight)] = weight
    biases = torch.full((len(own),), UNLIKELY)
    biases[: len(bias)] = bias
    if isinstance(layer, nn.Linear) and len(bias) == 1:
        biases[1] = 0
    layer.bias = nn.Parameter(biases, own.requires_grad)


def from_int8(name: str, path: Path) -> Graph:
    """One of the four networks, with the file's weights, and ready to be exported again."""
    graph = _UNTRAINED[name]()
    metadata = Model(path, graph.kind).metadata
    if json.loads(metadata.get("taught", "{}")):
        raise HandcueError(f"{path}: a model with taught classes cannot be trained further; start from its parent")
    graph.metadata |= {key: metadata[key] for key in _INHERITED if key in metadata}
    _without_batch_norms(graph)
    try:
        for layer, (weight, bias) in _layers(path).items():
            _load(graph.get_submodule(layer), weight, bias)
    except (AttributeError, KeyError, RuntimeError) as error:
        raise HandcueError(f"{path}: its layers are not those of a {graph.kind} that Handcue can train") from error
    for part in _EARLY[name]:
        graph.get_submodule(f"network.{part}").requires_grad_(False)
    return graph.eval()
