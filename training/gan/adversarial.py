"""The two losses of a GAN, built so that their sum trains both networks in the ordinary loop."""

from itertools import pairwise

from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional


def discriminator_layers(inputs: int, widths: tuple[int, ...]) -> nn.Sequential:
    """Each layer halves the picture's side."""
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *widths)):
        layers += [nn.Conv2d(before, after, 4, 2, 1), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers)


def losses(discriminator: nn.Module, real: Tensor, fake: Tensor, *condition: Tensor) -> tuple[Tensor, Tensor]:
    """Binary cross-entropy for each sample: the discriminator's, and the generator's.

    The gradient of each reaches only its own network's weights.
    """
    frozen = {name: weight.detach() for name, weight in discriminator.named_parameters()}
    on_real, on_fake = discriminator(real, *condition), discriminator(fake.detach(), *condition)
    fooled = functional_call(discriminator, frozen, (fake, *condition))
    own = functional.softplus(-on_real) + functional.softplus(on_fake)
    return own.flatten(1).mean(1), functional.softplus(-fooled).flatten(1).mean(1)
