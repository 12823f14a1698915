"""Arrays as Qt pictures."""

import numpy as np
from PySide6.QtGui import QImage, QPixmap

from handcue.inference.geometry import Image

_FORMATS = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_BGR888, 4: QImage.Format.Format_RGB32}


def as_qimage(image: Image) -> QImage:
    """A view of the array, which must outlive it."""
    return QImage(image.data, image.shape[1], image.shape[0], image.strides[0], _FORMATS[image.strides[1]])


def as_pixmap(image: Image) -> QPixmap:
    return QPixmap.fromImage(as_qimage(np.ascontiguousarray(image)).copy())
