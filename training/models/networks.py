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
    log_p = logits.float().log_softmax(1)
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
    """For hands and heads, in each cell of stride 16: a centre's heat, the offset to it, and its log size."""

    KINDS = ("hand", "head")

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone, self.merge = Backbone(1, pretrained), Merge(64)
        self.heat, self.box = (nn.Conv2d(64, len(self.KINDS) * each, 3, padding=1) for each in (1, 4))
        self.heat.get_parameter("bias").data.fill_(-4)
        self.weights = nn.Buffer(torch.tensor([1, 0.5]), persistent=False)  # of each kind in the loss

    def predict(self, image: Tensor) -> tuple[Tensor, Tensor]:
        features = self.merge(*self.backbone(image))
        return self.heat(features).float(), self.box(features).float()

    def forward(self, batch: Batch) -> Tensor:
        return self.loss(*self.predict(batch["image"]), batch)

    def loss(self, logits: Tensor, boxes: Tensor, batch: Batch) -> Tensor:
        heat, p = batch["heat"], logits.sigmoid()
        hit = -((1 - p) ** 2) * functional.logsigmoid(logits)
        miss = -((1 - heat) ** 4) * p**2 * functional.logsigmoid(-logits) * batch["counted"]
        size = batch["boxes"][:, :, 2:].exp().amax(2)
        error = (boxes.unflatten(1, (-1, 4)) - batch["boxes"]).abs()
        box_error = error[:, :, :2].sum(2) * 2 / size.clamp(min=1.5) + error[:, :, 2:].sum(2)
        return ((torch.where(heat == 1, hit, miss) + box_error * batch["box_weight"]).sum((2, 3)) * self.weights).sum(1)


class Keypoints(nn.Module):
    """The exact box's two corners and the 21 joints, each a weighted vote of a feature map's cells."""

    POINTS = 2 + JOINTS

    def __init__(self, channels: int, side: int) -> None:
        super().__init__()
        self.attention, self.offset = nn.Conv2d(channels, self.POINTS, 1), nn.Conv2d(channels, 2 * self.POINTS, 1)
        steps = (torch.arange(side) + 0.5) / side
        self.cells = nn.Buffer(torch.stack(torch.meshgrid(steps, steps, indexing="xy")).flatten(1), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        count = self.cells.shape[1]
        attention = self.attention(features).float().reshape(-1, self.POINTS, 1, count).softmax(3)
        votes = self.offset(features).float().reshape(-1, self.POINTS, 2, count) * 0.1 + self.cells
        return (attention * votes).sum(3)


def keypoint_loss(points: Tensor, batch: Batch, box_weight: float, joint_weight: float) -> Tensor:
    error = (points - batch["points"]).abs().mean(2) * batch["point_weight"]
    return box_weight * error[:, :2].mean(1) + joint_weight * error[:, 2:].mean(1)


class Tracker(nn.Module):
    """A hand's exact box, its joints and its pose."""

    POINT_WEIGHTS = 25, 20  # in the loss: of the box, and of the joints

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone, self.merge, self.keypoints = Backbone(2, pretrained), Merge(96), Keypoints(96, 6)
        self.widen, self.pose = conv_block(COARSE_CHANNELS, EMBEDDING), nn.Linear(EMBEDDING, len(POSES))

    def predict(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.backbone(image)
        return self.keypoints(self.merge(fine, coarse)), self.pose(self.widen(coarse).mean((2, 3)))

    def forward(self, batch: Batch) -> Tensor:
        points, logits = self.predict(batch["image"])
        return pose_loss(logits + batch["bias"], batch["possible"]) + keypoint_loss(points, batch, *self.POINT_WEIGHTS)


class Reader(Classifier):
    """Names the pose in one letterboxed crop. The 3D-CNN is grown from it."""

    def __init__(self, pretrained: bool, classes: int = len(POSES)) -> None:
        super().__init__()
        self.backbone, self.keypoints = Backbone(1, pretrained), Keypoints(EMBEDDING, 3)
        self.widen, self.pose = conv_block(COARSE_CHANNELS, EMBEDDING), nn.Linear(EMBEDDING, classes)

    def logits(self, image: Tensor) -> Tensor:
        return self.pose(self.widen(self.backbone(image)[1]).mean((2, 3)))

    def forward(self, batch: Batch) -> Tensor:
        """The joints are learned too: they teach where each finger is, which pose labels alone do not."""
        features = self.widen(self.backbone(batch["image"])[1])
        loss = pose_loss(self.pose(features.mean((2, 3))), batch["possible"])
        return loss + keypoint_loss(self.keypoints(features), batch, 0, 8)
