"""A contact sheet of every effect, laid on the demo: `python tools/contact_sheet.py sheet.png`.

Each row is an effect: three moments of it, then its still form.
"""

import sys
from dataclasses import replace

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from handcue import assets
from handcue.app.pipeline.rendering import Painter
from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.reactions.reactions import Reactions
from handcue.inference import Recognizer
from handcue.inference.io import media

CELL_WH, GAP = (400, 225), 4
MOMENTS = (0.15, 0.4, 0.65)  # as shares of an effect's length


def _firings() -> dict[str, tuple[np.ndarray, Burst]]:
    """The first frame on which the demo fires each effect, and its reaction."""
    firings: dict[str, tuple[np.ndarray, Burst]] = {}
    recognizer, seconds = Recognizer(), 0.0
    reactions = Reactions(lambda: seconds)
    for frame, seconds in media.read_video(assets.FOLDER / "demo.webm", 0.1):
        reactions.take(recognizer.feed(frame, seconds), (frame.shape[1], frame.shape[0]), seconds)
        for burst in reactions.overlay.bursts:
            firings.setdefault(burst.effect, (frame, burst))
    return firings


def _cell(frame: np.ndarray, overlay: Overlay, seconds: float) -> QImage:
    frame = cv2.cvtColor(Painter().paint(frame, overlay, seconds), cv2.COLOR_YUV2BGR_I420)
    small = cv2.resize(frame, CELL_WH, interpolation=cv2.INTER_AREA)
    return QImage(small.data, *CELL_WH, 3 * CELL_WH[0], QImage.Format.Format_BGR888).copy()


def contact_sheet() -> QImage:
    (width, height), firings = CELL_WH, _firings()
    sheet = QImage(
        (len(MOMENTS) + 1) * (width + GAP) - GAP, len(EFFECTS) * (height + GAP) - GAP, QImage.Format.Format_RGB32
    )
    sheet.fill(QColor("#14181f"))
    with QPainter(sheet) as painter:
        painter.setPen(QColor("white"))
        for row, (name, effect) in enumerate(EFFECTS.items()):
            frame, burst = firings.get(name, firings["pop"])
            if burst.effect != name:  # no gesture has it by default
                burst = replace(burst, effect=name, emoji=effect.icon)
            overlay, moments = Overlay((burst,)), [burst.started + share * effect.seconds for share in MOMENTS]
            cells = [(effect.title, overlay, seconds) for seconds in moments]
            cells.append(("Reduce motion", replace(overlay, reduce_motion=True), moments[1]))
            for column, (title, shown, seconds) in enumerate(cells):
                x, y = column * (width + GAP), row * (height + GAP)
                painter.drawImage(x, y, _cell(frame, shown, seconds))
                if column in (0, len(MOMENTS)):
                    label = QRectF(x, y + height - 24, painter.fontMetrics().horizontalAdvance(title) + 16, 24)
                    painter.fillRect(label, QColor("#d014181f"))
                    painter.drawText(label, Qt.AlignmentFlag.AlignCenter, title)
    return sheet


if __name__ == "__main__":
    application = QGuiApplication(["", "-platform", "offscreen"])
    contact_sheet().save(sys.argv[1])
