"""The motion model: convolutions over time, on a hand's shape, its joints' steps and its path."""

import torch
from torch import Tensor, nn

from handcue.inference.models.motion import JOINTS, MOTIONS, STEPS
from handcue.training.models.networks import Batch, pose_loss

WIDTH = 48


def _block(inputs: int, kernel: int, stride: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv1d(inputs, WIDTH, kernel, stride, bias=False), nn.BatchNorm1d(WIDTH), nn.ReLU())


class MotionNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.over_time = nn.Sequential(
            _block(4 * len(JOINTS) + 3, 2, 1), _block(WIDTH, 4, 2), _block(WIDTH, 4, 2), nn.Flatten(), nn.Dropout(0.1)
        )
        self.classes = nn.Sequential(nn.Linear(WIDTH * (STEPS // 4 - 2) + 2, WIDTH), nn.ReLU())
        self.last = nn.Linear(WIDTH, len(MOTIONS))

    def logits(self, joints: Tensor, seen: Tensor, below: Tensor) -> Tensor:
        """Lengths become hand sizes here, so the joints may be in any unit."""
        size = (joints.amax(2) - joints.amin(2)).amax(2).mean(1) + 1e-6
        joints = joints / size[:, None, None, None]
        centres = joints.mean(2, keepdim=True)
        shapes = 3 * (joints - centres)[:, 1:].flatten(2)
        steps = (3 * (joints[:, 1:] - joints[:, :-1])).tanh().flatten(2)
        path = (centres[:, 1:, 0] - centres[:, -1:, 0]).tanh()
        rows = torch.cat([shapes, 2 * steps, path, torch.ones_like(path[..., :1])], 2) * seen[:, 1:, None]
        features = self.over_time(rows.transpose(1, 2))
        return self.last(self.classes(torch.cat([features, below.clamp(-1.5, 4.0)], 1)))

    def forward(self, batch: Batch) -> Tensor:
        return pose_loss(self.logits(batch["joints"], batch["seen"], batch["below"]), batch["possible"], 0.001)
