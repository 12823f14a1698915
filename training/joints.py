"""Asks MediaPipe for hands' joints or for faces, and keeps its answers so that a resumed run need not ask again."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tqdm.contrib.concurrent import thread_map

from handcue.inference.files import replacing
from handcue.inference.geometry import Image
from handcue.training import mediapipe_env

CHUNK = 500

FindJoints = Callable[[list[Image]], list[np.ndarray]]  # for each picture: hands x 21 x 2


def with_mediapipe(cache: Path, answers: Path, wanted: str = "hands") -> FindJoints:
    """For "faces", each answer is faces x 2 corners x 2."""

    def ask(pictures: list[Image]) -> list[np.ndarray]:
        path = answers / f"{hashlib.sha256(b''.join(picture.tobytes() for picture in pictures)).hexdigest()[:24]}.npz"
        if not path.exists():
            with tempfile.TemporaryDirectory() as folder, replacing(path) as aside:
                np.savez(given := Path(folder, "pictures.npz"), *pictures)
                worker = Path(__file__).with_name("joints_worker.py")
                mediapipe_env.run_checked("MediaPipe", mediapipe_env.python(cache), "-I", worker, wanted, given, aside)
        with np.load(path) as found:
            return [found[f"arr_{number}"] for number in range(len(pictures))]

    def find(pictures: list[Image]) -> list[np.ndarray]:
        chunks = [pictures[start : start + CHUNK] for start in range(0, len(pictures), CHUNK)]
        answered = thread_map(
            ask, chunks, desc=f"finding {wanted}", max_workers=os.cpu_count(), leave=False, disable=None
        )
        return [hands for chunk in answered for hands in chunk]

    return find
