"""The one place that imports onnxruntime, and opens a model with it."""

import hashlib
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from handcue import assets
from handcue.inference.errors import HandcueError
from handcue.inference.io.files import read_file
from handcue.inference.models.upgrade import up_to_date

# onnxruntime reads this as it loads. Without it, it sends telemetry and stores a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()

FORMAT_VERSION = 2
READABLE_VERSIONS = ("1", "2")
NETWORKS = ("finder", "tracker", "cnn3d", "verifier")


def model_path(folder: Path | None, name: str) -> Path:
    """A network in a folder made by `handcue train`, or else the shipped one."""
    own = folder and folder / f"{name}.onnx"
    return own if own and own.exists() else assets.FOLDER / f"{name}.onnx"


def model_paths(model: str | os.PathLike[str] | None) -> dict[str, Path]:
    """Each network's file. `model` is a 3D-CNN's file, or a folder of networks; what it lacks is the shipped one."""
    given = None if model is None else Path(model)
    folder = given if given and given.is_dir() and any(given.glob("*.onnx")) else None
    paths = {name: model_path(folder, name) for name in NETWORKS}
    return paths | {"cnn3d": given} if given and not folder else paths


def motion_path(model: str | os.PathLike[str] | None) -> Path:
    """The motion model's file. It reads no pictures, so it is not among the networks that are tuned on them."""
    return model_path(Path(model) if model is not None and Path(model).is_dir() else None, "motion")


def quantization_tools() -> Any:
    """For training alone: they import onnx."""
    from onnxruntime import quantization

    return quantization


def open_session(data: bytes) -> onnxruntime.InferenceSession:
    """On one thread that does not spin."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # the networks run in turn, so they can share the heap
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"], enable_fallback=False)
    session._model_bytes = None  # a copy of the file, which it keeps for that fallback
    return session


class Model:
    """An ONNX file. Its metadata says what it is, how large its input is, and what its scores are called."""

    def __init__(self, path: Path, *kinds: str) -> None:
        data = read_file(path)
        try:
            self._session = open_session(data)
        except Exception as error:  # onnxruntime's errors share no base class
            raise HandcueError(f"{path}: not an ONNX model that can be loaded (damaged, or another format)") from error
        stored = self._session.get_modelmeta().custom_metadata_map
        self.kind = stored.get("handcue_kind")
        if self.kind not in kinds:
            found = f"a {self.kind}" if self.kind else "not a Handcue"
            raise HandcueError(f"{path}: {found} model, where a {kinds[0]} model is needed")
        if stored.get("format_version") not in READABLE_VERSIONS:
            raise HandcueError(f"{path}: made by a newer Handcue (model format {stored.get('format_version')})")
        metadata, self._run = up_to_date(stored, partial(self._session.run, None))
        self.metadata = metadata
        self.labels = tuple(metadata["labels"].split())
        self.size = int(metadata["size"])
        self.weight = float(metadata["weight"]) if "weight" in metadata else None  # its say in a score, if unusual
        self.version = hashlib.sha256(data).hexdigest()[:12]

    def input_shape(self, name: str) -> list[int]:
        return next(given.shape for given in self._session.get_inputs() if given.name == name)

    def run(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return self._run(inputs)
