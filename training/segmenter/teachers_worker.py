"""Runs in MediaPipe's environment. For each picture of an .npz, writes what three of its models take for a person."""

import sys
from pathlib import Path

import cv2
import numpy as np


def main(pictures_path: str, folder: str) -> None:
    from mediapipe import solutions

    models = (
        solutions.selfie_segmentation.SelfieSegmentation(model_selection=0),
        solutions.selfie_segmentation.SelfieSegmentation(model_selection=1),
        solutions.pose.Pose(static_image_mode=True, enable_segmentation=True),
    )
    with np.load(pictures_path) as pictures:
        for name, picture in pictures.items():
            rgb = np.ascontiguousarray(picture[..., ::-1])
            found = (model.process(rgb).segmentation_mask for model in models)
            masks = np.dstack([np.zeros(rgb.shape[:2]) if mask is None else mask for mask in found])
            Path(folder, name).write_bytes(cv2.imencode(".png", (masks * 255).round().astype(np.uint8))[1].tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
