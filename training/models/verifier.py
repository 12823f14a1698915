"""The verifier: a larger network that sees a hand with its surroundings, and runs only before a gesture fires."""

from typing import Any

import timm
from torch import Tensor, nn

from handcue.training.data.poses import POSES
from handcue.training.models.backbone import conv_block
from handcue.training.models.networks import Batch, Keypoints, keypoint_loss, pose_loss

PRETRAINED = "efficientnet_lite0.ra_in1k"
TRUNK_CHANNELS, CHANNELS, CELLS = 192, 640, 5  # the last is the side of its map, for a picture of 160 pixels
EARLY_LAYERS = 4  # the stem and two stages


class Verifier(nn.Module):
    """EfficientNet-Lite0 without its last stage, which is a third of its weights."""

    def __init__(self, pretrained: bool, trains_early_stages: bool = True) -> None:
        """The early stages take half of a training step on a CPU."""
        super().__init__()
        model: Any = timm.create_model(PRETRAINED, pretrained=pretrained, drop_path_rate=0.1)
        model.conv_stem.weight.data = model.conv_stem.weight.data.flip(1)  # BGR; its batch norm takes up the scale
        self.trunk = nn.Sequential(model.conv_stem, model.bn1, *model.blocks[:-1], conv_block(TRUNK_CHANNELS, CHANNELS))
        self.trunk[:EARLY_LAYERS].requires_grad_(trains_early_stages or not pretrained)
        self.pool = nn.Conv2d(CHANNELS, CHANNELS, CELLS, groups=CHANNELS)  # learned: the middle is the hand that counts
        nn.init.constant_(self.pool.weight, 1 / CELLS**2)
        self.dropout, self.pose = nn.Dropout(0.1), nn.Linear(CHANNELS, len(POSES))
        self.keypoints = Keypoints(CHANNELS, CELLS)  # only to train the trunk

    def _features(self, image: Tensor) -> Tensor:
        return self.trunk(image.permute(0, 3, 1, 2).float())

    def embedding(self, image: Tensor) -> Tensor:
        return self.pool(self._features(image)).flatten(1)

    def forward(self, batch: Batch) -> Tensor:
        features = self._features(batch["image"])
        loss = pose_loss(self.pose(self.dropout(self.pool(features).flatten(1))) + batch["bias"], batch["possible"])
        return loss + keypoint_loss(self.keypoints(features), batch, 3, 15)
