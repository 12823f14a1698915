"""From an exported 3D-CNN back to torch, to train it further."""

from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from handcue.inference.errors import HandcueError
from handcue.inference.models.runtime import Model
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Reader

UNLIKELY = -10.0  # the logit of a class that the file does not have


def _load_linear(layer: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    """A model of format 1 has fewer poses, and one logit of "held" against "passing" where there are now three."""
    layer.weight.data.zero_()[: len(weight)] = weight
    layer.bias.data.fill_(UNLIKELY)[: len(bias)] = bias
    if len(bias) == 1:
        layer.bias.data[1] = 0


def from_int8(path: Path) -> Cnn3d:
    """The network with the file's weights. Export folded each batch norm away, so here it only adds the bias."""
    if "taught" in Model(path, "3D-CNN").metadata:
        raise HandcueError(f"{path}: a model with taught classes cannot be trained further; start from its parent")
    graph, network = onnx.load(path).graph, Cnn3d(Reader(pretrained=False))
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, scale = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = levels * scale.reshape(-1, *[1] * (levels.ndim - 1))
    convs = {node.input[1].partition(".weight")[0]: node.input[1:] for node in graph.node if node.op_type == "Conv"}
    for (name, layer), (_, following) in pairwise([*network.named_modules(prefix="network"), ("", nn.Identity())]):
        if isinstance(layer, nn.Linear):
            _load_linear(layer, stored[f"{name}.weight"], stored[f"{name}.bias"])
        elif name in convs:
            weight, *bias = (stored[part] for part in convs[name])  # export drops a bias of zeros
            layer.get_parameter("weight").data.copy_(weight)
            if isinstance(following, nn.BatchNorm2d | nn.BatchNorm3d):
                following.reset_parameters()
                layer = following
            layer.get_parameter("bias").data.copy_(torch.as_tensor(sum(bias)))
    network.backbone.fine.requires_grad_(False)
    return network.eval()
