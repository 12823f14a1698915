"""Fine-tunes a shipped int8 3D-CNN, with itself as the teacher so that no gesture is forgotten."""

import copy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from handcue.inference.gestures import NONE
from handcue.inference.models.runtime import Model
from handcue.training.data.labels import POSES, possible
from handcue.training.engine.loop import Plan
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Batch, Reader, pose_loss
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import Sample
from handcue.training.samplers.sequences import sequence_sample


def from_int8(path: Path) -> Cnn3d:
    """The network with the file's weights. Export folded each batch norm away, so here it only adds the bias."""
    Model(path, "3D-CNN")
    graph, network = onnx.load(path).graph, Cnn3d(Reader(pretrained=False))
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, scale = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = levels * scale.reshape(-1, *[1] * (levels.ndim - 1))
    convs = {node.input[1].partition(".weight")[0]: node.input[1:] for node in graph.node if node.op_type == "Conv"}
    for (name, layer), (_, following) in pairwise([*network.named_modules(prefix="network"), ("", nn.Identity())]):
        if isinstance(layer, nn.Linear):
            layer.load_state_dict({part: stored[f"{name}.{part}"] for part in ("weight", "bias")})
        elif name in convs:
            weight, *bias = (stored[part] for part in convs[name])  # export drops a bias of zeros
            layer.get_parameter("weight").data.copy_(weight)
            if isinstance(following, nn.BatchNorm2d | nn.BatchNorm3d):
                following.reset_parameters()
                layer = following
            layer.get_parameter("bias").data.copy_(torch.as_tensor(sum(bias)))
    return network.eval()


class Student(nn.Module):
    def __init__(self, network: Cnn3d, dropped: frozenset[str]) -> None:
        super().__init__()
        self.network, self.teacher = network, copy.deepcopy(network).requires_grad_(False)
        for part in (network.change, network.travel):
            part.requires_grad_(False)
        self.dropped = nn.Buffer(torch.tensor([pose in dropped for pose in POSES]))
        self.no_gesture = nn.Buffer(torch.tensor(possible(NONE)))

    def train(self, mode: bool = True) -> "Student":
        return super().train(False)  # there are no batch statistics left to keep

    def forward(self, batch: Batch) -> Tensor:
        logits, held, _ = self.network.predict(batch["image"], batch["motion"])
        with torch.no_grad():
            taught, taught_held, _ = self.teacher.predict(batch["image"], batch["motion"])
        given_up = (batch["possible"] & self.dropped).any(1, keepdim=True)
        allowed = (batch["possible"] & ~self.dropped) | (given_up & self.no_gesture)
        # The teacher's answer, among the poses that the label allows: it is followed only where it is right.
        target = taught.masked_fill(~allowed, -1e4).softmax(1)
        imitation = functional.kl_div(logits.log_softmax(1), target, reduction="none").sum(1)
        held_loss = functional.binary_cross_entropy_with_logits(held, taught_held.sigmoid(), reduction="none")
        return torch.where(batch["is_new"], pose_loss(logits, allowed, smoothing=0), imitation) + held_loss


@dataclass(frozen=True)
class Mixture:
    """Corpora and their shares. What is left of the whole comes from `usual`."""

    usual: Corpus
    added: tuple[tuple[Corpus, float], ...] = ()

    def draw(self, rng: np.random.Generator) -> Corpus:
        ends = np.cumsum([share for _, share in self.added])
        return [*(corpus for corpus, _ in self.added), self.usual][np.searchsorted(ends, rng.random())]


def mixed_sample(mixture: Mixture, rng: np.random.Generator, negative: bool) -> Sample:
    corpus = mixture.draw(rng)
    sample = sequence_sample(corpus, rng, negative)
    return {**sample, "is_new": np.array(corpus is not mixture.usual)}


PLAN = Plan(
    "hardened", mixed_sample, epochs=5, epoch_samples=3200, batch=32, learning_rate=2e-4, weight_decay=0, mines=False
)
