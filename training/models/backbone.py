"""The trunk that the finder, the tracker and the 3D-CNN start from: the first half of MobileNetV4."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"
FINE_CHANNELS, COARSE_CHANNELS = 96, 128  # at strides 16 and 32


def _frozen_stem(model: Any) -> nn.Sequential:
    """The first three layers, taking BGR from 0 to 255. They cost a third of a training step and gain little."""
    pairs = [(model.conv_stem, model.bn1), *((block.conv, block.bn1) for block in model.blocks[0])]
    convs = [fuse_conv_bn_eval(conv.eval(), norm.eval()) for conv, norm in pairs]
    mean, std = (torch.tensor(model.pretrained_cfg[key]).view(1, 3, 1, 1) for key in ("mean", "std"))
    first = convs[0]
    first.bias.data -= (first.weight.data * mean / std).sum((1, 2, 3))
    first.weight.data = (first.weight.data / std / 255).flip(1)
    return nn.Sequential(*(layer for conv in convs for layer in (conv, nn.ReLU(inplace=True))))


def _trim_kernels(blocks: nn.Module) -> None:
    """A 5 x 5 kernel on a 3 x 3 map is mostly padding, and slow."""
    for conv in blocks.modules():
        if isinstance(conv, nn.Conv2d) and conv.kernel_size == (5, 5):
            conv.weight = nn.Parameter(conv.weight.data[:, :, 1:4, 1:4].clone())
            conv.kernel_size, conv.padding = (3, 3), (1, 1)


def conv_block(inputs: int, outputs: int, kernel: int = 1, groups: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, groups=groups, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Backbone(nn.Module):
    """Maps uint8 pictures (N x H x W x BGR) to features at strides 16 and 32."""

    def __init__(self, coarse_blocks: int, pretrained: bool) -> None:
        super().__init__()
        model: Any = timm.create_model(PRETRAINED, pretrained=pretrained)
        self.stem = _frozen_stem(model).requires_grad_(not pretrained)
        self.fine = nn.Sequential(*model.blocks[1:3])
        self.coarse = nn.Sequential(*model.blocks[3][:coarse_blocks])
        _trim_kernels(self.coarse)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(self.stem(image.permute(0, 3, 1, 2).float()))
        return fine, self.coarse(fine)


class Merge(nn.Module):
    """Stride-16 features that also know the wider picture."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.fine, self.coarse = conv_block(FINE_CHANNELS, channels), conv_block(COARSE_CHANNELS, channels)
        self.mix = nn.Sequential(conv_block(channels, channels, 3, groups=channels), conv_block(channels, channels))

    def forward(self, fine: Tensor, coarse: Tensor) -> Tensor:
        return self.mix(self.fine(fine) + nn.functional.interpolate(self.coarse(coarse), scale_factor=2))
