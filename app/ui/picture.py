"""The live picture: mirrored, with the hands, the reactions, and what to do when there is no camera."""

import time
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.pipeline.pipeline import Preview
from handcue.app.reactions.renderer import paint_overlay
from handcue.app.reactions.sprites import sprite
from handcue.app.session import Session
from handcue.app.sources.source import DEMO
from handcue.app.ui.widgets import as_qimage, button, filled, named, text_label
from handcue.inference import Hand
from handcue.inference.gestures import NONE, title

BACKDROP, SHADE, ACCENT = QColor("#14181f"), QColor(20, 24, 31, 205), QColor("#3ddc84")
ANIMATION_MS = 45  # just slower than a camera, so that its frames drive the animation when they can


def _paint_tag(painter: QPainter, centre: QPointF, text: str, emoji: str = "") -> None:
    height = painter.fontMetrics().height() * 1.7
    tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + height * (1.6 if emoji else 0.8), height)
    tag.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(SHADE)
    painter.drawRoundedRect(tag, height / 2, height / 2)
    if emoji:
        painter.drawImage(
            QRectF(tag.left() + 0.25 * height, tag.top() + 0.05 * height, *[0.9 * height] * 2), sprite(emoji)
        )
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(tag.adjusted(0.8 * height * bool(emoji), 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)


def _paint_hand(painter: QPainter, area: QRectF, hand: Hand, scale: float, with_box: bool) -> None:
    x0, y0, x1, y1 = (edge * scale for edge in hand.box)
    box = QRectF(area.right() - x1, area.top() + y0, x1 - x0, y1 - y0)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if hand.progress:
        ring = QRectF(0, 0, *[1.25 * hand.box.side * scale] * 2)
        ring.moveCenter(box.center())
        for colour, share in ((QColor(255, 255, 255, 90), 1), (ACCENT, hand.progress)):
            painter.setPen(QPen(colour, 6, c=Qt.PenCapStyle.RoundCap))
            painter.drawArc(ring, 90 * 16, round(-360 * 16 * share))
    elif with_box:
        painter.setPen(QPen(ACCENT if hand.emoji else QColor(255, 255, 255, 150), 2))
        painter.drawRoundedRect(box, 10, 10)
    if with_box and hand.gesture != NONE:
        below = QPointF(box.center().x(), min(box.bottom() + 22, area.bottom() - 20))
        _paint_tag(painter, below, title(hand.gesture) + ("" if hand.emoji else " (off)"), hand.emoji)


def _paint_card(painter: QPainter, area: QRectF, gestures: Mapping[str, str]) -> None:
    step = min(painter.fontMetrics().height() * 2.0, area.height() / (len(gestures) + 1))
    x = (
        area.right()
        - max(map(painter.fontMetrics().horizontalAdvance, map(title, gestures)), default=0) / 2
        - 1.2 * step
    )
    for row, (gesture, emoji) in enumerate(gestures.items()):
        _paint_tag(
            painter, QPointF(x, area.center().y() + (row - len(gestures) / 2 + 0.5) * step), title(gesture), emoji
        )


class Picture(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        named(self, "Live picture").setMinimumSize(320, 200)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.preview: Preview | None = None
        self.frames_painted = 0
        self.presenting = False  # full screen: a card of the gestures, and no boxes
        self.caption = ""
        self._session = session
        self._painted: Preview | None = None
        self._animation = QTimer(self, singleShot=True, interval=ANIMATION_MS)
        self._animation.timeout.connect(self.update)
        self.fault = text_label("Starting the camera…")
        self.fault.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fault.setStyleSheet("color: white; font-size: 14pt")
        self.demo_button = button("Try the demo", lambda: session.play(DEMO))
        filled(QVBoxLayout(self), None, self.fault, filled(QHBoxLayout(), None, self.demo_button, None), None)
        session.pipeline.preview_ready.connect(self._on_preview)
        session.pipeline.fault_changed.connect(self._on_fault)
        session.reactions.overlay_changed.connect(self._on_show)

    def event(self, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Resize, kinds.Show, kinds.Hide, kinds.DevicePixelRatioChange):
            size = self.size() * self.devicePixelRatioF()
            self._session.control(view_wh=None if event.type() == kinds.Hide else (size.width(), size.height()))
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.reactions.take_back()

    def _on_show(self) -> None:
        self.update()

    def _on_preview(self) -> None:
        if preview := self._session.pipeline.previews.take():
            self._on_fault("")
            self.preview = preview

    def _on_fault(self, message: str) -> None:
        self.preview = None if message else self.preview
        self.fault.setText(message and f"{message}\nHandcue keeps trying.")
        self.fault.setVisible(bool(message))
        self.demo_button.setVisible(bool(message))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        preview, show, now = self.preview, self._session.reactions.show, time.monotonic()
        with QPainter(self) as painter:
            area = self._paint_frame(painter, preview)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * (1.8 if self.presenting else 1.2))
            painter.setFont(font)
            if preview:
                for hand in preview.hands:
                    _paint_hand(painter, area, hand, area.width() / preview.frame_wh[0], not self.presenting)
            if self.presenting:
                off = self._session.settings.disabled
                _paint_card(
                    painter, area, {name: emoji for name, emoji in self._session.gestures.items() if name not in off}
                )
            paint_overlay(painter, area, show, now, mirrored=True)
            if caption := self.caption or ("Paused. Press P to go on." if self._session.paused else ""):
                _paint_tag(painter, QPointF(area.center().x(), area.top() + 30), caption)
        self.frames_painted += preview is not self._painted
        self._painted = preview
        if show.playing(now):
            self._animation.start()

    def _paint_frame(self, painter: QPainter, preview: Preview | None) -> QRectF:
        """Returns where the frame is."""
        area, around = QRectF(self.rect()), QRegion(self.rect())
        if preview:
            image, ratio = as_qimage(preview.mirrored_bgra), self.devicePixelRatioF()
            size = QSizeF(image.size()) / ratio
            area = QRectF(QPointF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2), size)
            around -= QRegion(area.toRect().adjusted(1, 1, -1, -1))
        for margin in around:  # type: ignore[attr-defined]
            painter.fillRect(margin, BACKDROP)
        if preview:
            painter.drawImage(area, image)
        return area
