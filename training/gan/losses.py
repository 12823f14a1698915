"""The losses of GestureGAN (Tang et al.): colour, identity, cycle and adversarial.

The data has few pictures of one person in two poses, so each hand is its own target: the generator redraws it from its
skeleton, turns it into another hand's pose, and turns that back.
"""

from typing import Any

import timm
import torch
from torch import Tensor, nn

from handcue.training.gan import adversarial, canvas
from handcue.training.gan.generator import Generator, as_planes
from handcue.training.models.backbone import PRETRAINED
from handcue.training.models.networks import Batch

COLOUR, IDENTITY, CYCLE, ADVERSARIAL = 5.0, 5.0, 3.0, 0.5  # the weights of the losses
DISCRIMINATOR_WIDTHS = (48, 96, 192, 192)


class _PerceptualDistance(nn.Module):
    """How far apart two pictures are in the early features of a frozen ImageNet network."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.network: Any = timm.create_model(PRETRAINED, pretrained=pretrained)
        self.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "_PerceptualDistance":
        return super().train(False)

    def _features(self, image: Tensor) -> list[Tensor]:
        rgb = image.flip(1) * 2.2 + 0.2  # as ImageNet is normalised
        return self.network.forward_intermediates(rgb, indices=[0, 1, 2, 3], stop_early=True, intermediates_only=True)

    def forward(self, fake: Tensor, real: Tensor) -> Tensor:
        distances = [
            (one - other).abs().mean((1, 2, 3)) / other.abs().mean().clamp(min=1e-3)
            for one, other in zip(self._features(fake), self._features(real), strict=True)
        ]
        return torch.stack(distances).mean(0)


def _colour_loss(fake: Tensor, real: Tensor) -> Tensor:
    """The L2 norm of each colour channel apart, so that an error in one does not scale another's gradient."""
    return ((fake - real).square().mean((2, 3)) + 1e-6).sqrt().mean(1)


class GestureGan(nn.Module):
    def __init__(self, pretrained: bool, adversarial_weight: float = ADVERSARIAL) -> None:
        super().__init__()
        self.generator, self.identity = Generator(), _PerceptualDistance(pretrained)
        self.discriminator = nn.Sequential(
            adversarial.discriminator_layers(3 + canvas.POSE_CHANNELS, DISCRIMINATOR_WIDTHS),
            nn.Conv2d(DISCRIMINATOR_WIDTHS[-1], 1, 3, padding=1),
        )
        self._adversarial_weight = adversarial_weight

    def forward(self, batch: Batch) -> Tensor:
        """For each sample: the whole loss, then its colour, identity, cycle and discriminator's parts."""
        real, own, goal, hole = as_planes(batch)
        appearance = self.generator.appearance(real, own)
        twice = (torch.cat([part, part]) for part in (real, hole))
        redrawn, turned = self.generator(*twice, torch.cat([own, goal]), appearance.repeat(2, 1)).chunk(2)
        turned_back = self.generator(turned, hole, own, self.generator.appearance(turned, goal))
        colour, identity = _colour_loss(redrawn, real), self.identity(redrawn, real)
        cycle = (turned_back - real).abs().mean((1, 2, 3))

        half = len(real) // 2  # the discriminator sees both kinds of fake, each with its skeleton
        fake = torch.cat([torch.cat([redrawn, own], 1)[:half], torch.cat([turned, goal], 1)[half:]])
        discriminator, fooling = adversarial.losses(self.discriminator, torch.cat([real, own], 1), fake)
        total = COLOUR * colour + IDENTITY * identity + CYCLE * cycle + self._adversarial_weight * fooling
        return torch.stack([total + discriminator, colour, identity, cycle, discriminator], 1)
