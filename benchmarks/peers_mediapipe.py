"""Runs in MediaPipe's environment: prints its recognizer's CPU milliseconds a frame, in video mode with two hands."""

import sys
import time

import cv2
import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision

cv2.setNumThreads(1)
task, frames, rate = sys.argv[1], np.load(sys.argv[2]), int(sys.argv[3])
options = vision.GestureRecognizerOptions(BaseOptions(task), vision.RunningMode.VIDEO, num_hands=2)
with vision.GestureRecognizer.create_from_options(options) as recognizer:
    started = time.process_time()
    for number, frame in enumerate(frames):
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        recognizer.recognize_for_video(image, number * 1000 // rate)
    print((time.process_time() - started) / len(frames) * 1000)
