"""The generator: repaints a hand in a goal pose, in the skin and light that it had."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.inference.geometry import Image
from handcue.training.gan.canvas import POSE_CHANNELS

WIDTHS = (48, 96, 160, 224)
STYLE = 16  # numbers that describe a hand's skin, light and sharpness; too few to hold its pose


def as_planes(batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """From a batch of `canvas.inputs`: the picture from -1 to 1; its own pose, the goal and the hole from 0 to 1."""
    names = ("image", "own_pose", "goal_pose", "hole")
    image, own, goal, hole = (batch[name].permute(0, 3, 1, 2) / 255 for name in names)
    return 2 * image - 1, own, goal, (hole > 0).float()


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def _doubling(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, 4 * outputs, 1), nn.PixelShuffle(2))


def _mean_colour(image: Tensor, weight: Tensor) -> Tensor:
    return (image * weight).sum((2, 3), keepdim=True) / (weight.sum((2, 3), keepdim=True) + 1)


class _UpBlock(nn.Module):
    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.enlarge, self.restyle = _doubling(coarse, fine), nn.Linear(STYLE, 2 * fine)
        self.refine = nn.Sequential(_layer(fine, fine), _layer(fine, fine))

    def forward(self, features: Tensor, skip: Tensor, style: Tensor) -> Tensor:
        gain, shift = self.restyle(style)[..., None, None].chunk(2, 1)
        features = (skip + self.enlarge(features)) * (1 + gain) + shift
        return features + self.refine(features)


class Generator(nn.Module):
    """A U-Net that paints inside the hole. Of the old hand it is given only the appearance, never the shape."""

    def __init__(self) -> None:
        super().__init__()
        self.style = nn.Sequential(
            *(_layer(before, after, 2) for before, after in pairwise((3, 12, 24, 48))),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(48, STYLE),
            nn.Tanh(),
        )
        self.down = nn.ModuleList(_layer(before, after, 2) for before, after in pairwise((POSE_CHANNELS + 4, *WIDTHS)))
        self.middle = nn.Sequential(_layer(WIDTHS[-1], WIDTHS[-1]), _layer(WIDTHS[-1], WIDTHS[-1]))
        self.up = nn.ModuleList(_UpBlock(coarse, fine) for coarse, fine in pairwise(WIDTHS[::-1]))
        self.to_pixels = nn.Sequential(_doubling(WIDTHS[0], 16), nn.LeakyReLU(0.2), nn.Conv2d(16, 3, 3, padding=1))

    def appearance(self, image: Tensor, pose: Tensor) -> Tensor:
        """The hand's mean colour, then its style."""
        outline = pose[:, -1:]
        inner = -functional.max_pool2d(-outline, 3, 1, 1)  # the outline's edge may lie on the background
        return torch.cat([_mean_colour(image, inner).flatten(1), self.style(image * outline).float()], 1)

    def forward(self, image: Tensor, hole: Tensor, pose: Tensor, appearance: Tensor) -> Tensor:
        skin, style = appearance[:, :3, None, None], appearance[:, 3:]
        flat_hand = pose[:, -1:] * skin + (1 - pose[:, -1:]) * _mean_colour(image, 1 - hole)
        sketch = hole * flat_hand + (1 - hole) * image
        features = torch.cat([sketch, pose, hole], 1).contiguous(memory_format=torch.channels_last)
        *skips, features = [features := layer(features) for layer in self.down]
        features = features + self.middle(features)
        for block, skip in zip(self.up, skips[::-1], strict=True):
            features = block(features, skip, style)
        return sketch + 0.3 * hole * self.to_pixels(features)

    @torch.no_grad()
    def redraw(self, clips: list[list[dict[str, Image]]]) -> np.ndarray:
        """Every frame of every clip of `canvas.inputs`. A clip's frames share one appearance, against flicker."""
        frames, device = [frame for clip in clips for frame in clip], next(self.parameters()).device
        batch = {name: torch.from_numpy(np.stack([frame[name] for frame in frames])).to(device) for name in frames[0]}
        image, own, goal, hole = as_planes(batch)
        by_clip = self.eval().appearance(image, own).split(list(map(len, clips)))
        painted = self(image, hole, goal, torch.cat([clip.mean(0).expand_as(clip) for clip in by_clip]))
        return ((painted + 1) * 127.5).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()
