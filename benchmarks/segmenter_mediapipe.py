"""Runs in MediaPipe's environment, for segmenter.py. From an .npz of pictures, writes their masks or a blur's cost."""

import sys
import time

import cv2
import numpy as np
from mediapipe import solutions

BLUR_SIDE = 11  # of a box, at a quarter of the picture's size: the quickest way that OpenCV has


def main(wanted: str, given: str, answer: str) -> None:
    cv2.setNumThreads(1)
    with solutions.selfie_segmentation.SelfieSegmentation(model_selection=1) as model, np.load(given) as stored:

        def mask(picture: np.ndarray) -> np.ndarray:
            return model.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).segmentation_mask

        def blur_ms(picture: np.ndarray) -> float:
            started, person = time.process_time(), mask(picture)
            small = cv2.blur(cv2.resize(picture, None, fx=0.25, fy=0.25), (BLUR_SIDE, BLUR_SIDE))
            cv2.blendLinear(picture, cv2.resize(small, picture.shape[1::-1]), person, 1 - person, picture)
            return 1000 * (time.process_time() - started)

        mask(stored["arr_0"])  # the first call also loads the model
        np.savez(answer, *(mask(one) > 0.5 if wanted == "masks" else blur_ms(one) for one in stored.values()))


if __name__ == "__main__":
    main(*sys.argv[1:])
