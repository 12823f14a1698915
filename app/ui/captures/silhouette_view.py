"""The live silhouette beside the picture, in capture mode."""

import cv2
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from handcue.app.ui.stage.picture import BACKDROP, Picture
from handcue.app.ui.widgets import as_pixmap, named


class SilhouetteView(QWidget):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        named(self, "Silhouette").setMinimumWidth(200)
        self._picture = picture

    @property
    def hint(self) -> str:
        silhouette = self._picture.preview and self._picture.preview.silhouette
        if not silhouette:
            return "Take your hands out of view,\nand press B for the background."
        return "The camera moved: press B again." if silhouette.camera_moved else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        preview = self._picture.preview
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            if preview and preview.silhouette and not self.hint:
                image = as_pixmap(cv2.flip(preview.silhouette.mask, 1))
                area = QRect(0, 0, *image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio).toTuple())
                area.moveCenter(self.rect().center())
                painter.drawPixmap(area, image)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.hint)
