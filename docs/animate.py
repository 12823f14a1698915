"""Makes the README's animation: parts of what `handcue render` makes of the demo, with the demo's captions."""

from itertools import takewhile
from pathlib import Path

import cv2
from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication, QPainter

from handcue.app.pipeline.rendering import rendered
from handcue.app.reactions.demo import caption_at
from handcue.app.settings import Settings
from handcue.app.sources.source import DEMO
from handcue.app.ui.stage.marks import paint_pill
from handcue.app.ui.widgets import as_qimage
from handcue.inference import Recognizer
from handcue.inference.io import media

SPANS, GAP_SECONDS, SIZE_WH = ((1.5, 7.2), (14.2, 18.2), (27.6, 31.4)), 0.08, (560, 315)
AREA = QRectF(0, 0, *SIZE_WH)

application = QGuiApplication(["animate", "-platform", "offscreen"])
application.setFont("Inter")  # where it is installed
frames, shown = takewhile(lambda frame: frame.seconds < SPANS[-1][1], media.read_frames(DEMO.path)), {}
for frame in rendered(frames, Recognizer(), Settings(), blur=False):
    is_due = frame.seconds > max(shown, default=0) + GAP_SECONDS - frame.duration / 2
    if is_due and any(start <= frame.seconds < end for start, end in SPANS):
        small = cv2.resize(cv2.cvtColor(frame.i420, cv2.COLOR_YUV2BGR_I420), SIZE_WH, interpolation=cv2.INTER_AREA)
        with QPainter(image := as_qimage(small)) as painter:
            paint_pill(painter, AREA, QPointF(AREA.center().x(), 38), caption_at(frame.seconds), px=14)
        shown[frame.seconds] = Image.fromarray(small[..., ::-1])
(first, *rest), times = shown.values(), list(shown)
duration = round(1000 * (times[10] - times[0]) / 10)
first.save(Path(__file__).with_name("demo.webp"), save_all=True, append_images=rest, duration=duration, quality=60)
