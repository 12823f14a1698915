"""Each network as the app runs it: its inputs and outputs, and what counts as a right answer."""

import numpy as np
import torch
from torch import Tensor, nn

from handcue.training.data.poses import OUTPUTS, poses_to_outputs
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Classifier, Finder, Tracker
from handcue.training.models.verifier import Verifier
from handcue.training.samplers import finder, samples, verifier
from handcue.training.samplers.samples import Sample

FINDER_SIZE = 248  # the square root of the area at which a frame is searched: 192 x 320 for 16:9


class Graph(nn.Module):
    kind: str
    size: int
    labels: tuple[str, ...] = OUTPUTS
    outputs: tuple[str, ...]
    stride: int | None = None  # input pixels for each cell of an output that is a map
    free_axes: tuple[tuple[int, int], ...] = ()  # of the image: each axis that may have any size, and its step

    def __init__(self) -> None:
        super().__init__()
        self.to_outputs = nn.Buffer(torch.from_numpy(poses_to_outputs()))
        self.metadata: dict[str, str] = {}  # for the file, beside what every model states

    def inputs(self, sample: Sample) -> dict[str, np.ndarray]:
        return {"image": sample["image"][None]}

    def is_right(self, outputs: list[np.ndarray], sample: Sample) -> bool:
        scores = outputs[self.outputs.index("scores")]
        return bool((sample["possible"] @ self.to_outputs.numpy())[scores.argmax()] > 0)


class FinderGraph(Graph):
    kind, size, labels, outputs = "finder", FINDER_SIZE, Finder.KINDS, ("heat", "boxes")
    free_axes, stride = ((1, 32), (2, 32)), finder.STRIDE

    def __init__(self, network: Finder) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        heat, boxes = self.network.predict(image)
        return heat.sigmoid(), boxes

    def is_right(self, outputs: list[np.ndarray], sample: Sample) -> bool:
        """The highest peak lies on a hand, if there is one."""
        hands = sample["heat"][0]
        return bool(hands.flat[outputs[0][0, 0].argmax()] > 0.1 or not hands.any())


class TrackerGraph(Graph):
    kind, size, outputs = "tracker", samples.TRACKER_SIZE, ("points", "scores")

    def __init__(self, network: Tracker) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        points, logits = self.network.predict(image)
        return points, logits.softmax(1) @ self.to_outputs


class VerifierGraph(Graph):
    kind, size, outputs = "verifier", verifier.SIZE, ("scores", "embedding")

    def __init__(self, network: Verifier) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.network.embedding(image)
        return self.network.pose(embedding).softmax(1) @ self.to_outputs, embedding


class Cnn3dGraph(Graph):
    """Takes the newest crop, and the features that it gave for the three before. If `still`, all four are this one."""

    kind, size, outputs = "3D-CNN", samples.READER_SIZE, ("scores", "movement", "features", "embedding")

    def __init__(self, network: Cnn3d) -> None:
        super().__init__()
        self.network, self.metadata = network, {"hardened": "false"}

    def forward(self, image: Tensor, past: Tensor, motion: Tensor, still: Tensor) -> tuple[Tensor, ...]:
        features = self.network.backbone(image)[1][:, :, None]
        frames = torch.cat([torch.where(still, features, past), features], 2)
        logits, movement, embedding = self.network.over_time(frames, motion)
        return logits.softmax(1) @ self.to_outputs, movement.softmax(1), features, embedding

    @torch.no_grad()
    def inputs(self, sample: Sample) -> dict[str, np.ndarray]:
        past = self.network.backbone(torch.from_numpy(sample["image"][:-1]))[1].transpose(0, 1)[None]
        given = {"image": sample["image"][-1:], "past": past.contiguous().numpy(), "motion": sample["motion"][None]}
        return given | {"still": np.zeros(1, bool)}

    def is_right(self, outputs: list[np.ndarray], sample: Sample) -> bool:
        """Only "held" is judged of the movement: a passing hand and a stroke of a wave can look alike."""
        return super().is_right(outputs, sample) and bool((outputs[1][0, 0] > 0.5) == (sample["movement"] == 0))


class ClassifierGraph(Graph):
    outputs = ("scores",)

    def __init__(self, network: Classifier, kind: str, size: int, labels: tuple[str, ...]) -> None:
        super().__init__()
        self.network, self.kind, self.size, self.labels = network, kind, size, labels

    def forward(self, image: Tensor) -> tuple[Tensor]:
        return (self.network.logits(image).softmax(1),)

    def is_right(self, outputs: list[np.ndarray], sample: Sample) -> bool:
        return bool(sample["possible"][outputs[0].argmax()])
