"""Runs in MediaPipe's environment. Reads pictures from one .npz, and writes their hands or faces to another."""

import sys
from typing import Any

import numpy as np


def _hands(found: Any) -> np.ndarray:
    hands = found.multi_hand_landmarks or []
    return np.reshape([[(joint.x, joint.y) for joint in hand.landmark] for hand in hands], (-1, 21, 2))


def _faces(found: Any) -> np.ndarray:
    boxes = [face.location_data.relative_bounding_box for face in found.detections or []]
    return np.reshape([(box.xmin, box.ymin, box.xmin + box.width, box.ymin + box.height) for box in boxes], (-1, 2, 2))


def main(wanted: str, pictures_path: str, points_path: str) -> None:
    from mediapipe import solutions

    if wanted == "hands":
        model, points = solutions.hands.Hands(static_image_mode=True), _hands
    else:
        model, points = solutions.face_detection.FaceDetection(model_selection=1), _faces
    with model, np.load(pictures_path) as pictures:
        found = {
            name: points(model.process(np.ascontiguousarray(picture[..., ::-1]))) * picture.shape[1::-1]
            for name, picture in pictures.items()
        }
    np.savez(points_path, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
