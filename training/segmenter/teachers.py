"""Asks MediaPipe where the people are. Its answers are cached by picture, so no later run asks again."""

import hashlib
import tempfile
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Image
from handcue.training.labelling import mediapipe_env


def opinions(pictures: list[Image], cache_folder: Path) -> list[Image]:
    """For each picture, three masks as channels: of the two selfie segmenters, and of the pose model.

    The last shows one person at most, and is empty if the pose model finds no one.
    """
    folder = cache_folder / "people"
    folder.mkdir(parents=True, exist_ok=True)
    names = [hashlib.sha256(picture.tobytes()).hexdigest()[:24] + ".png" for picture in pictures]
    if new := {name: picture for name, picture in zip(names, pictures, strict=True) if not (folder / name).exists()}:
        with tempfile.TemporaryDirectory(dir=folder) as aside:
            np.savez(given := Path(aside, "pictures.npz"), allow_pickle=False, **new)
            worker = Path(__file__).with_name("teachers_worker.py")
            mediapipe_env.run_checked("MediaPipe", mediapipe_env.python(cache_folder), "-I", worker, given, aside)
            for name in new:
                Path(aside, name).replace(folder / name)
    return [np.asarray(cv2.imdecode(np.fromfile(folder / name, np.uint8), cv2.IMREAD_COLOR)) for name in names]
