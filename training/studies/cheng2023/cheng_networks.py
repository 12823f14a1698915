"""The models of Cheng et al., and ours, for its four classes; and the samples that each of them takes."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import timm
import torch
from torch import Tensor, nn

from handcue.inference.geometry import Box, Image, letterbox, to_height
from handcue.inference.gestures import NONE
from handcue.inference.ring import FRAMES
from handcue.training.data.items import Subject
from handcue.training.engine.loop import Plan
from handcue.training.harden.student import Mixture
from handcue.training.models.networks import Classifier, Reader
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import READER_SIZE, Sample, as_tracked
from handcue.training.studies.cheng2023.published import Clip
from handcue.training.synthesis import pasting
from handcue.training.synthesis.webcam_faults import degrade, relight

CLASSES = (NONE, "hand_raise", "finger_raise", "thumb_up")
HEIGHT, WIDTH, TREMOR = 100, 132, 2
SGD = partial(torch.optim.SGD, momentum=0.9)
_SHARES = {"crop": 0.75, "frame": 0.25}


@dataclass(frozen=True)
class Material:
    mixture: Mixture
    clips: list[Clip]  # Jester's, at HEIGHT, where there are any


def class_of(pose: str) -> str:
    return pose if pose in CLASSES else NONE


def _labelled(image: np.ndarray, pose: str) -> Sample:
    return {"image": image, "possible": np.array([class_of(pose) == name for name in CLASSES])}


def _of_any_class(corpus: Corpus, rng: np.random.Generator) -> Subject:
    """Each class as often as the others: a weak model otherwise learns to answer "none"."""
    wanted, subjects = rng.choice(CLASSES), (corpus.subject(rng, _SHARES) for _ in range(20))
    return next((one for one in subjects if class_of(one[1].pose) == wanted), None) or corpus.subject(rng, _SHARES)


def frames_sample(material: Material, rng: np.random.Generator, negative: bool) -> Sample:
    """Four whole frames of a held pose, with the paper's flip, lighting, shift, turn and distance."""
    corpus = material.mixture.draw(rng)
    if material.clips and corpus is material.mixture.usual and rng.random() < 0.5:
        frames, pose = material.clips[rng.integers(len(material.clips))]
        strip = relight(np.vstack([cv2.resize(frame, (WIDTH, HEIGHT)) for frame in frames]), rng)
        return _labelled(strip.reshape(FRAMES, HEIGHT, WIDTH, 3)[:, :, :: rng.choice([-1, 1])].copy(), pose)
    stage = scenes.Stage(corpus, _of_any_class(corpus, rng), WIDTH + TREMOR, rng)
    scene = degrade(
        relight(stage.film(rng.uniform((25, 28), (WIDTH - 25, HEIGHT - 28)), pasting.log_uniform(rng, 17, 70))[0], rng),
        rng,
    )
    return _labelled(
        np.stack([scene[y : y + HEIGHT, x : x + WIDTH] for x, y in rng.integers(TREMOR, size=(FRAMES, 2))]), stage.pose
    )


def frame_sample(material: Material, rng: np.random.Generator, negative: bool) -> Sample:
    sample = frames_sample(material, rng, negative)
    return {**sample, "image": sample["image"][-1:]}


def crop_sample(material: Material, rng: np.random.Generator, negative: bool) -> Sample:
    corpus, hand_px = material.mixture.draw(rng), pasting.log_uniform(rng, 34, 96)
    size = round(hand_px * 1.3)
    image, annotation = scenes.Stage(corpus, corpus.subject(rng, _SHARES), size, rng).film(
        np.full(2, size / 2), hand_px
    )
    return _labelled(
        letterbox(degrade(relight(image, rng), rng), as_tracked(annotation.box, rng), READER_SIZE), annotation.pose
    )


class Contender(Classifier):
    title: str
    plan: Plan  # of the starting model
    further: float  # each variant's training, as a share of that at its usual length

    def __init__(self, pretrained: bool) -> None:
        super().__init__()

    def inputs(self, frames: list[Image], hands: list[Box]) -> list[np.ndarray]:
        """What it is given of a test clip."""
        return [np.stack([to_height(frame, HEIGHT) for frame in frames])]


class SixLayers(Contender):
    title, further = "Six-layer 3D-CNN", 0.13
    plan = Plan("six_layers", frames_sample, 16, 4800, 16, 1e-2, SGD, weight_decay=1e-5, mines=False, repeats=3)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        layers: list[nn.Module] = []
        for before, after, stride in (
            (3, 12, (1, 2, 2)),
            (12, 24, (2, 2, 2)),
            (24, 48, (1, 2, 2)),
            (48, 64, (2, 1, 1)),
            (64, 96, (1, 2, 2)),
            (96, 96, 1),
        ):
            layers += [nn.Conv3d(before, after, 3, stride, 1, bias=False), nn.BatchNorm3d(after), nn.ReLU()]
        self.layers = nn.Sequential(*layers)
        self.classes = nn.Sequential(nn.Linear(96, 128), nn.ReLU(), nn.Dropout(0.2), nn.Linear(128, len(CLASSES)))

    def logits(self, image: Tensor) -> Tensor:
        return self.classes(self.layers(image.permute(0, 4, 1, 2, 3).float()).mean((2, 3, 4)))


class MobileNet(Contender):
    title, further = "MobileNetV2", 0.25
    plan = Plan("mobilenet", frame_sample, 4, 4800, 32, 1e-2, SGD, weight_decay=1e-5, mines=False)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        self.network = timm.create_model("mobilenetv2_100.ra_in1k", pretrained=pretrained, num_classes=len(CLASSES))
        nn.init.zeros_(self.network.get_parameter("classifier.weight"))
        for name in ("conv_stem", "bn1", "blocks.0", "blocks.1", "blocks.2"):  # the dearest to train
            self.network.get_submodule(name).requires_grad_(not pretrained)

    def logits(self, image: Tensor) -> Tensor:
        rgb = (image.flatten(0, 1).flip(3).permute(0, 3, 1, 2) / 255 - 0.45) / 0.225
        return self.network(rgb).unflatten(0, image.shape[:2]).mean(1)


class Ours(Contender):
    """The shipped 3D-CNN's per-frame part, on the shipped tracker's boxes. On a still, the two are one."""

    title, further = "Handcue's architecture", 0.7
    plan = Plan("ours", crop_sample, 6, 4800, 64, 2e-3, mines=False)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        self.reader = Reader(pretrained, len(CLASSES))

    def logits(self, image: Tensor) -> Tensor:
        return self.reader.logits(image)

    def inputs(self, frames: list[Image], hands: list[Box]) -> list[np.ndarray]:
        return [letterbox(frames[-1], box, READER_SIZE) for box in hands]
