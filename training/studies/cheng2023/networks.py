"""The two models of Cheng et al., and ours, for the paper's four classes; and their training samples."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.inference.gestures import NONE
from handcue.training import recipe
from handcue.training.data.poses import POSES
from handcue.training.engine.batches import Sampler
from handcue.training.engine.plan import Plan
from handcue.training.gan.mixture import Mixture
from handcue.training.models.networks import Batch, Classifier, Reader, pose_loss
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import Sample, reader_sample
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.studies.cheng2023.clips import Case

CLASSES = (NONE, "hand_raise", "finger_raise", "thumb_up")
HELD = 0  # among a sample's movements


def class_of(pose: str) -> str:
    return pose if pose in CLASSES else NONE


_POSES_TO_CLASSES = np.array([[class_of(pose) == name for name in CLASSES] for pose in POSES])


@dataclass(frozen=True)
class Material:
    mixture: Mixture
    jester: list[Case]  # half of the samples, where there are any


def sequence(material: Material, rng: np.random.Generator, negative: bool) -> Sample:
    """What the shipped 3D-CNN trains on: four crops of a hand that is held, passing, changing its pose or waving."""
    return _sample(material, rng, whole_sequence=True)


def last_frame(material: Material, rng: np.random.Generator, negative: bool) -> Sample:
    return _sample(material, rng, whole_sequence=False)


def _sample(material: Material, rng: np.random.Generator, whole_sequence: bool) -> Sample:
    if material.jester and rng.random() < 0.5:
        pose, hands = material.jester[rng.integers(len(material.jester))]
        image = hands[0][0 if whole_sequence else -1 :, :, :: rng.choice([-1, 1])].copy()
        return {"image": image, "possible": np.array(CLASSES) == pose, "is_held": np.array(True)}
    corpus = material.mixture.draw(rng)
    assert isinstance(corpus, Corpus)  # the study's seeds are pictures
    made = (sequence_sample if whole_sequence else reader_sample)(corpus, rng, False)
    return {
        "image": made["image"] if whole_sequence else made["image"][None],
        "possible": made["possible"] @ _POSES_TO_CLASSES,
        "is_held": np.array(made.get("movement", HELD) == HELD),
    }


Stages = tuple[tuple[Plan, Sampler], ...]


class Contender(Classifier):
    """`logits` takes N x frames x height x width x BGR."""

    title: ClassVar[str]
    start: ClassVar[Stages]  # of the starting model
    further: ClassVar[Stages]  # of each variant

    def __init__(self, pretrained: bool) -> None:
        super().__init__()


class SixLayers(Contender):
    """Six 3D convolutions and two fully connected layers. One more output says whether the hand is held."""

    title = "Six-layer 3D-CNN"
    # It has no ImageNet weights, so it first learns poses from stills, which take a quarter of the time.
    start = (recipe.SIX_LAYERS_STILLS, last_frame), (recipe.SIX_LAYERS, sequence)
    further = (recipe.SIX_LAYERS_STILLS_FURTHER, last_frame), (recipe.SIX_LAYERS_FURTHER, sequence)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        widths, layers = (3, 16, 24, 32, 48, 64, 96), []
        # Time shrinks from four frames to two in the first layer, and to one in the second.
        kernels, strides = [(2, 4, 4), (2, 3, 3), *[(1, 3, 3)] * 4], [2, (1, 2, 2), 1, (1, 2, 2), 1, (1, 2, 2)]
        for (before, after), kernel, stride in zip(pairwise(widths), kernels, strides, strict=True):
            conv = nn.Conv3d(before, after, kernel, stride, (0, 1, 1), bias=False)  # type: ignore[arg-type]
            layers += [conv, nn.BatchNorm3d(after), nn.ReLU()]
        self.layers = nn.Sequential(*layers).to(memory_format=torch.channels_last_3d)  # type: ignore[call-overload]
        self.outputs = nn.Sequential(nn.Linear(96, 128), nn.ReLU(), nn.Dropout(0.2), nn.Linear(128, len(CLASSES) + 1))

    def _of_still(self, features: Tensor) -> Tensor:
        """What the layers give for four copies of one frame: each kernel is summed over time."""
        for layer in self.layers:
            if isinstance(layer, nn.Conv3d):
                flat = functional.conv2d(features.squeeze(2), layer.weight.sum(2), None, layer.stride[1:], 1)
                features = flat.unsqueeze(2)
            else:
                features = layer(features)
        return features

    def _pose_and_held(self, image: Tensor) -> tuple[Tensor, Tensor]:
        layers = self._of_still if image.shape[1] == 1 else self.layers
        outputs = self.outputs(layers(image.permute(0, 4, 1, 2, 3).float()).mean((2, 3, 4)))
        return outputs[:, :-1], outputs[:, -1]

    def logits(self, image: Tensor) -> Tensor:
        """A hand that is not held makes no gesture."""
        pose, held = self._pose_and_held(image)
        gestures = pose.softmax(1)[:, 1:] * held.sigmoid()[:, None]
        return torch.cat([1 - gestures.sum(1, keepdim=True), gestures], 1).clamp(min=1e-9).log()

    def forward(self, batch: Batch) -> Tensor:
        pose, held = self._pose_and_held(batch["image"])
        held_loss = functional.binary_cross_entropy_with_logits(held, batch["is_held"].float(), reduction="none")
        return pose_loss(pose, batch["possible"]) + held_loss * (batch["image"].shape[1] > 1)


class MobileNet(Contender):
    """Reads the last frame alone."""

    title = "MobileNetV2"
    start, further = ((recipe.MOBILENET, last_frame),), ((recipe.MOBILENET_FURTHER, last_frame),)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        self.network = timm.create_model("mobilenetv2_100.ra_in1k", pretrained=pretrained, num_classes=len(CLASSES))
        nn.init.zeros_(self.network.get_parameter("classifier.weight"))
        for name in ("conv_stem", "bn1", "blocks.0", "blocks.1", "blocks.2"):  # the costliest to train
            self.network.get_submodule(name).requires_grad_(not pretrained)

    def logits(self, image: Tensor) -> Tensor:
        rgb = image[:, -1].flip(3).permute(0, 3, 1, 2) / 255
        return self.network((rgb - 0.45) / 0.225)


class Ours(Contender):
    """The shipped 3D-CNN's per-frame part, on the last frame."""

    title = "Handcue's architecture"
    start, further = ((recipe.OURS, last_frame),), ((recipe.OURS_FURTHER, last_frame),)

    def __init__(self, pretrained: bool) -> None:
        super().__init__(pretrained)
        self.reader = Reader(pretrained, len(CLASSES))

    def logits(self, image: Tensor) -> Tensor:
        return self.reader.logits(image[:, -1])
