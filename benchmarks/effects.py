"""The CPU time that each effect adds to a frame, in the window and the virtual camera together.

Run: python benchmarks/effects.py [--height 720]
"""

import argparse
import time

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Badge, Burst, Overlay
from handcue.app.reactions.renderer import paint_overlay

RATE, PLAYS = 30, 5


def frame_ms(overlay: Overlay, seconds: float, window: QImage, planes: list[np.ndarray]) -> tuple[float, float]:
    """Of the window and of the virtual camera."""
    window.fill(0xFF808080)  # the camera's picture comes first, and is not counted
    with QPainter(window) as painter:
        started = time.process_time()
        paint_overlay(painter, QRectF(window.rect()), overlay, seconds, mirrored=True)
        shown = time.process_time() - started
    for plane in planes:
        plane.fill(128)
    started = time.process_time()
    if layer := render_layer(overlay, (window.width(), window.height()), seconds):
        layer.lay_on_yuv(*planes)
    return 1000 * shown, 1000 * (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--height", type=int, default=720)
    height = parser.parse_args().height
    width, _application = height * 16 // 18 * 2, QGuiApplication(["", "-platform", "offscreen"])
    cv2.setNumThreads(1)
    window = QImage(width, height, QImage.Format.Format_RGB32)
    planes = [np.full((height // step, width // step), 128, np.uint8) for step in (1, 2, 2)]
    cases = {"nothing": (Overlay(), 1.0), "raised hand": (Overlay(badges=(Badge("✋", -9),)), 1.0)}
    cases |= {name: (Overlay((Burst("👍", name, 0, 1),)), effect.seconds) for name, effect in EFFECTS.items()}
    print(f"CPU ms a frame at {width}x{height}. Each frame's time is its least of {PLAYS} plays.")
    print(f"{'':12}{'window':>8}{'camera':>8}{'both':>8}{'worst frame':>13}{'worst of first play':>21}")
    plays: dict[str, list] = {name: [] for name in cases}
    for _ in range(PLAYS):  # in turn, so that a busy spell does not fall on one effect
        for name, (overlay, length) in cases.items():
            plays[name].append(
                [frame_ms(overlay, at, window, planes) for at in np.arange(0, length, 1 / RATE).tolist()]
            )
    for name, times in plays.items():
        frames = np.min(times, 0)
        shown, sent = frames.mean(0)
        worst, first = frames.sum(1).max(), np.sum(times[0], 1).max()
        print(f"{name:12}{shown:8.2f}{sent:8.2f}{shown + sent:8.2f}{worst:13.2f}{first:21.2f}")


if __name__ == "__main__":
    main()
