"""The 3D-CNN: the reader's trunk on each frame, then convolutions over time and space on its small maps."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from handcue.inference.models.cnn3d import MOVEMENTS
from handcue.inference.ring import FRAMES
from handcue.training.models.backbone import COARSE_CHANNELS
from handcue.training.models.networks import EMBEDDING, Batch, Reader, pose_loss


def _block(inputs: int, outputs: int, kernel: tuple[int, int, int]) -> nn.Sequential:
    return nn.Sequential(nn.Conv3d(inputs, outputs, kernel, bias=False), nn.BatchNorm3d(outputs), nn.ReLU())


class Cnn3d(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.backbone, self.pose = reader.backbone.requires_grad_(False), reader.pose
        for part in (self.backbone.fine, self.backbone.coarse):
            part.requires_grad_(True)
        # The reader's last layer, spread over the four frames: on a still hand it starts out giving the same answer.
        conv, norm = reader.widen.eval()[:2]
        assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        flat = fuse_conv_bn_eval(conv, norm)
        self.widen = nn.Conv3d(COARSE_CHANNELS, EMBEDDING, (FRAMES, 1, 1))
        spread = flat.weight[:, :, None].repeat(1, 1, FRAMES, 1, 1) / FRAMES
        self.widen.load_state_dict({"weight": spread, "bias": flat.bias})
        self.change = nn.Sequential(_block(COARSE_CHANNELS, 32, (2, 1, 1)), _block(32, 32, (FRAMES - 1, 3, 3)))
        pairs = self.change.get_parameter("0.0.weight").data
        pairs[:, :, 1] = -pairs[:, :, 0]  # start as differences between frames
        self.travel = nn.Sequential(nn.Linear(3 * FRAMES, 32), nn.ReLU())
        self.held = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, len(MOVEMENTS)))

    def train(self, mode: bool = True) -> "Cnn3d":
        super().train(mode)
        self.backbone.eval()  # four views of one hand make poor batch statistics
        return self

    def over_time(self, features: Tensor, motion: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From N x channels x frames x rows x columns: logits of the poses and the MOVEMENTS, and the embedding."""
        embedding = self.widen(features).relu().mean((2, 3, 4))
        clues = torch.cat([self.change(features).flatten(1), self.travel(motion.flatten(1) * 8)], 1)
        return self.pose(embedding), self.held(clues) * 3, embedding

    def predict(self, images: Tensor, motion: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.backbone(images.flatten(0, 1))[1].unflatten(0, (-1, FRAMES)).transpose(1, 2)
        return self.over_time(features, motion)

    def forward(self, batch: Batch) -> Tensor:
        logits, movement, _ = self.predict(batch["image"], batch["motion"])
        return pose_loss(logits, batch["possible"]) + functional.cross_entropy(
            movement, batch["movement"], reduction="none"
        )
