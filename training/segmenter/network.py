"""The segmenter: the shared MobileNetV4 trunk, and a thin decoder that climbs back to half the input's size."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.training.export.graphs import Graph
from handcue.training.models.backbone import COARSE_CHANNELS, FINE_CHANNELS, Backbone, conv_block
from handcue.training.models.networks import Batch
from handcue.training.samplers.samples import Sample
from handcue.training.segmenter.sampler import STRIDE

SIZE = 200  # the square root of the input's area: 160 x 256 for 16:9
RIGHT_SHARE = 0.95  # of a picture's pixels, for its mask to count as right


class _Up(nn.Module):
    """Doubles the size of the features, and adds the trunk's own of that size."""

    def __init__(self, skipped: int, channels: int, outputs: int) -> None:
        super().__init__()
        self.skip = conv_block(skipped, channels)
        self.mix = nn.Sequential(conv_block(channels, channels, 3, groups=channels), conv_block(channels, outputs))

    def forward(self, coarse: Tensor, skipped: Tensor) -> Tensor:
        return self.mix(functional.interpolate(coarse, scale_factor=2, mode="bilinear") + self.skip(skipped))


class Segmenter(nn.Module):
    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone = Backbone(2, pretrained)
        self.context = nn.Sequential(
            conv_block(COARSE_CHANNELS, 96), conv_block(96, 96, 5, groups=96), conv_block(96, 64)
        )
        self.ups = nn.ModuleList([_Up(FINE_CHANNELS, 64, 32), _Up(64, 32, 16), _Up(32, 16, 16)])
        self.cells = nn.Conv2d(16, (4 // STRIDE) ** 2, 1)

    def predict(self, image: Tensor) -> Tensor:
        """Logits, N x height x width."""
        skips = [self.backbone.stem(image.permute(0, 3, 1, 2).float())]
        for stage in self.backbone.fine:
            skips.append(stage(skips[-1]))
        features = self.context(self.backbone.coarse(skips[-1]))
        for up, skipped in zip(self.ups, reversed(skips), strict=True):
            features = up(features, skipped)
        return functional.pixel_shuffle(self.cells(features).float(), 4 // STRIDE)[:, 0]

    def forward(self, batch: Batch) -> Tensor:
        """For each sample: the loss, and one minus the IoU."""
        logits, person, weight = self.predict(batch["image"]), batch["person"], batch["weight"]

        def missed(found: Tensor) -> Tensor:
            both, either = found * person, found + person - found * person
            return 1 - ((both * weight).sum((1, 2)) + 100) / ((either * weight).sum((1, 2)) + 100)

        entropy = functional.binary_cross_entropy_with_logits(logits, person, weight, reduction="none").mean((1, 2))
        return torch.stack([entropy + 0.5 * missed(logits.sigmoid()), missed((logits > 0).float())], 1)


class SegmenterGraph(Graph):
    kind, size, labels, outputs = "segmenter", SIZE, ("person",), ("logits",)
    free_axes, stride = ((1, 32), (2, 32)), STRIDE

    def __init__(self, network: Segmenter) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor]:
        return (self.network.predict(image),)

    def is_right(self, outputs: list[np.ndarray], sample: Sample) -> bool:
        return bool(np.mean((outputs[0][0] > 0) == (sample["person"] > 0.5)) > RIGHT_SHARE)
