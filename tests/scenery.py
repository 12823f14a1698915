"""Drawn pictures for the tests, and a source that shows what a test tells it to."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from handcue.inference import Box, Hand
from handcue.inference.captures import capture as captures
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand
from handcue.training.synthesis.pasting import overlaid

ROOM = cv2.resize(np.random.default_rng(1).integers(110, 200, (9, 16, 3), np.uint8), (640, 360), interpolation=0)
ROOM[..., 0] += 40
_YAW = {"thumb_up": 25, "thumb_down": 175, "ok": 20}


@cache
def hand(pose, seed=4):
    shape = replace(SHAPES[pose][0], yaw=(_YAW.get(pose, 0),) * 2)
    return draw_hand(pose, np.random.default_rng(seed), 140, shape, ((110, 145, 205), (120, 80, 50))).image


def scene(pose=None, x=200, y=210, room=ROOM, seed=4, degrees=0):
    if pose is None:
        return room
    affine = cv2.getRotationMatrix2D((140, 240), degrees, 1) + np.array([[0, 0, x - 140], [0, 0, y - 140]])
    placed = cv2.warpAffine(hand(pose, seed), affine, room.shape[1::-1])
    return overlaid(room, placed)


def both_hands(pose, x=150):
    return scene(pose, x, room=cv2.flip(scene(pose, x), 1))


def fired(recognizer, frames, rate=10):
    return [reaction for n, frame in enumerate(frames) for reaction in recognizer.feed(frame, n / rate).reactions]


def filmed(frames):
    """With a sensor's noise, so that no two frames are the same."""
    noise = np.random.default_rng(0).normal(0, 2, (len(frames[0]) + len(frames), *frames[0].shape[1:])).astype(np.int16)
    return [cv2.add(frame, noise[n : n + len(frame)], dtype=cv2.CV_8U) for n, frame in enumerate(frames)]


def save(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), image)[1].tobytes())
    return path


def save_video(path, frames, rate=10):
    path.parent.mkdir(parents=True, exist_ok=True)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, frames[0].shape[1::-1])
    for frame in frames:
        video.write(frame)
    video.release()
    return path


def small_capture():
    frame = cv2.resize(scene("peace"), (64, 36))
    seen = Hand(Box(14, 14, 26, 28), "peace", "✌️", 0.9, {"peace": 0.9})
    return captures.encode(captures.Moment((frame,) * 4, ((seen,),) * 4, frame[..., 0]), "abc")
