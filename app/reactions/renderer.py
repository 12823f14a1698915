"""Paints an overlay. The one renderer, for the window and for the virtual camera. Any thread."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.layout import shapes_at
from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.reactions.placement import usual_head
from handcue.app.reactions.shapes import Shape, View

PREVIEW_PAUSE_SECONDS = 0.4


def paint_shapes(painter: QPainter, area: QRectF, shapes: Iterable[Shape], mirrored: bool = False) -> None:
    painter.save()
    painter.setClipRect(area.toRect(), Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    view = View(painter, area, mirrored)
    for shape in shapes:
        painter.setOpacity(shape.opacity)
        shape.paint(view)
    painter.restore()


def paint_overlay(
    painter: QPainter, area: QRectF, overlay: Overlay, seconds: float, mirrored: bool, behind: bool = False
) -> None:
    """What lies in front of people, or else behind them. `area` is where the camera's picture lies."""
    if overlay.is_visible(seconds) and not area.isEmpty():
        paint_shapes(painter, area, shapes_at(overlay, area.width() / area.height(), seconds, behind), mirrored)


def paint_preview(
    painter: QPainter, area: QRectF, effect: str, emoji: str, seconds: float, reduce_motion: bool = False
) -> None:
    """Plays an effect again and again over a plain figure."""
    overlay = Overlay((Burst(emoji, effect, 0),), reduce_motion=reduce_motion)
    seconds %= EFFECTS[effect].seconds + PREVIEW_PAUSE_SECONDS
    wall = QLinearGradient(area.topLeft(), area.bottomLeft())
    wall.setStops([(0, QColor("#8794a8")), (1, QColor("#66728a"))])
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, wall)
    paint_overlay(painter, area, overlay, seconds, mirrored=False, behind=True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor("#c9d1de"))
    painter.translate(area.center().x(), area.top())
    painter.scale(area.height(), area.height())
    head = usual_head(0)
    painter.drawEllipse(QRectF(head.x0, head.y0, head.width, head.height))
    painter.drawEllipse(QRectF(-0.38, head.y1 + 0.03, 0.76, 0.9))
    painter.restore()
    paint_overlay(painter, area, overlay, seconds, mirrored=False)
