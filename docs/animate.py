"""Makes the README's animation from the demo, with the real models, the real renderer and the demo's captions."""

from pathlib import Path

import cv2
from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication, QPainter

from handcue.app.reactions.demo import caption_at
from handcue.app.reactions.reactions import Reactions
from handcue.app.reactions.renderer import paint_overlay
from handcue.app.sources.source import DEMO
from handcue.app.ui.stage.marks import paint_pill
from handcue.app.ui.widgets import as_qimage
from handcue.inference import Recognizer
from handcue.inference.io import media

SPANS, GAP_SECONDS, SIZE_WH = ((1.5, 7.2), (14.2, 18.2), (27.6, 31.4)), 0.08, (560, 315)
AREA = QRectF(0, 0, *SIZE_WH)

application = QGuiApplication(["animate", "-platform", "offscreen"])
application.setFont("Inter")  # where it is installed
recognizer, reactions, shown = Recognizer(), Reactions(clock=lambda: seconds), {}
for frame, seconds in media.read_video(DEMO.path, GAP_SECONDS):
    if seconds > SPANS[-1][1]:
        break
    reactions.take(recognizer.feed(frame, seconds), frame.shape[1::-1], seconds)
    if any(start <= seconds < end for start, end in SPANS):
        small = cv2.resize(frame, SIZE_WH, interpolation=cv2.INTER_AREA)
        with QPainter(image := as_qimage(small)) as painter:
            paint_overlay(painter, AREA, reactions.overlay, seconds, mirrored=False)
            paint_pill(painter, AREA, QPointF(AREA.center().x(), AREA.bottom() - 10), caption_at(seconds), px=14)
        shown[seconds] = Image.fromarray(small[..., ::-1])
(first, *rest), times = shown.values(), list(shown)
duration = round(1000 * (times[10] - times[0]) / 10)
first.save(Path(__file__).with_name("demo.webp"), save_all=True, append_images=rest, duration=duration, quality=60)
