"""The 64 px generator whose weights are shipped until those of the 96 px one replace them."""

from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from handcue.inference.geometry import Image
from handcue.training.data import skeleton
from handcue.training.gan import canvas

HOLE_WIDTH = 0.46  # palm lengths


def condition(crop_bgr: Image, old: np.ndarray, new: np.ndarray, also_hidden: np.ndarray | None = None) -> Image:
    """Eight channels: the crop with the new hand in flat skin over the hidden old one; skeleton; outline; hole."""
    hole = np.maximum.reduce([skeleton.outline(j, HOLE_WIDTH) for j in (old, new, also_hidden) if j is not None]) > 0
    spots = np.concatenate([old, (old[skeleton.PALM] + old[0]) / 2]).astype(int).clip(0, skeleton.SIZE - 1)
    skin, covered = np.median(crop_bgr[spots[:, 1], spots[:, 0]], axis=0), skeleton.outline(new)
    sketch = crop_bgr.copy()
    sketch[hole] = crop_bgr[~hole].mean(0) if not hole.all() else 128
    sketch[covered > 127] = skin
    return np.dstack([sketch, skeleton.draw(new), covered, hole * np.uint8(255)])


def _planes(images: Tensor) -> Tensor:
    return images.permute(0, 3, 1, 2).float() / 127.5 - 1


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def _doubling(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, 4 * outputs, 1), nn.PixelShuffle(2))


class Inpainter(nn.Module):
    """A U-Net that paints inside the hole, and leaves the rest as it is."""

    def __init__(self) -> None:
        super().__init__()
        widths = (48, 96, 160, 208)
        self.down = nn.ModuleList(_layer(before, after, 2) for before, after in pairwise((8, *widths)))
        self.middle = _layer(widths[-1], widths[-1])
        self.widen = nn.ModuleList(_doubling(deep, fine) for fine, deep in pairwise(widths))
        self.up = nn.ModuleList(nn.Sequential(_layer(width, width), _layer(width, width)) for width in widths[:-1])
        self.paint = nn.Sequential(nn.Conv2d(widths[0], 12, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, conditions: Tensor) -> Tensor:
        features = given = _planes(conditions)
        skips = [features := layer(features) for layer in self.down]
        features = features + self.middle(features)
        for skip, widen, up in list(zip(skips, self.widen, self.up, strict=False))[::-1]:
            features = skip + widen(features)
            features = features + up(features)
        return given[:, :3] + 0.3 * self.paint(features) * (given[:, 7:] > 0)

    @torch.no_grad()
    def redraw(self, clips: list[list[dict[str, Image]]]) -> np.ndarray:
        scale, small = skeleton.SIZE / canvas.SIZE, (skeleton.SIZE, skeleton.SIZE)
        conditions = [
            condition(cv2.resize(frame["image"], small, interpolation=cv2.INTER_AREA), *(clip[-1]["joints"] * scale))
            for clip in clips
            for frame in clip
        ]
        painted = nn.functional.interpolate(self(torch.from_numpy(np.stack(conditions))), canvas.SIZE, mode="bicubic")
        return ((painted + 1) * 127.5).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous().numpy()
