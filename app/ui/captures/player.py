"""A capture's four frames, playing, with their boxes. In the gallery, a click picks a box and a drag draws one."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from handcue.app.ui.widgets import colours, named
from handcue.inference import Box
from handcue.inference.captures.capture import Record

FRAME_MS = 160
LAST = 3
PLAY_ORDER = (LAST, LAST, LAST, LAST, 0, 1, 2)  # starts and lingers on the last frame, which carries the label


def centred(size: QSize, room: QRect) -> QRect:
    """The largest rectangle of that shape in the middle of the room."""
    area = QRect(room.topLeft(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    area.moveCenter(room.center())
    return area


class Player(QWidget):
    box_chosen = Signal(object)  # a Box in the last frame's pixels: one of the record's, or a drawn one

    def __init__(self, is_editable: bool) -> None:
        super().__init__()
        named(self, "The capture's four frames").setMinimumSize(320, 180)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.record, self._is_editable = Record(), is_editable
        self._frames: list[QPixmap] = []
        self._tick, self._message = 0, ""
        self._drag: tuple[QPointF, QPointF] | None = None
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._advance)
        if is_editable:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def play(self, frames: list[QPixmap], record: Record) -> None:
        self._frames, self.record, self._tick, self._message, self._drag = frames, record, 0, "", None
        self.update()

    def say(self, message: str) -> None:
        self.play([], Record())
        self._message = message

    def to_widget(self, box: Box) -> QRectF:
        area, scale = self._area()
        return QRectF(area.x() + scale * box.x0, area.y() + scale * box.y0, scale * box.width, scale * box.height)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def enterEvent(self, event: QEvent) -> None:
        """Boxes are chosen in the last frame, so it stays while the pointer is over it."""
        if self._is_editable:
            self._tick = 0
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_editable and self._frames and event.button() == Qt.MouseButton.LeftButton:
            self._drag, self._tick = (event.position(), event.position()), 0

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            return
        start, end, self._drag = self._drag[0], event.position(), None
        self.update()
        if (end - start).manhattanLength() >= QApplication.startDragDistance():
            area, scale = self._area()
            drawn = QRectF(start, end).normalized().translated(-area.x(), -area.y())
            self.box_chosen.emit(
                Box(*(one / scale for one in (drawn.left(), drawn.top(), drawn.right(), drawn.bottom())))
            )
            return
        under = [box for box in self.record.candidates if self.to_widget(box).contains(end)]
        if under and (box := min(under, key=lambda one: one.area)) != self.record.box:
            self.box_chosen.emit(box)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.control))
            painter.drawRoundedRect(self.rect(), 12, 12)
            painter.setPen(QColor(theme.muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, self._message)
            if self._frames:
                self._paint_frame(painter, PLAY_ORDER[self._tick % len(PLAY_ORDER)])

    def _area(self) -> tuple[QRect, float]:
        """Where the frames are drawn, and at what scale."""
        area = centred(self._frames[LAST].size(), self.rect())
        return area, area.width() / self._frames[LAST].width()

    def _paint_frame(self, painter: QPainter, number: int) -> None:
        area, theme, record = self._area()[0], colours(), self.record
        painter.drawPixmap(area, self._frames[number])
        painter.setClipRect(area)
        painter.setBrush(Qt.BrushStyle.NoBrush)

        def outline(rect: QRectF, colour: str, width: int, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
            for pen in (QPen(QColor("white"), width + 1.5), QPen(QColor(colour), width, style)):
                painter.setPen(pen)
                painter.drawRoundedRect(rect, 6, 6)

        for place, box in enumerate(record.boxes[number]):  # the first is the labelled hand
            outline(self.to_widget(box), theme.accent, 1 if place else 3)
        for box in record.passed_over if number == LAST else ():
            outline(self.to_widget(box), theme.muted, 1, Qt.PenStyle.DashLine)
        for rect in map(self.to_widget, record.not_hands if number == LAST else ()):
            outline(rect, theme.danger, 2)
            painter.drawLine(rect.topLeft(), rect.bottomRight())
        if self._drag:
            outline(QRectF(*self._drag).normalized(), theme.accent, 2, Qt.PenStyle.DashLine)
        painter.setPen(QPen(QColor(0, 0, 0, 120), 1))
        for dot in range(len(self._frames)):
            painter.setBrush(QColor(255, 255, 255, 255 if dot == number else 90))
            painter.drawEllipse(QRectF(area.center().x() - 26 + 14 * dot, area.bottom() - 18, 8, 8))

    def _advance(self) -> None:
        if self._frames and not (self._is_editable and (self._drag or self.underMouse())):
            self._tick += 1
            self.update()
