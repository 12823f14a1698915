"""Both players of a GAN in one loss, so that the ordinary loop trains them together."""

from itertools import pairwise

from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional


def critic_layers(inputs: int, widths: tuple[int, ...]) -> nn.Sequential:
    """Each halves the picture."""
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *widths)):
        layers += [nn.Conv2d(before, after, 4, 2, 1), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers)


def losses(critic: nn.Module, real: Tensor, fake: Tensor, *condition: Tensor) -> tuple[Tensor, Tensor]:
    """Binary cross-entropy for each sample: the critic's, which reaches only its weights, and the generator's."""
    frozen = {name: weight.detach() for name, weight in critic.named_parameters()}
    on_real, on_fake = critic(real, *condition), critic(fake.detach(), *condition)
    fooled = functional_call(critic, frozen, (fake, *condition))
    own = functional.softplus(-on_real) + functional.softplus(on_fake)
    return own.flatten(1).mean(1), functional.softplus(-fooled).flatten(1).mean(1)
