"""What is drawn on the picture for the user alone: the hold ring, boxes, joints and lines of text."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPen, QTransform

from handcue.app.pipeline.recognition import Preview
from handcue.app.reactions.sprites import blank
from handcue.inference import Box, Hand, Result
from handcue.inference.geometry import Image
from handcue.inference.gestures import NONE, title

AMBER, FAINT, SHADE = QColor("#ffc53d"), QColor(255, 255, 255, 120), QColor(16, 17, 24, 215)
WORTH_NAMING = 0.1  # a score
_FINGERS = [(0, *range(first, first + 4)) for first in (1, 5, 9, 13, 17)]  # MediaPipe's joints, from the wrist
_FINGER_COLOURS = ("#ff7a85", "#ffc53d", "#5ddb94", "#5cc8ff", "#b3a6ff")


def _pen(colour: QColor | str, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


@lru_cache(32)
def _pill(text: str, px: int, max_width: int) -> QImage:
    """Drawn once, since laying text out for each frame would cost more than the frame."""
    font, flags = QFont(), Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
    font.setPixelSize(px)
    font.setWeight(QFont.Weight.Medium)
    words = QFontMetrics(font).boundingRect(QRect(0, 0, max_width - 2 * px, 0), flags, text)
    image = blank(*(words.size() + QSize(2 * px, px)).toTuple())
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(SHADE)
        painter.drawRoundedRect(image.rect(), px, px)
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(image.rect(), flags, text)
    return image


def paint_pill(painter: QPainter, area: QRectF, bottom_centre: QPointF, text: str, px: float) -> QRectF:
    """White text on a dark pill, kept within the area. Returns where it is."""
    ratio = painter.device().devicePixelRatioF()
    image = _pill(text, round(px * ratio), round(0.92 * area.width() * ratio))
    rect = QRectF(QPointF(), image.size().toSizeF() / ratio)
    left = min(max(bottom_centre.x() - rect.width() / 2, area.left()), area.right() - rect.width())
    rect.moveTo(round(left), round(min(bottom_centre.y(), area.bottom()) - rect.height()))
    painter.drawImage(rect, image)
    return rect


def paint_ring(painter: QPainter, ring: QRectF, progress: float, width: float, track: QColor = FAINT) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(_pen(track, width))
    painter.drawEllipse(ring)
    if progress:
        painter.setPen(_pen(AMBER, width))
        painter.drawArc(ring, 90 * 16, round(-360 * 16 * progress))


def paint_joints(painter: QPainter, joints: Sequence[QPointF], width: float) -> None:
    for finger, colour in zip(_FINGERS, _FINGER_COLOURS, strict=True):
        painter.setPen(_pen(colour, width))
        painter.drawPolyline([joints[joint] for joint in finger])
    painter.setPen(_pen("white", 1.7 * width))
    painter.drawPoints(list(joints))


def _label(hand: Hand) -> str:
    return title(hand.gesture) + (f" ({hand.ignored})" if hand.ignored else "") if hand.gesture != NONE else ""


def _label_with_score(hand: Hand) -> str:
    """A hand that is no gesture shows the one that it comes nearest to."""
    if label := _label(hand):
        return f"{label} {hand.score:.2f}"
    nearest = max((pose for pose in hand.scores if pose != NONE), key=hand.scores.__getitem__, default=None)
    return f"{title(nearest)}? {hand.score:.2f}" if nearest and hand.score >= WORTH_NAMING else f"{hand.score:.2f}"


def paint_hands(painter: QPainter, area: QRectF, preview: Preview, boxes: bool, joints: bool, px: float) -> None:
    """On the mirrored picture that lies in the area."""
    scale = area.width() / preview.frame_wh[0]
    to_view = QTransform(-scale, 0, 0, scale, area.right(), area.top())
    _paint(painter, area, to_view, preview, boxes, joints, px, _label)


def paint_result(frame_bgra: Image, result: Result) -> None:
    """Boxes, joints and scores, on the frame in which they were found."""
    image = QImage(frame_bgra.data, frame_bgra.shape[1], frame_bgra.shape[0], QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        px = max(image.height() / 32, 12)
        _paint(painter, QRectF(image.rect()), QTransform(), result, True, True, px, _label_with_score)


def _paint(
    painter: QPainter,
    area: QRectF,
    to_view: QTransform,
    seen: Preview | Result,
    boxes: bool,
    joints: bool,
    px: float,
    label: Callable[[Hand], str],
) -> None:
    def in_view(box: Box) -> QRectF:
        return to_view.mapRect(QRectF(box.x0, box.y0, box.width, box.height))

    def outline(box: Box, colour: QColor) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(_pen(colour, px / 9))
        painter.drawRoundedRect(in_view(box), px / 2, px / 2)

    for person in seen.people if boxes else ():
        outline(person.head, FAINT)
    for hand in seen.hands:
        if joints and hand.joints:
            paint_joints(painter, [to_view.map(QPointF(*joint)) for joint in hand.joints], px / 6)
        if hand.progress:
            paint_ring(painter, in_view(hand.box.square(1.3)), hand.progress, px / 2.5)
        elif boxes:
            outline(hand.box, AMBER if hand.emoji else FAINT)
        if boxes and (text := label(hand)):
            box = in_view(hand.box)
            above = QPointF(box.center().x(), max(box.top() - px / 3, area.top() + 2 * px))  # hints lie at the foot
            paint_pill(painter, area, above, text, 0.85 * px)
