"""A skeleton-guided image-to-image GAN in the manner of GestureGAN, on hand crops.

True pairs are rare, so a hand with its pose hidden, plus its own skeleton, makes one.
"""

from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from handcue import assets
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.files import replacing
from handcue.training.data import skeleton
from handcue.training.data.items import Subject
from handcue.training.engine.loop import ADAM_FOR_GANS, Plan, load_checkpoint
from handcue.training.engine.run import Run, Split
from handcue.training.gan import adversarial
from handcue.training.models.backbone import Backbone
from handcue.training.models.networks import Batch
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import Sample
from handcue.training.synthesis import pasting
from handcue.training.synthesis.webcam_faults import relight

SHIPPED = assets.FOLDER / "generator.pt"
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


def pair_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """Another hand's shape is hidden too, so that the hole says nothing of the pose."""

    def jointed(shares: dict[str, float]) -> Subject:
        while not (subject := corpus.subject(rng, shares))[1].has_joints or subject[1].box.side < rng.uniform(36, 72):
            shares = {**shares, "drawn": shares["drawn"] * 1.1}  # the data may have no joints at all
        return subject

    labelled, annotation = jointed({"frame": 0.35, "crop": 0.63, "drawn": 0.01})
    centre, hand_px = (
        skeleton.SIZE / 2 + rng.normal(0, 2, 2),
        skeleton.SIZE / skeleton.CONTEXT * rng.uniform(0.75, 1.05),
    )
    if labelled.matte is None:
        image, annotation = scenes.Stage(corpus, (labelled, annotation), skeleton.SIZE, rng).film(centre, hand_px)
    else:  # in its own surroundings, or the generator would learn to paint seams
        affine = scenes.placement(annotation, scenes.orient(annotation, rng)[0], centre, hand_px)
        image, annotation = (
            pasting.warp(labelled.image, affine, skeleton.SIZE, cv2.BORDER_REPLICATE),
            annotation.moved(affine),
        )
    image = relight(image, rng) if rng.random() < 0.3 else image
    other = skeleton.fitted_to(jointed({"frame": 0.3, "crop": 0.7, "drawn": 0.01})[1].points, annotation.points)
    return {"condition": condition(image, annotation.points, annotation.points, other), "image": image}


def _planes(images: Tensor) -> Tensor:
    return images.permute(0, 3, 1, 2).float() / 127.5 - 1


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def _doubling(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, 4 * outputs, 1), nn.PixelShuffle(2))


class Generator(nn.Module):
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
    def redraw(self, conditions: list[Image]) -> np.ndarray:
        painted = self.eval()(torch.from_numpy(np.stack(conditions)))
        return ((painted + 1) * 127.5).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous().numpy()


class _Critic(nn.Module):
    """Judges patches of a picture, given its skeleton."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(adversarial.discriminator_layers(6, (32, 64, 128)), nn.Conv2d(128, 1, 3))

    def forward(self, image: Tensor, skeletons: Tensor) -> Tensor:
        return self.layers(torch.cat([image, skeletons], 1))


class GestureGan(nn.Module):
    """Pixel, perceptual and adversarial losses."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.generator, self.critic = Generator(), _Critic()
        self.eye = Backbone(1, pretrained).stem.requires_grad_(False)

    def forward(self, batch: Batch) -> Tensor:
        real, fake = _planes(batch["image"]), self.generator(batch["condition"])
        pixels = (fake - real).abs().mean((1, 2, 3))
        seen_real, seen_fake = (self.eye((image + 1) * 127.5) for image in (real, fake))
        perceptual = (seen_fake - seen_real).abs().mean((1, 2, 3)) / seen_real.mean().clamp(min=1e-3)
        critic, fooling = adversarial.losses(self.critic, real, fake, _planes(batch["condition"])[:, 3:6])
        return torch.stack([10 * pixels + 2 * perceptual + 0.15 * fooling + critic, pixels, perceptual, critic], 1)


PLAN = Plan(
    "gesture_gan", pair_sample, epochs=14, epoch_samples=4800, batch=16, learning_rate=1e-3, optimizer=ADAM_FOR_GANS,
    mines=False, adversarial=True, metrics=("pixels", "perceptual", "critic"),
)  # fmt: skip


def train(run: Run, split: Split) -> None:
    run.fit(gan := GestureGan(run.setup.pretrained), PLAN, split)
    with replacing(run.setup.out / SHIPPED.name) as aside, aside.open("wb") as file:
        torch.save(gan.generator.half().state_dict(), file)


def load(path: Path = SHIPPED) -> Generator:
    generator = Generator()
    try:
        generator.load_state_dict(load_checkpoint(path))
    except RuntimeError as error:
        raise HandcueError(f"{path}: a generator of another shape; choose another --out folder") from error
    return generator.eval()
