"""Each network's loss when it is trained further: from the labels, and from its old self where that was right."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from handcue.inference.gestures import NO_HAND
from handcue.training.data.poses import POSES
from handcue.training.export.graphs import Cnn3dGraph, FinderGraph, Graph, TrackerGraph, VerifierGraph
from handcue.training.models.networks import Batch, keypoint_loss, pose_loss

IMITATION = 0.5  # the teacher's share of the loss, where it agrees with the label of a hand


class _Scaled(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.scale = nn.Buffer(weight.square().mean(tuple(range(1, weight.ndim)), keepdim=True).sqrt().clamp(min=1e-6))

    def forward(self, unit_weight: Tensor) -> Tensor:
        return unit_weight * self.scale

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight / self.scale


@contextmanager
def unit_filters(network: nn.Module) -> Iterator[None]:
    """With the batch norms folded in, filters differ a thousandfold in size. Meanwhile, each is learned at size 1."""
    layers = [
        layer
        for layer in network.modules()
        if isinstance(layer, nn.Conv2d | nn.Conv3d | nn.Linear) and layer.weight.requires_grad
    ]
    for layer in layers:
        parametrize.register_parametrization(layer, "weight", _Scaled(layer.weight.detach()))
    try:
        yield
    finally:
        for layer in layers:
            parametrize.remove_parametrizations(layer, "weight")


class Student(nn.Module):
    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.graph = graph

    def train(self, mode: bool = True) -> "Student":
        return super().train(False)  # no dropout: the teacher keeps it from overfitting

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def forward(self, batch: Batch) -> Tensor:
        return self.loss(batch) * batch["weight"]

    def pose_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        to_outputs, old, possible = self.graph.to_outputs, batch["old_scores"], batch["possible"]
        was_right = (possible.float() @ to_outputs).gather(1, old.argmax(1, keepdim=True))[:, 0] > 0
        scores = logits.float().softmax(1) @ to_outputs
        imitation = functional.kl_div((scores + 1e-7).log(), old, reduction="none").sum(1)
        share = IMITATION * (was_right & ~possible[:, POSES.index(NO_HAND)])
        return torch.lerp(pose_loss(logits + batch.get("bias", 0), possible), imitation, share)


class FinderStudent(Student):
    graph: FinderGraph

    def loss(self, batch: Batch) -> Tensor:
        """The teacher speaks where the labels do not."""
        logits, boxes = self.graph.network.predict(batch["image"])
        unknown = (1 - batch["counted"]) * (batch["heat"] == 0)
        drift = ((logits.sigmoid() - batch["old_heat"]).square() * unknown).sum((1, 2, 3))
        return self.graph.network.loss(logits, boxes, batch) + drift


class TrackerStudent(Student):
    graph: TrackerGraph

    def loss(self, batch: Batch) -> Tensor:
        points, logits = self.graph.network.predict(batch["image"])
        return self.pose_loss(logits, batch) + keypoint_loss(points, batch, *self.graph.network.POINT_WEIGHTS)


class VerifierStudent(Student):
    graph: VerifierGraph

    def loss(self, batch: Batch) -> Tensor:
        return self.pose_loss(self.graph.network.pose(self.graph.network.embedding(batch["image"])), batch)


class Cnn3dStudent(Student):
    graph: Cnn3dGraph

    def loss(self, batch: Batch) -> Tensor:
        logits, movement, _ = self.graph.network.predict(batch["image"], batch["motion"])
        return self.pose_loss(logits, batch) + functional.cross_entropy(movement, batch["movement"], reduction="none")
