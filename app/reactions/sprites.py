"""Emoji as pictures, in colour. Call from the GUI thread; the pictures may then be drawn from any."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

from handcue import assets
from handcue.inference.gestures import EMOJI

SIZE = 192
_FAMILIES = ["Apple Color Emoji", "Segoe UI Emoji", "Noto Color Emoji", "Twemoji"]
_DRAWN = {emoji: gesture for gesture, emoji in reversed(EMOJI.items())}


def _from_font(text: str) -> QImage:
    image = QImage(SIZE, SIZE, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    font = QFont(_FAMILIES)
    font.setPixelSize(SIZE * 3 // 4)
    font.setPixelSize(max(font.pixelSize() * SIZE // max(QFontMetrics(font).horizontalAdvance(text), SIZE), 8))
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor("#ffc83d"))
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, text)
    return image


@cache
def has_colour_font() -> bool:
    """A colour glyph ignores the pen, so it has blues and greens that the pen lacks."""
    image = _from_font("🌍")
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
    return bool((pixels[:, 0] - pixels[:, 2] > 60).any())


@lru_cache(256)
def sprite(emoji: str) -> QImage:
    if emoji in _DRAWN and not has_colour_font():
        return QImage(str(assets.FOLDER / "emoji" / f"{_DRAWN[emoji]}.png"))
    return _from_font(emoji)
