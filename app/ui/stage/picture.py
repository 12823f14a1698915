"""The live picture: mirrored, with the reactions and the marks. It paints only when one of them changes."""

import time
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from handcue.app.pipeline.pipeline import Pipeline
from handcue.app.pipeline.recognition import Preview
from handcue.app.reactions.reactions import Reactions
from handcue.app.reactions.renderer import paint_overlay
from handcue.app.ui.stage.marks import paint_hands, paint_pill
from handcue.app.ui.widgets import as_qimage, colours, named
from handcue.app.ui.widgets.images import fitted_rect, round_off

BACKDROP = QColor("#0c0d12")
UNSEEN_MS = 500  # a window that is covered for a moment must not close the camera
_VIEW_EVENTS = QEvent.Type.Expose, QEvent.Type.DevicePixelRatioChange, QEvent.Type.FocusIn, QEvent.Type.FocusOut
ANIMATION_MS = 45  # just slower than a camera, so that its frames drive the animation when they can


@dataclass(frozen=True)
class Marks:
    """What is shown besides the picture and the reactions."""

    boxes: bool = False
    joints: bool = False
    as_sent: bool = False  # as the meeting sees it: unmirrored, and with no marks
    hint: str = ""
    caption: str = ""
    prompt: str = ""  # large enough to read from across a room


class Picture(QWidget):
    clicked = Signal()
    previewed = Signal(Preview)
    area_changed = Signal()

    def __init__(self, pipeline: Pipeline, reactions: Reactions) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        named(self, "Live picture").setMinimumSize(240, 135)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.preview: Preview | None = None
        self.marks = Marks()
        self.area = QRectF()  # where the frame is
        self.frames_shown = 0
        self._pipeline, self._reactions, self._frame_size = pipeline, reactions, QSizeF(16, 9)
        self._animation = QTimer(self, singleShot=True, interval=ANIMATION_MS)
        self._animation.timeout.connect(self._redraw)
        self._unseen = QTimer(self, singleShot=True, interval=UNSEEN_MS)
        self._unseen.timeout.connect(self._stop_previews)
        pipeline.preview_ready.connect(self._take_preview)
        reactions.overlay_changed.connect(self._redraw)

    def set_marks(self, marks: Marks) -> None:
        if marks != self.marks:
            self.marks = marks
            self._redraw()

    def clear(self) -> None:
        self.preview = None
        self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self.window().windowHandle().installEventFilter(self)
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._unseen.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Some systems say when the window is covered, or on another desktop."""
        if event.type() in _VIEW_EVENTS:
            self._ask_for_previews()
        return False

    def _ask_for_previews(self) -> None:
        """Half of them are enough while another app has the focus, as it does in a meeting."""
        if self.isVisible() and self.window().windowHandle().isExposed():
            self._unseen.stop()
            size = self.size() * self.devicePixelRatioF()
            is_watched = QGuiApplication.focusWindow() is not None or self.window().isFullScreen()
            self._pipeline.set_view((size.width(), size.height()), every_frame=is_watched)
        else:
            self._unseen.start()

    def _stop_previews(self) -> None:
        self._pipeline.set_view(None)

    def _fit(self) -> None:
        """On whole device pixels, and at the preview's own size if that fits, so that painting is a plain copy."""
        ratio = self.devicePixelRatioF()
        room = QRectF(QPointF(), QSizeF(self.size()) * ratio)
        area = fitted_rect(self._frame_size, room)
        size = self._frame_size if abs(area.width() - self._frame_size.width()) < 4 else QSizeF(area.size().toSize())
        corner = QPointF((room.width() - size.width()) // 2, (room.height() - size.height()) // 2)
        self.area = QRectF(corner / ratio, size / ratio)
        self._ask_for_previews()
        self.area_changed.emit()
        self.update()

    def _redraw(self) -> None:
        self.update(self.area.toAlignedRect())

    def _take_preview(self) -> None:
        if preview := self._pipeline.previews.take():
            self.preview = preview
            self.frames_shown += 1
            if (size := QSizeF(*preview.mirrored_bgra.shape[1::-1])) != self._frame_size:
                self._frame_size = size
                self._fit()
            self._redraw()
            self.previewed.emit(preview)

    def paintEvent(self, event: QPaintEvent) -> None:
        overlay, now, around = self._reactions.overlay, time.monotonic(), colours().window
        with QPainter(self) as painter:
            if not self.area.contains(event.rect()):
                self._paint_margins(painter, around)
            self._paint_frame(painter)
            paint_overlay(painter, self.area, overlay, now, mirrored=not self.marks.as_sent)
            if self.preview and not self.marks.as_sent:
                self._paint_marks(painter, self.preview)
            round_off(painter, self.area, around)
        if overlay.is_animating(now):
            self._animation.start()

    def _paint_margins(self, painter: QPainter, colour: str) -> None:
        inside = self.area.toRect().adjusted(1, 1, -1, -1)  # the frame may end within a pixel
        for margin in QRegion(self.rect()).subtracted(inside):  # type: ignore[attr-defined]
            painter.fillRect(margin, QColor(colour))

    def _paint_frame(self, painter: QPainter) -> None:
        if self.preview is None:
            painter.fillRect(self.area, BACKDROP)
        else:
            frame = self.preview.mirrored_bgra
            frame = frame[:, ::-1].copy() if self.marks.as_sent else frame
            painter.drawImage(self.area, as_qimage(frame))

    def _paint_marks(self, painter: QPainter, preview: Preview) -> None:
        area, marks = self.area, self.marks
        marks_hands = marks.boxes or any(hand.progress for hand in preview.hands)
        if not (marks_hands or marks.prompt or marks.caption or marks.hint):
            return
        px = max(area.height() / 32, self.fontInfo().pixelSize())
        painter.save()
        painter.setClipRect(area.toRect(), Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if marks_hands:
            paint_hands(painter, area, preview, marks.boxes, marks.joints, px)
        bottom = area.bottom() - px
        for text, times in ((marks.prompt, 2), (marks.caption, 1.2), (marks.hint, 1)):
            if text:
                bottom = paint_pill(painter, area, QPointF(area.center().x(), bottom), text, times * px).top() - px / 2
        painter.restore()
