"""Arrays as Qt pictures, and pictures fitted into a rounded rectangle."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from handcue.app.reactions.sprites import blank
from handcue.inference.geometry import Image

CORNER = 14
_FORMATS = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_BGR888, 4: QImage.Format.Format_RGB32}


def as_qimage(image: Image) -> QImage:
    """A view of the array, which must outlive it."""
    return QImage(image.data, image.shape[1], image.shape[0], image.strides[0], _FORMATS[image.strides[1]])


def as_pixmap(image: Image) -> QPixmap:
    return QPixmap.fromImage(as_qimage(np.ascontiguousarray(image)).copy())


def fitted_rect(size: QSizeF, room: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of the room."""
    rect = QRectF(QPointF(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(room.center())
    return rect


def paint_fitted(painter: QPainter, room: QRectF, image: QImage) -> None:
    """Scales by averaging, which QPainter does not, so that a large picture stays smooth when it is drawn small."""
    rect = fitted_rect(QSizeF(image.size()), room)
    size = (rect.size() * painter.device().devicePixelRatioF()).toSize()
    painter.drawImage(rect, image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))


@lru_cache(4)
def _corners(colour: str, side: int) -> QImage:
    """A square with a round hole. Its quarters round the picture off, at less cost than clipping it."""
    image = blank(side, side)
    image.fill(QColor(colour))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawEllipse(image.rect())
    return image


def round_off(painter: QPainter, area: QRectF, colour: str) -> None:
    """Paints over the area's corners, in the colour that lies around it."""
    ratio = painter.device().devicePixelRatioF()
    half = round(CORNER * ratio)
    corners, side = _corners(colour, 2 * half), half / ratio
    for column, x in enumerate((area.left(), area.right() - side)):
        for row, y in enumerate((area.top(), area.bottom() - side)):
            painter.drawImage(QRectF(x, y, side, side), corners, QRectF(column * half, row * half, half, half))
