"""The live silhouette beside the picture, in capture mode."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from handcue.app.ui.captures.player import centred
from handcue.app.ui.stage.picture import BACKDROP
from handcue.app.ui.widgets import as_pixmap, named
from handcue.inference.background import Silhouette


class SilhouetteView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Silhouette")
        self._silhouette: Silhouette | None = None

    @property
    def hint(self) -> str:
        if not self._silhouette:
            return "Press B with your hands out of view, for a silhouette."
        return "The camera moved: press B again." if self._silhouette.camera_moved else ""

    def present(self, silhouette: Silhouette | None) -> None:
        if silhouette is not self._silhouette:
            self._silhouette = silhouette
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            if self._silhouette and not self.hint:
                mirrored = as_pixmap(self._silhouette.mask[:, ::-1])
                painter.drawPixmap(centred(mirrored.size(), self.rect()), mirrored)
            painter.setPen(Qt.GlobalColor.white)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, self.hint)
