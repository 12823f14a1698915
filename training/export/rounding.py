"""Rounds a network's weights to int8's levels so that each rounding error is made up for by the weights after it.

This is the method of GPTQ (Frantar et al., 2022). Plain rounding to seven bits costs these small networks a point.
"""

import copy
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.training.export.graphs import Graph

LEVELS = 64  # either side of zero, as onnxruntime's reduced range has it
DAMPING = 1e-3


def _rounded(weight: Tensor, moments: Tensor) -> Tensor:
    """`moments` is groups x inputs x inputs. Each filter keeps its largest weight, and so its scale."""
    groups, inputs, _ = moments.shape
    given = weight.reshape(groups, -1, inputs).double()
    step, kept = given.abs().amax(2).clamp(min=1e-30) / LEVELS, given.abs().argmax(2)
    damping = DAMPING * moments.diagonal(0, 1, 2).mean(1)[:, None, None] + 1e-9
    spread = torch.linalg.cholesky(torch.linalg.inv(moments + damping * torch.eye(inputs)), upper=True)
    filters = given.clone()
    for column in range(inputs):
        nearest = (filters[..., column] / step).round().clamp(-LEVELS, LEVELS) * step
        error = filters[..., column] - torch.where(kept == column, given[..., column], nearest)
        filters -= error[..., None] * (spread[:, column] / spread[:, column, column, None])[:, None]
    return filters.reshape(weight.shape)


@torch.no_grad()
def with_rounded_weights(network: Graph, calibration: Iterable[dict[str, np.ndarray]]) -> Graph:
    moments: dict[nn.Module, Any] = defaultdict(float)

    def note(conv: Any, given: tuple[Tensor]) -> None:
        patches = functional.unfold(given[0], conv.kernel_size, conv.dilation, conv.padding, conv.stride)
        patches = patches.transpose(0, 1).flatten(1).unflatten(0, (conv.groups, -1)).double()
        moments[conv] += patches @ patches.mT

    network = copy.deepcopy(network)
    hooks = [layer.register_forward_pre_hook(note) for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    for inputs in calibration:
        network(*map(torch.from_numpy, inputs.values()))
    for hook in hooks:
        hook.remove()
    for conv, summed in moments.items():
        weight = conv.get_parameter("weight")
        weight.copy_(_rounded(weight, summed))
    return network
