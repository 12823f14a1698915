"""Asks MediaPipe for hands' joints or for faces. Its answers are cached by picture, so no later run asks again."""

import hashlib
import os
import tempfile
import uuid
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from tqdm.contrib.concurrent import thread_map

from handcue.inference.geometry import Image
from handcue.inference.io.files import replacing
from handcue.training.labelling import mediapipe_env

CHUNK = 250  # pictures for each run of MediaPipe

FindJoints = Callable[[list[Image]], list[np.ndarray]]  # for each picture: hands x 21 x 2


def _key(picture: Image) -> int:
    return int.from_bytes(hashlib.sha256(picture.tobytes()).digest()[:7])


def _read(path: Path) -> dict[int, np.ndarray]:
    with np.load(path) as stored:
        return dict(zip(stored["keys"].tolist(), np.split(stored["points"], stored["ends"][:-1]), strict=True))


def _ask(cache_folder: Path, wanted: str, pictures: dict[int, Image]) -> dict[int, np.ndarray]:
    path = cache_folder / wanted / f"{uuid.uuid4().hex}.npz"
    with tempfile.TemporaryDirectory() as folder:
        np.savez(given := Path(folder, "pictures.npz"), *pictures.values())
        worker, answer = Path(__file__).with_name("joints_worker.py"), Path(folder, "points.npz")
        mediapipe_env.run_checked("MediaPipe", mediapipe_env.python(cache_folder), "-I", worker, wanted, given, answer)
        with np.load(answer) as found:
            points = [found[f"arr_{number}"].astype(np.float32) for number in range(len(pictures))]
    with replacing(path) as aside:
        np.savez(aside, keys=list(pictures), ends=np.cumsum(list(map(len, points))), points=np.concatenate(points))
    return _read(path)


def with_mediapipe(cache_folder: Path, wanted: str = "hands") -> FindJoints:
    """For "faces", each answer is faces x 2 corners x 2."""

    @cache
    def answers() -> dict[int, np.ndarray]:
        stored = (cache_folder / wanted).glob("[!.]*.npz")
        return {key: points for path in stored for key, points in _read(path).items()}

    def find(pictures: list[Image]) -> list[np.ndarray]:
        keys, known = list(map(_key, pictures)), answers()
        new = [(key, picture) for key, picture in zip(keys, pictures, strict=True) if key not in known]
        chunks = [dict(new[start : start + CHUNK]) for start in range(0, len(new), CHUNK)]
        for found in thread_map(
            lambda chunk: _ask(cache_folder, wanted, chunk),
            chunks,
            desc=f"finding {wanted}",
            max_workers=os.cpu_count(),
            leave=False,
            disable=None,
        ):
            known.update(found)
        return [known[key].astype(float) for key in keys]

    return find
