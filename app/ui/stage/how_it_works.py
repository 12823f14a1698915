"""How it works: each step from the frames to a reaction, live, for the hand that is most like a gesture."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from handcue.app.reactions.sprites import sprite
from handcue.app.ui.stage.marks import AMBER, paint_joints, paint_ring
from handcue.app.ui.stage.picture import BACKDROP
from handcue.app.ui.widgets import as_qimage, colours, named
from handcue.app.ui.widgets.images import fitted_rect, paint_fitted
from handcue.inference import Hand
from handcue.inference.captures.capture import Moment
from handcue.inference.geometry import Image, cut
from handcue.inference.gestures import title

SCORES_SHOWN = 4
CROP_PX = 128
TWO_ROWS_BELOW = 640  # pixels of width
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Snapshot:
    moment: Moment | None = None  # with the hand that matters first
    threshold: float = 1
    mask: Image | None = None

    @property
    def hand(self) -> Hand | None:
        return self.moment.hand if self.moment else None


def _paint_note(painter: QPainter, room: QRectF, text: str) -> None:
    painter.setPen(QColor(colours().muted))
    painter.drawText(room, _CENTRED, text)


def _square(room: QRectF) -> QRectF:
    return fitted_rect(QSizeF(1, 1), room)


def _paint_frames(painter: QPainter, room: QRectF, now: Snapshot) -> None:
    if now.moment is None:
        return
    step = room.width() / len(now.moment.frames)
    for number, (frame, hands) in enumerate(zip(now.moment.frames, now.moment.hands, strict=True)):
        hand = hands[0] if hands else now.hand
        crop = cv2.flip(cut(frame, hand.box.square(1.3), CROP_PX) if hand else frame[::6, ::6], 1)
        cell = QRectF(room.left() + number * step + 2, room.top(), step - 4, room.height())
        paint_fitted(painter, cell, as_qimage(crop))


def _paint_skeleton(painter: QPainter, room: QRectF, now: Snapshot) -> None:
    if now.hand is None:
        _paint_note(painter, room, "No hand")
        return
    square, (x, y) = _square(room), now.hand.box.centre
    scale = 0.8 * square.width() / now.hand.box.side
    painter.fillRect(square, BACKDROP)
    joints = [square.center() + QPointF(x - joint[0], joint[1] - y) * scale for joint in now.hand.joints]
    paint_joints(painter, joints, square.width() / 40)


def _paint_scores(painter: QPainter, room: QRectF, now: Snapshot) -> None:
    if now.hand is None:
        _paint_note(painter, room, "No hand")
        return
    theme, step, metrics = colours(), room.height() / SCORES_SHOWN, painter.fontMetrics()
    bars = room.adjusted(0.42 * room.width(), 0, -metrics.horizontalAdvance(" 100%"), 0)
    for row, (gesture, score) in enumerate(sorted(now.hand.scores.items(), key=lambda one: -one[1])[:SCORES_SHOWN]):
        line = QRectF(room.left(), room.top() + row * step, room.width(), step)
        name = metrics.elidedText(title(gesture), Qt.TextElideMode.ElideRight, round(bars.left() - room.left() - 4))
        painter.setPen(QColor(theme.text))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{score:.0%}")
        painter.setPen(Qt.PenStyle.NoPen)
        for share, colour in ((1, theme.control), (score, AMBER if gesture == now.hand.gesture else theme.accent)):
            painter.setBrush(QColor(colour))
            bar = QRectF(bars.left(), line.top() + 0.3 * step, share * bars.width(), 0.4 * step)
            painter.drawRoundedRect(bar, 0.2 * step, 0.2 * step)
    x = bars.left() + now.threshold * bars.width()
    painter.setPen(QPen(QColor(theme.muted), 1.5, Qt.PenStyle.DashLine))
    painter.drawLine(QPointF(x, room.top()), QPointF(x, room.bottom()))


def _paint_hold(painter: QPainter, room: QRectF, now: Snapshot) -> None:
    hand, ring = now.hand, _square(room)
    width = ring.width() / 11
    counts = bool(hand and hand.emoji and not hand.ignored)
    progress = (hand.progress or 1) if hand and counts else 0  # a hand that has fired has no progress
    paint_ring(painter, ring.adjusted(width, width, -width, -width), progress, width, QColor(colours().control))
    if hand and counts:
        paint_fitted(painter, ring.adjusted(3 * width, 3 * width, -3 * width, -3 * width), sprite(hand.emoji))
    elif hand and hand.ignored:
        _paint_note(painter, ring, hand.ignored.capitalize())


def _paint_silhouette(painter: QPainter, room: QRectF, now: Snapshot) -> None:
    if now.mask is None:
        _paint_note(painter, room, "Press B with no hand in view")
    else:
        mirrored = cv2.flip(now.mask, 1)
        paint_fitted(painter, room, as_qimage(mirrored))


Step = tuple[str, float, Callable[[QPainter, QRectF, Snapshot], None]]  # its title, its share of the width
STEPS: tuple[Step, ...] = (
    ("1  The last four frames", 3.1, _paint_frames),
    ("2  Joints", 1.1, _paint_skeleton),
    ("3  Scores and threshold", 2.3, _paint_scores),
    ("4  Hold", 1.1, _paint_hold),
    ("Silhouette", 1.4, _paint_silhouette),
)


class HowItWorks(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "How it works")
        self.snapshot = Snapshot()

    def present(self, snapshot: Snapshot) -> None:
        self.snapshot, hand = snapshot, snapshot.hand
        self.setAccessibleDescription(f"{title(hand.gesture)}, scored {hand.score:.0%}" if hand else "No hand")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = [STEPS] if self.width() >= TWO_ROWS_BELOW else [STEPS[:2], STEPS[2:]]
        px = max(self.height() // (12 * len(rows)), 10)
        gap, font = 0.6 * px, self.font()
        font.setPixelSize(px)
        height = (self.height() + gap) / len(rows) - gap
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, row in enumerate(rows):
                left, unit = 0.0, (self.width() + gap) / sum(share for _, share, _ in row)
                for step in row:
                    box = QRectF(left, number * (height + gap), step[1] * unit - gap, height)
                    self._paint_step(painter, box, step, font)
                    left = box.right() + gap

    def _paint_step(self, painter: QPainter, box: QRectF, step: Step, font: QFont) -> None:
        (name, _, paint), px, bold = step, font.pixelSize(), QFont(font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().card))
        painter.drawRoundedRect(box, px, px)
        inside = box.adjusted(0.8 * px, 0.7 * px, -0.8 * px, -0.8 * px)
        painter.setFont(bold)
        painter.setPen(QColor(colours().text))
        painter.drawText(inside, Qt.AlignmentFlag.AlignTop, name)
        painter.setFont(font)
        paint(painter, inside.adjusted(0, 1.8 * px, 0, 0), self.snapshot)
