"""A model's memory of the real hands that it was trained on: their embeddings, and no pictures.

An embedding means something only to the layers that made it. So a memory serves its own model, and those that differ
from it in the last layer alone.
"""

import io
import zipfile
from dataclasses import dataclass, fields
from hashlib import sha256
from pathlib import Path

import numpy as np

from handcue import assets
from handcue.inference.decision.scoring import Fusion
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import GESTURES
from handcue.inference.io.files import read_file, write_atomically
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verifier
from handcue.training.evaluation.head import Head, read_head, trunk_digest

FILE, FORMAT_VERSION = "memory.npz", 1
DIMENSIONS = {"cnn3d": 96, "verifier": 160}  # that are kept of each network's embedding


@dataclass(frozen=True)
class Codes:
    """Embeddings in a few directions, at a byte each. A last layer that changes only along these reads them exactly."""

    basis: np.ndarray  # directions x embedding, orthonormal
    origin: np.ndarray
    steps: np.ndarray  # of each direction
    values: np.ndarray  # hands x directions

    @classmethod
    def of(cls, embeddings: np.ndarray, head: Head, dimensions: int) -> "Codes":
        """The directions that the last layer reads now, and then the principal components of what is left."""
        origin = embeddings.mean(0)
        read = np.linalg.qr(head.weight.T)[0].T
        rest = (embeddings - origin) @ (np.eye(len(origin)) - read.T @ read)
        principal = np.linalg.eigh(rest.T @ rest)[1].T[::-1][: dimensions - len(read)]
        basis = np.vstack([read, principal]).astype(np.float16)
        projected = (embeddings - origin) @ basis.T
        steps = np.maximum(np.abs(projected).max(0) / 127, 1e-9).astype(np.float32)
        return cls(basis, origin, steps, np.round(projected / steps).astype(np.int8))

    def embeddings(self) -> np.ndarray:
        return self.origin + (self.values * self.steps) @ self.basis.astype(np.float32)


@dataclass(frozen=True)
class Memory:
    key: str  # of the networks that it serves
    labels: np.ndarray  # of each hand: a gesture, or `none`
    is_held_back: np.ndarray  # these are never rehearsed, and check recall
    tracker: np.ndarray  # hands x classes: its probabilities
    tracker_labels: np.ndarray
    codes: dict[str, Codes]  # by network

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "codes"}
        arrays |= {f"{name}_{part}": array for name, own in self.codes.items() for part, array in vars(own).items()}
        np.savez_compressed(packed := io.BytesIO(), version=FORMAT_VERSION, **arrays)
        write_atomically(path, packed.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Memory":
        try:
            stored = np.lib.npyio.NpzFile(io.BytesIO(read_file(path)))
            if stored["version"] > FORMAT_VERSION:
                raise HandcueError(f"{path}: made by a newer Handcue (memory format {stored['version']})")
            codes = {name: Codes(*(stored[f"{name}_{part.name}"] for part in fields(Codes))) for name in DIMENSIONS}
            parts = ("labels", "is_held_back", "tracker", "tracker_labels")
            return cls(str(stored["key"]), **{part: stored[part] for part in parts}, codes=codes)
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as error:
            raise HandcueError(f"{path}: the model's memory is damaged ({error})") from error

    @property
    def checks(self) -> np.ndarray:
        """Which hands check recall."""
        return self.is_held_back & np.isin(self.labels, GESTURES)

    def fire(self, model: Path | None, threshold: float, heads: dict[str, Head] | None = None) -> np.ndarray:
        """For each of `checks`, whether its gesture reaches the threshold. `heads` stand in for the model's own."""
        paths, checks = model_paths(model), self.checks
        heads = heads or {name: read_head(paths[name]) for name in self.codes}
        cnn3d, verifier = (heads[name].poses(self.codes[name].embeddings()[checks]) for name in DIMENSIONS)
        tracker = (dict(zip(self.tracker_labels, row, strict=True)) for row in self.tracker[checks].tolist())
        fusion = Fusion.of(load_cnn3d(paths["cnn3d"]), Verifier(paths["verifier"]))
        rows = zip(self.labels[checks], tracker, cnn3d, verifier, strict=True)
        return np.array([fusion.scores(one, two, [three])[label] >= threshold for label, one, two, three in rows])


def key_of(model: Path | None) -> str:
    """Changes with the tracker, and with any layer of the 3D-CNN or the verifier but the last."""
    paths = model_paths(model)
    trunks = "".join(trunk_digest(paths[name]) for name in DIMENSIONS)
    return sha256(paths["tracker"].read_bytes() + trunks.encode()).hexdigest()[:16]


def memory_of(model: Path | None) -> Memory | None:
    """The one in its folder or the shipped one, whichever serves it."""
    key, folders = key_of(model), [*([model if model.is_dir() else model.parent] if model else []), assets.FOLDER]
    found = (Memory.load(folder / FILE) for folder in folders if (folder / FILE).exists())
    return next((memory for memory in found if memory.key == key), None)


def shared_memory(new: Path | None, old: Path | None) -> Memory | None:
    """One that speaks for both: they differ in nothing but their last layers."""
    finders = {model_paths(model)["finder"].read_bytes() for model in (new, old)}
    return (memory_of(old) or memory_of(new)) if len(finders) == 1 and key_of(new) == key_of(old) else None
