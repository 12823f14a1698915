"""Line icons from assets/icons, which take their colour from the theme as they are painted."""

from functools import lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from handcue.app.ui.widgets.theme import ICONS, colours


@lru_cache(256)
def icon_image(name: str, colour: str, side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer((ICONS / f"{name}.svg").read_bytes()).render(painter)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str, role: str) -> None:
        super().__init__()
        self._name, self._role = name, role

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._role)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        role = "border" if mode == QIcon.Mode.Disabled else "accent" if state == QIcon.State.On else self._role
        return QPixmap.fromImage(icon_image(self._name, getattr(colours(), role), min(size.width(), size.height())))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))


def icon(name: str, role: str = "text") -> QIcon:
    """`name` is a file in assets/icons, and `role` a field of `Colours`."""
    return QIcon(_ThemedIcon(name, role))


class IconLabel(QWidget):
    """An icon that is no button."""

    def __init__(self, shown: QIcon, side: int = 20) -> None:
        super().__init__()
        self._icon = shown
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def app_icon() -> QIcon:
    return QIcon(str(ICONS / "app.svg"))
