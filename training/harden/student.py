"""Fine-tunes a 3D-CNN with its old self as the teacher, so that no gesture is forgotten."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.inference.gestures import NONE
from handcue.training.data.poses import POSES, possible
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Batch, pose_loss


def _kl_divergence(logits: Tensor, wanted_logits: Tensor) -> Tensor:
    return functional.kl_div(logits.log_softmax(1), wanted_logits.softmax(1), reduction="none").sum(1)


class Student(nn.Module):
    """Learns new samples from their labels, and the usual ones from the teacher. A dropped gesture becomes none."""

    def __init__(self, network: Cnn3d, dropped: frozenset[str]) -> None:
        super().__init__()
        self.network, self.teacher = network, copy.deepcopy(network).requires_grad_(False)
        for part in (network.backbone.fine, network.change, network.travel):
            part.requires_grad_(False)
        self.dropped = nn.Buffer(torch.tensor([pose in dropped for pose in POSES]))
        self.no_gesture = nn.Buffer(torch.tensor(possible(NONE)))

    def train(self, mode: bool = True) -> "Student":
        return super().train(False)  # export folded the batch statistics into the weights

    def forward(self, batch: Batch) -> Tensor:
        logits, movement, _ = self.network.predict(batch["image"], batch["motion"])
        with torch.no_grad():
            old_logits, old_movement, _ = self.teacher.predict(batch["image"], batch["motion"])
        is_dropped = (batch["possible"] & self.dropped).any(1, keepdim=True)
        allowed = (batch["possible"] & ~self.dropped) | (is_dropped & self.no_gesture)
        # The teacher is followed only among the poses that the label allows, so its mistakes are not copied.
        imitation = _kl_divergence(logits, old_logits.masked_fill(~allowed, -1e4))
        poses = torch.where(batch["is_new"], pose_loss(logits, allowed, smoothing=0), imitation)
        return poses + _kl_divergence(movement, old_movement)
