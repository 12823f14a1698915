"""Runs MediaPipe's gesture recognizer, with two hands, in its own environment.

TASK time FRAMES.npy RATE prints its CPU milliseconds a frame, in video mode.
TASK read FRAMES.npz prints, for each picture or clip in the file, the gestures in each frame.
"""

import json
import sys
import time

import cv2
import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision

RATE = 10  # frames a second, of the clips that are read


def recognizer(mode: vision.RunningMode) -> vision.GestureRecognizer:
    options = vision.GestureRecognizerOptions(BaseOptions(sys.argv[1]), mode, num_hands=2)
    return vision.GestureRecognizer.create_from_options(options)


def image(frame_bgr: np.ndarray) -> mediapipe.Image:
    return mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(frame_bgr, cv2.COLOR_BGR2RGB))


def milliseconds(frames: np.ndarray, rate: int) -> float:
    with recognizer(vision.RunningMode.VIDEO) as video:
        started = time.process_time()
        for number, frame in enumerate(frames):
            video.recognize_for_video(image(frame), number * 1000 // rate)
        return (time.process_time() - started) / len(frames) * 1000


def gestures(frames: np.ndarray, pictures: vision.GestureRecognizer) -> list[list[str]]:
    if len(frames) == 1:
        results = [pictures.recognize(image(frames[0]))]
    else:
        with recognizer(vision.RunningMode.VIDEO) as video:
            results = [video.recognize_for_video(image(frame), n * 1000 // RATE) for n, frame in enumerate(frames)]
    return [[hand[0].category_name for hand in result.gestures] for result in results]


cv2.setNumThreads(1)
given = np.load(sys.argv[3])
if sys.argv[2] == "time":
    print(milliseconds(given, int(sys.argv[4])))
else:
    with recognizer(vision.RunningMode.IMAGE) as for_pictures:
        print(json.dumps([gestures(given[f"arr_{number}"], for_pictures) for number in range(len(given))]))
