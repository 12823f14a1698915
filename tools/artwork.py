"""Draws the demo video, and the emoji for systems without a colour font: `python tools/artwork.py`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from handcue import assets
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI, WAVE
from handcue.inference.io.files import replacing, write_atomically
from handcue.inference.io.media import encode_picture
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand
from handcue.training.synthesis.pasting import overlaid

WIDTH, HEIGHT, RATE = 960, 540, 30
HAND_PX, SPRITE_PX = 190, 128
SKIN, SLEEVE, YELLOW = (120, 155, 208), (150, 100, 45), (60, 205, 255)
# The pose, the number of hands, and the seconds that it stays up. "three" is no gesture, and fires nothing.
SCRIPT = (
    ("thumb_up", 1, 1.8), ("peace", 1, 1.8), ("hand_raise", 1, 1.8), ("three", 1, 1.5), ("ok", 1, 1.8),
    ("hand_raise", 1, 1.5), ("thumb_down", 1, 1.8), ("rock", 1, 1.8), (WAVE, 1, 2.4), ("thumb_up", 2, 3.0),
)  # fmt: skip
MOVE_SECONDS, REST_SECONDS = 0.35, 0.3
_YAW = {"thumb_up": 25, "thumb_down": 175, "ok": -45}


def _hand(gesture: str, hand_px: int, skin: tuple[int, int, int], arm: float) -> Image:
    pose = "hand_raise" if gesture == WAVE else gesture
    shape = replace(SHAPES[pose][0], yaw=(_YAW.get(pose, 0),) * 2)
    hand = draw_hand(pose, np.random.default_rng(3), hand_px, shape, (skin, SLEEVE if arm > 1 else skin), arm).image
    return cv2.flip(hand, 1) if pose.startswith("thumb") else hand  # so that the arm leaves by the near edge


def _room() -> Image:
    wall = np.array([[(214, 222, 226), (196, 204, 210)], [(186, 194, 200), (170, 178, 186)]], np.uint8)
    room = cv2.resize(wall, (WIDTH, HEIGHT))
    for corners, colour in (
        ((70, 60, 250, 230), (250, 250, 250)), ((80, 70, 240, 220), (235, 205, 160)), ((156, 70, 164, 220), (250,) * 3),
        ((700, 150, 910, 160), (90, 110, 135)), ((725, 95, 745, 150), (110, 130, 60)),
        ((750, 85, 775, 150), (150, 90, 70)),
    ):  # fmt: skip
        cv2.rectangle(room, corners[:2], corners[2:], colour, -1)
    for centre, axes, colour in (
        ((480, 560), (175, 215), SLEEVE), ((480, 330), (30, 40), np.multiply(SKIN, 0.85).tolist()),
        ((480, 215), (82, 92), (45, 50, 62)), ((480, 242), (70, 84), SKIN),
        ((453, 232), (6, 8), (45, 40, 40)), ((507, 232), (6, 8), (45, 40, 40)),
    ):  # fmt: skip
        cv2.ellipse(room, centre, axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
    return cv2.ellipse(room, (480, 272), (26, 16), 0, 20, 160, (70, 70, 130), 3, cv2.LINE_AA)


def _lay_on(frame: Image, hand_bgra: Image, x: float, y: float, degrees: float) -> Image:
    middle = len(hand_bgra) / 2
    affine = cv2.getRotationMatrix2D((middle, middle + HAND_PX), degrees, 1)
    affine[:, 2] = affine[:, 2] + np.array([x, y]) - middle
    placed = cv2.warpAffine(hand_bgra, affine, (WIDTH, HEIGHT))
    return overlaid(frame, placed)


def demo_frames() -> Iterator[Image]:
    room = _room()
    for gesture, hands, stay in SCRIPT:
        hand, length = _hand(gesture, HAND_PX, SKIN, arm=2.2), stay + 2 * MOVE_SECONDS
        for seconds in np.arange(0, length + REST_SECONDS, 1 / RATE):
            risen = np.clip(min(seconds, length - seconds) / MOVE_SECONDS, 0, 1)
            y = 320 + 420 * (1 - risen) ** 2 + 1.5 * np.sin(seconds * 5)
            degrees = (16 if gesture == WAVE else 0.5) * np.sin(seconds * 11)
            frame = _lay_on(room, hand, 235, y, degrees)
            yield _lay_on(frame, cv2.flip(hand, 1), WIDTH - 235, y, -degrees) if hands == 2 else frame


def draw_all(folder: Path) -> None:
    for gesture in EMOJI:
        hand = _hand(gesture, 2 * SPRITE_PX, YELLOW, arm=0.55)
        write_atomically(folder / "emoji" / f"{gesture}.png", encode_picture(cv2.resize(hand, (SPRITE_PX,) * 2)))
    with replacing(folder / "demo.webm") as aside:
        video = cv2.VideoWriter(str(aside), cv2.VideoWriter.fourcc(*"VP90"), RATE, (WIDTH, HEIGHT))
        for frame in demo_frames():
            video.write(frame)
        video.release()


if __name__ == "__main__":
    draw_all(assets.FOLDER)
