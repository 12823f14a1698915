"""One capture in full: its four frames playing, with their boxes, and its hand, silhouette and scores."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QProgressBar, QSizePolicy, QVBoxLayout, QWidget

from handcue.app.ui.widgets import as_pixmap, colours, filled, hint_label, named, text_label
from handcue.inference import Box, HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Record
from handcue.inference.geometry import Image, cut
from handcue.inference.gestures import title
from handcue.inference.io.pictures import decode_picture

FRAME_MS = 160
PLAY_ORDER = (3, 3, 3, 3, 0, 1, 2)  # starts and lingers on the last frame, which carries the label
SCORES_SHOWN = 3
SIDE = 104


def centred(size: QSize, room: QRect) -> QRect:
    """The largest rectangle of that shape in the middle of the room."""
    area = QRect(room.topLeft(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    area.moveCenter(room.center())
    return area


class HandAndSilhouette(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._hand, self._mask = named(QLabel(), "The captured hand"), named(QLabel(), "Its silhouette")
        for label in (self._hand, self._mask):
            label.setFixedSize(SIDE, SIDE)
            label.setScaledContents(True)
        filled(QHBoxLayout(self), self._hand, self._mask).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files) -> None:
        self._hand.setPixmap(as_pixmap(_picture(files, captures.HAND)))
        self._mask.setVisible(captures.MASK in files)
        if captures.MASK in files:
            mask = _picture(files, captures.MASK)
            window = captures.hand_window(Record.decode(files[captures.RECORD], "the capture").box, mask)
            self._mask.setPixmap(as_pixmap(cut(mask, window, captures.HAND_SIZE)))


def _picture(files: Files, file: str) -> Image:
    return decode_picture(files[file], file)


class _Player(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "The capture's four frames").setMinimumSize(320, 180)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._frames: list[tuple[QPixmap, list[Box]]] = []
        self._tick, self._message = 0, ""
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._advance)

    def play(self, frames: list[tuple[QPixmap, list[Box]]], message: str = "") -> None:
        self._frames, self._tick, self._message = frames, 0, message
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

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

    def _paint_frame(self, painter: QPainter, number: int) -> None:
        pixmap, boxes = self._frames[number]
        painter.drawPixmap(area := centred(pixmap.size(), self.rect()), pixmap)
        painter.setClipRect(area)
        painter.translate(area.topLeft())
        painter.setBrush(Qt.BrushStyle.NoBrush)
        scale = area.width() / pixmap.width()
        for place, box in enumerate(boxes):  # the first is the labelled hand
            outline = QRectF(*(scale * value for value in (box.x0, box.y0, box.width, box.height)))
            for colour, width in (("white", 2 if place else 5), (colours().accent, 1 if place else 3)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawRoundedRect(outline, 6, 6)
        painter.setPen(QPen(QColor(0, 0, 0, 120), 1))
        for dot in range(len(self._frames)):
            painter.setBrush(QColor(255, 255, 255, 255 if dot == number else 90))
            painter.drawEllipse(QRectF(area.width() / 2 - 26 + 14 * dot, area.height() - 18, 8, 8))

    def _advance(self) -> None:
        self._tick += 1
        if self._frames:
            self.update()


class CaptureViewer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._player, self._pictures, self.details = _Player(), HandAndSilhouette(), hint_label()
        self._scores = [(text_label(), QProgressBar()) for _ in range(SCORES_SHOWN)]
        scores = QGridLayout()
        scores.setColumnStretch(1, 1)
        for row, (name, bar) in enumerate(self._scores):
            name.setMinimumWidth(9 * name.fontMetrics().height() // 2)
            name.setWordWrap(False)
            scores.addWidget(name, row, 0)
            scores.addWidget(bar, row, 1)
        self._below = QWidget()
        below = filled(QHBoxLayout(self._below), self._pictures, scores)
        below.setContentsMargins(0, 0, 0, 0)
        below.setStretch(1, 1)
        filled(QVBoxLayout(self), self._player, self._below, self.details).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files, *details: str) -> None:
        """`details` go before what the record says."""
        try:
            captures.check(files, "This capture")
        except HandcueError as error:
            self.say(str(error))
            return
        record = Record.decode(files[captures.RECORD], "This capture")
        frames = (as_pixmap(_picture(files, file)) for file in captures.FRAME_FILES)
        self._player.play(list(zip(frames, record.boxes, strict=True)))
        self._pictures.present(files)
        likeliest = sorted(record.probabilities.items(), key=lambda item: -item[1]) if record.scores else []
        for row, (name, bar) in enumerate(self._scores):
            name.setText(title(likeliest[row][0]) if likeliest[row:] else "" if row else "No hand was found")
            named(bar, name.text()).setValue(round(100 * likeliest[row][1]) if likeliest[row:] else 0)
            bar.setVisible(row < len(likeliest))
        prompt = record.prompt and f"asked: {record.prompt}"
        parts = (*details, record.person, record.sitting and f"sitting: {record.sitting}", prompt)
        self.details.setText(" · ".join(filter(None, (*parts, "blurred" * record.blurred))))
        self._below.show()

    def say(self, message: str) -> None:
        """In place of a capture."""
        self._player.play([], message)
        self._below.hide()
        self.details.clear()
