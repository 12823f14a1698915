"""The networks of the HaCk paper: its conditional GAN, its three-convolution CNN, and VGG16 with self-attention."""

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from handcue.training.gan import adversarial
from handcue.training.models.networks import Batch, Classifier
from handcue.training.samplers.samples import Sample
from handcue.training.studies.hack import silhouettes
from handcue.training.studies.hack.silhouettes import CLASSES, Masks

NOISE = 16
CLASS_GAIN = NOISE**0.5  # gives the one-hot class the same norm as the noise
VGG_LAYERS, VGG_SIZE = 24, 48  # up to its fourth pooling, and the side of its input


def noisy_sample(masks: Masks, rng: np.random.Generator, negative: bool) -> Sample:
    return {**silhouettes.augmented_sample(masks, rng, negative), "noise": rng.standard_normal(NOISE, np.float32)}


class _Discriminator(nn.Module):
    """Has a real-or-fake output for each class, and uses that of the sample's class."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            adversarial.discriminator_layers(1, (12, 24, 48, 96)), nn.Flatten(), nn.Linear(96 * 16, len(CLASSES))
        )

    def forward(self, image: Tensor, classes: Tensor) -> Tensor:
        return (self.layers(image) * classes).sum(1, keepdim=True)


class ConditionalGan(nn.Module):
    """A VAE-GAN: in training, the noise encodes a real mask that it must redraw. That prevents mode collapse."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = [nn.Linear(NOISE + len(CLASSES), 96 * 16), nn.Unflatten(1, (96, 4, 4))]
        for before, after in ((96, 48), (48, 24), (24, 16)):
            layers += [nn.BatchNorm2d(before), nn.ReLU(), nn.ConvTranspose2d(before, after, 4, 2, 1)]
        self.generator = nn.Sequential(
            *layers, nn.ReLU(), nn.Conv2d(16, 4, 3, padding=1), nn.PixelShuffle(2), nn.Tanh()
        )
        self.discriminator = _Discriminator()
        self.encoder = nn.Sequential(
            nn.AvgPool2d(2),
            adversarial.discriminator_layers(1, (16, 32, 64)),
            nn.Flatten(),
            nn.Linear(64 * 16, 2 * NOISE),
        )

    def _fake(self, noise: Tensor, classes: Tensor) -> Tensor:
        return self.generator(torch.cat([noise, CLASS_GAIN * classes], 1))

    def forward(self, batch: Batch) -> Tensor:
        real, classes = batch["image"].permute(0, 3, 1, 2) / 127.5 - 1, batch["possible"].float()
        mean, log_variance = self.encoder(real).chunk(2, 1)
        fake = self._fake(mean + batch["noise"] * (log_variance / 2).exp(), classes)
        kl_divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(1) / 2
        reconstruction = (fake - real).square().mean((1, 2, 3))
        discriminator, generator = adversarial.losses(self.discriminator, real, fake, classes)
        total = discriminator + 0.3 * generator + 20 * reconstruction + 0.1 * kl_divergence
        return torch.stack([total, discriminator, generator], 1)

    @torch.no_grad()
    def generate(self, count: int, seed: int) -> Masks:
        classes = torch.arange(count) % len(CLASSES)
        noise = torch.randn(count, NOISE, generator=torch.Generator().manual_seed(seed))
        parts = zip(noise.split(256), torch.eye(len(CLASSES))[classes].split(256), strict=True)
        images = torch.cat([((self._fake(*part)[:, 0] + 1) * 127.5).round().byte() for part in parts])
        return Masks(images.numpy(), classes.numpy())


class _WithErrors(Classifier):
    """Also gives the paper's MSE and MAE, of the probabilities."""

    def forward(self, batch: Batch) -> Tensor:
        logits = self.logits(batch["image"])
        error = logits.softmax(1) - batch["possible"].float()
        return torch.stack([self.loss(logits, batch), error.square().mean(1), error.abs().mean(1)], 1)


class PaperCnn(_WithErrors):
    def __init__(self) -> None:
        super().__init__()
        convs = (nn.Conv2d(1, 32, 5, 2), nn.Conv2d(32, 64, 3), nn.Conv2d(64, 64, 3))
        hidden = (nn.Linear(inputs, 128) for inputs in (64 * 2 * 2, 128, 128))
        self.layers = nn.Sequential(
            *(nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels), nn.ReLU(), nn.MaxPool2d(2)) for conv in convs),
            nn.Flatten(),
            *(nn.Sequential(linear, nn.ReLU()) for linear in hidden),
            nn.Dropout(0.2),
            nn.Linear(128, len(CLASSES)),
        )

    def logits(self, image: Tensor) -> Tensor:
        return self.layers(image.permute(0, 3, 1, 2).float())


@torch.no_grad()
def vgg_features(masks: Masks, pretrained: bool) -> Masks:
    """VGG16's convolutions stay frozen, so each mask passes through them once."""
    layers = timm.create_model("vgg16.tv_in1k", pretrained=pretrained).get_submodule("features")
    frozen = nn.Sequential(*list(layers.children())[:VGG_LAYERS]).eval()
    small = functional.interpolate(torch.from_numpy(masks.images)[:, None] / 255, VGG_SIZE, mode="area")
    batches = tqdm(small.split(32), "VGG16's features", leave=False, disable=False, mininterval=5)
    maps = [frozen((batch.expand(-1, 3, -1, -1) - 0.45) / 0.225) for batch in batches]
    return Masks(torch.cat(maps).flatten(2).transpose(1, 2).numpy(), masks.classes)


class VggAttention(_WithErrors):
    """Self-attention between the cells of VGG16's map, then the classifier."""

    def __init__(self) -> None:
        super().__init__()
        cells, width = (VGG_SIZE // 16) ** 2, 64
        self.narrow = nn.Sequential(nn.LayerNorm(512), nn.Dropout(0.2), nn.Linear(512, width))
        self.positions = nn.Parameter(torch.zeros(cells, width))
        self.attention = nn.MultiheadAttention(width, 4, batch_first=True)
        self.classes = nn.Sequential(nn.Flatten(), nn.ReLU(), nn.Dropout(0.2), nn.Linear(cells * width, len(CLASSES)))

    def logits(self, image: Tensor) -> Tensor:
        cells = self.narrow(image[..., 0]) + self.positions
        return self.classes(cells + self.attention(cells, cells, cells, need_weights=False)[0])
