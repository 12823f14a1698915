"""Asks MediaPipe for hands and their joints, and keeps its answers so that a resumed run need not ask again."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tqdm import tqdm

from handcue.inference.files import replacing
from handcue.inference.geometry import Image
from handcue.training import mediapipe_env

CHUNK = 500

FindJoints = Callable[[list[Image]], list[np.ndarray]]  # for each picture: hands x 21 x 2


def with_mediapipe(cache: Path, answers: Path) -> FindJoints:
    def ask(pictures: list[Image]) -> list[np.ndarray]:
        path = answers / f"{hashlib.sha256(b''.join(picture.tobytes() for picture in pictures)).hexdigest()[:24]}.npz"
        if not path.exists():
            with tempfile.TemporaryDirectory() as folder, replacing(path) as aside:
                np.savez(given := Path(folder, "pictures.npz"), *pictures)
                worker = Path(__file__).with_name("joints_worker.py")
                mediapipe_env.run_checked("MediaPipe", mediapipe_env.python(cache), "-I", worker, given, aside)
        with np.load(path) as found:
            return [found[f"arr_{number}"] for number in range(len(pictures))]

    def find(pictures: list[Image]) -> list[np.ndarray]:
        starts = tqdm(range(0, len(pictures), CHUNK), "finding joints", leave=False, disable=None)
        return [hands for start in starts for hands in ask(pictures[start : start + CHUNK])]

    return find
