"""The CPU time that each effect adds to a frame of the virtual camera, with its depth, and with the blur too.

Run: python benchmarks/effects.py [CLIP] [--height 720]
"""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtGui import QGuiApplication

from handcue.app.reactions.compositing.compositor import Compositor
from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Badge, Burst, Overlay
from handcue.app.sources.frame import i420_planes
from handcue.app.sources.source import DEMO
from handcue.inference.io import media

RATE, PLAYS, CLIP_FRAMES = 30, 3, 140


def play_ms(overlay: Overlay, length: float, blur: bool, frames: list[np.ndarray]) -> list[tuple[float, float]]:
    """For each frame: drawing its layers, which the app does ahead, and composing it, for which it waits."""
    compositor, times = Compositor(print), []
    compositor.load()
    for seconds, frame in zip(np.arange(0, length, 1 / RATE).tolist(), cycle(frames), strict=False):
        planes, started = i420_planes(frame.copy()), time.thread_time()
        behind, front = (render_layer(overlay, planes[0].shape[::-1], seconds, side) for side in (True, False))
        drawn = time.thread_time()
        compositor.compose(planes, behind, blur, seconds)
        if front:
            front.lay_on_yuv(*planes)
        times.append((1000 * (drawn - started), 1000 * (time.thread_time() - drawn)))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, nargs="?", default=DEMO.path, help="of a person (default: the demo)")
    parser.add_argument("--height", type=int, default=720)
    args = parser.parse_args()
    size_wh, _application = (args.height * 16 // 18 * 2, args.height), QGuiApplication(["", "-platform", "offscreen"])
    cv2.setNumThreads(1)
    pictures = islice(media.read_video(args.clip), CLIP_FRAMES)
    frames = [cv2.cvtColor(cv2.resize(picture, size_wh), cv2.COLOR_BGR2YUV_I420) for picture, _ in pictures]
    cases = {"nothing": (Overlay(), 3.0), "raised hand": (Overlay(badges=(Badge("✋", -9),)), 3.0)}
    cases |= {name: (Overlay((Burst("👍", name, 0, 1),)), effect.seconds) for name, effect in EFFECTS.items()}
    print(f"CPU ms a frame at {size_wh[0]}x{size_wh[1]}. Each frame's time is its least of {PLAYS} plays.")
    print(f"{'':12}{'drawing':>9}{'composing':>11}{'with blur':>11}{'its worst':>11}")
    for name, (overlay, length) in cases.items():
        plain, blurred = (
            np.min([play_ms(overlay, length, blur, frames) for _ in range(PLAYS)], 0) for blur in (False, True)
        )
        drawing, composing = plain.mean(0)
        print(f"{name:12}{drawing:9.2f}{composing:11.2f}{blurred[:, 1].mean():11.2f}{blurred[:, 1].max():11.2f}")


if __name__ == "__main__":
    main()
