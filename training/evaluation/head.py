"""A network's last layer, read from its ONNX file and written back. The int8 layers before it stay as they are."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array
from scipy.special import softmax

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import NO_HAND, NONE
from handcue.inference.io.files import write_atomically

HANDICAP = 2.0  # a new class starts this far below the pose that it is now read as, in logits


@dataclass(frozen=True)
class Head:
    """From an embedding to the probabilities of poses, which are summed into those of the labels."""

    weight: np.ndarray  # poses x embedding
    bias: np.ndarray
    to_labels: np.ndarray  # poses x labels
    labels: tuple[str, ...]

    def logits(self, embeddings: np.ndarray) -> np.ndarray:
        return embeddings @ self.weight.T + self.bias

    def probability(self, embeddings: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Of each embedding's own label."""
        return (softmax(self.logits(embeddings), axis=1) * self.allowed(labels)).sum(1)

    def poses(self, embeddings: np.ndarray) -> list[dict[str, float]]:
        """For each embedding, what the network would answer."""
        rows = (softmax(self.logits(embeddings), axis=1) @ self.to_labels).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def allowed(self, labels: np.ndarray) -> np.ndarray:
        """For each label, the poses that are right for it. One that this network lacks is no gesture to it."""
        own = labels[:, None] == np.array(self.labels)
        own[~own.any(1) | (labels == NONE)] = np.isin(self.labels, (NONE, NO_HAND))
        return own @ self.to_labels.T > 0

    def with_class(self, label: str, examples: np.ndarray) -> "Head":
        """With one more pose, which has a label of its own."""
        nearest = self.logits(examples).mean(0).argmax()
        to_labels = np.pad(self.to_labels, (0, 1))
        to_labels[-1, -1] = 1
        weight, bias = (
            np.vstack([self.weight, self.weight[nearest]]),
            np.append(self.bias, self.bias[nearest] - HANDICAP),
        )
        return Head(weight, bias, to_labels, (*self.labels, label))

    def towards(self, other: "Head", share: float) -> "Head":
        weight, bias = (
            old + share * (new - old) for old, new in ((self.weight, other.weight), (self.bias, other.bias))
        )
        return replace(self, weight=weight, bias=bias)


def _tensors(model: onnx.ModelProto, path: Path) -> list[onnx.TensorProto]:
    """The weight, bias and summing matrix between the outputs `embedding` and `scores`."""
    makers = {output: node for node in model.graph.node for output in node.output}
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    try:
        summed = makers["scores"]
        linear = makers[makers[summed.input[0]].input[0]]
        if (summed.op_type, linear.op_type, linear.input[0]) == ("MatMul", "Gemm", "embedding"):
            return [stored[name] for name in (*linear.input[1:], summed.input[1])]
    except KeyError:
        pass
    raise HandcueError(f"{path}: this kind of network cannot be fine-tuned. Start from one made by `handcue train`")


def _metadata(model: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in model.metadata_props}


def trunk_digest(path: Path) -> str:
    """Of all the weights before the last layer."""
    model = onnx.load_from_string(path.read_bytes())
    last: set[str] = set()
    with suppress(HandcueError):
        last = {tensor.name for tensor in _tensors(model, path)}
    kept = (to_array(tensor).tobytes() for tensor in model.graph.initializer if tensor.name not in last)
    return sha256(b"".join(kept)).hexdigest()


def read_head(path: Path) -> Head:
    model = onnx.load_from_string(path.read_bytes())
    weight, bias, to_labels = map(to_array, _tensors(model, path))
    metadata = _metadata(model)
    return Head(weight, bias, to_labels, (*metadata["labels"].split(), *json.loads(metadata.get("taught", "{}"))))


def write_head(source: Path, head: Head, metadata: Mapping[str, str], target: Path) -> None:
    """A copy of `source` with this last layer, and with `metadata` added to its own."""
    model = onnx.load_from_string(source.read_bytes())
    for tensor, values in zip(_tensors(model, source), (head.weight, head.bias, head.to_labels), strict=True):
        tensor.CopyFrom(from_array(values.astype(np.float32), tensor.name))
    scores = next(output for output in model.graph.output if output.name == "scores")
    scores.type.tensor_type.shape.dim[-1].dim_value = len(head.labels)
    onnx.helper.set_model_props(model, {**_metadata(model), **metadata})
    write_atomically(target, model.SerializeToString())
