"""Draws the picture on each gesture's card: `python tools/artwork/poses.py`."""

import math

import cv2
from clay import Material, Solid, render, ring
from hands import POSES, hand
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPen

from handcue import assets
from handcue.app.reactions.textures import blank, drawing, pixels
from handcue.inference.gestures import EMOJI, WAVE

SIZE_PX = 256
SKIN, CUFF = Material("#ffd04f", gloss=0.12, flush=1), Material("#4f8df0")  # an emoji's yellow, which is no one's skin


def pose_picture(gesture: str) -> QImage:
    pose = POSES[gesture]
    x, y = math.sin(math.radians(pose.roll)), -math.cos(math.radians(pose.roll))
    cuff = Solid(ring((2.8 * x, 2.8 * y, 0), (x, y, 0), 1.9, 1.5), CUFF, 0.05)
    whole = render([*hand(pose, SKIN, (x, y, 0)), cuff], QRectF(-20, -21, 40, 36), 17).image
    left, top, width, height = cv2.boundingRect(pixels(whole)[..., 3])
    side, picture = round(1.06 * max(width, height, 330)), blank(SIZE_PX, SIZE_PX)
    square = whole.copy(left + (width - side) // 2, top + (height - side) // 2, side, side)
    with drawing(picture) as painter:
        if gesture == WAVE:
            painter.setPen(QPen(QColor(CUFF.colour), 0.022, c=Qt.PenCapStyle.RoundCap))
            for inset in (0.03, 0.09):
                for degrees in (18, 165):
                    painter.drawArc(QRectF(inset, inset, 1 - 2 * inset, 1 - 2 * inset), 16 * degrees, 16 * 32)
        painter.drawImage(QRectF(0, 0, 1, 1), square.scaledToWidth(SIZE_PX, Qt.TransformationMode.SmoothTransformation))
    return picture


if __name__ == "__main__":
    for name in EMOJI:
        pose_picture(name).save(str(assets.FOLDER / "poses" / f"{name}.png"))
