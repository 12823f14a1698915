"""The finder, the tracker and the reader (the 3D-CNN's per-frame part), each with its loss for every sample."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from handcue.training.data.items import JOINTS
from handcue.training.data.poses import POSES
from handcue.training.models.backbone import COARSE_CHANNELS, Backbone, Merge, conv_block

Batch = dict[str, Tensor]
EMBEDDING = 256


def pose_loss(logits: Tensor, possible: Tensor, smoothing: float = 0.02) -> Tensor:
    """Cross-entropy on the summed probability of the poses that a sample may show."""
    log_p = logits.log_softmax(1)
    return -(1 - smoothing) * log_p.masked_fill(~possible, -1e4).logsumexp(1) - smoothing * log_p.mean(1)


class Classifier(nn.Module):
    """Names one class for a picture."""

    def logits(self, image: Tensor) -> Tensor:
        raise NotImplementedError

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        return pose_loss(logits, batch["possible"])

    def forward(self, batch: Batch) -> Tensor:
        return self.loss(self.logits(batch["image"]), batch)

    @torch.no_grad()
    def probabilities(self, images: np.ndarray) -> np.ndarray:
        return torch.cat([self.logits(part).softmax(1) for part in torch.from_numpy(images).split(256)]).numpy()


class Finder(nn.Module):
    """For each cell of stride 16: the heat of a hand's centre, the offset to it, and its log size in cells."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone, self.merge = Backbone(1, pretrained), Merge(64)
        self.heat, self.box = nn.Conv2d(64, 1, 3, padding=1), nn.Conv2d(64, 4, 3, padding=1)
        self.heat.get_parameter("bias").data.fill_(-4)

    def predict(self, image: Tensor) -> tuple[Tensor, Tensor]:
        features = self.merge(*self.backbone(image))
        return self.heat(features)[:, 0], self.box(features)

    def forward(self, batch: Batch) -> Tensor:
        logits, boxes = self.predict(batch["image"])
        heat, p = batch["heat"], logits.sigmoid()
        hit = -((1 - p) ** 2) * functional.logsigmoid(logits)
        miss = -((1 - heat) ** 4) * p**2 * functional.logsigmoid(-logits) * batch["counted"]
        size = batch["boxes"][:, 2:].exp().amax(1)
        error = (boxes - batch["boxes"]).abs()
        box_error = error[:, :2].sum(1) * 2 / size.clamp(min=1.5) + error[:, 2:].sum(1)
        return (torch.where(heat == 1, hit, miss) + box_error * batch["box_weight"]).sum((1, 2))


class Tracker(nn.Module):
    """The exact box's two corners and the 21 joints, each a weighted vote of the cells, and the pose."""

    POINTS = 2 + JOINTS

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone, self.merge = Backbone(2, pretrained), Merge(96)
        self.say, self.offset = nn.Conv2d(96, self.POINTS, 1), nn.Conv2d(96, 2 * self.POINTS, 1)
        self.widen, self.pose = conv_block(COARSE_CHANNELS, EMBEDDING), nn.Linear(EMBEDDING, len(POSES))
        steps = (torch.arange(6) + 0.5) / 6
        self.cells = nn.Buffer(torch.stack(torch.meshgrid(steps, steps, indexing="xy")).flatten(1), persistent=False)

    def predict(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.backbone(image)
        features = self.merge(fine, coarse)
        say = self.say(features).reshape(-1, self.POINTS, 1, 36).softmax(3)
        votes = self.offset(features).reshape(-1, self.POINTS, 2, 36) * 0.1 + self.cells
        return (say * votes).sum(3), self.pose(self.widen(coarse).mean((2, 3)))

    def forward(self, batch: Batch) -> Tensor:
        points, logits = self.predict(batch["image"])
        error = (points - batch["points"]).abs().mean(2) * batch["point_weight"]
        return (
            pose_loss(logits + batch["bias"], batch["possible"]) + 25 * error[:, :2].mean(1) + 20 * error[:, 2:].mean(1)
        )


class Reader(Classifier):
    """Names the pose in one letterboxed crop. The 3D-CNN is grown from it."""

    def __init__(self, pretrained: bool, classes: int = len(POSES)) -> None:
        super().__init__()
        self.backbone = Backbone(1, pretrained)
        self.widen, self.pose = conv_block(COARSE_CHANNELS, EMBEDDING), nn.Linear(EMBEDDING, classes)

    def start_from(self, tracker: Tracker) -> "Reader":
        """The tracker's trunk has learned where each joint is, which pose labels alone do not teach."""
        self.backbone.load_state_dict(tracker.backbone.state_dict(), strict=False)
        return self

    def logits(self, image: Tensor) -> Tensor:
        return self.pose(self.widen(self.backbone(image)[1]).mean((2, 3)))
