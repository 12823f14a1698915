"""Runs in MediaPipe's environment. Reads pictures from one .npz, and writes their hands' joints to another."""

import sys

import numpy as np


def main(pictures_path: str, joints_path: str) -> None:
    import mediapipe

    found = {}
    with mediapipe.solutions.hands.Hands(static_image_mode=True) as hands, np.load(pictures_path) as pictures:
        for name, picture in pictures.items():
            marks = hands.process(np.ascontiguousarray(picture[..., ::-1])).multi_hand_landmarks or []
            joints = [[(joint.x, joint.y) for joint in hand.landmark] for hand in marks]
            found[name] = np.reshape(joints, (-1, 21, 2)) * picture.shape[1::-1]
    np.savez(joints_path, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
