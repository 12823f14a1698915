"""A gesture as a card: its pose, its name and its emoji. It lights up while the gesture is seen."""

import time

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from handcue.app.reactions.emoji import name_of
from handcue.app.reactions.sprites import pose_picture, sprite
from handcue.app.ui.widgets.controls import by_tab_only, named
from handcue.app.ui.widgets.images import paint_fitted
from handcue.app.ui.widgets.theme import colours
from handcue.inference import Result
from handcue.inference.gestures import NONE, title

LIT_SECONDS = 0.6  # after a gesture was last seen, so that a doubtful one does not flicker


class SeenGestures(QObject):
    """The gestures in view."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.gestures: frozenset[str] = frozenset()
        self._last_seen: dict[str, float] = {}
        self._expiry = QTimer(self, singleShot=True, interval=round(LIT_SECONDS * 1100))
        self._expiry.timeout.connect(lambda: self.see(Result()))

    def see(self, result: Result) -> None:
        now = time.monotonic()
        if seen := {hand.gesture for hand in result.hands} - {NONE} | {one.gesture for one in result.reactions}:
            self._last_seen |= dict.fromkeys(seen, now)
            self._expiry.start()
        gestures = frozenset(gesture for gesture, then in self._last_seen.items() if now - then < LIT_SECONDS)
        if gestures != self.gestures:
            self.gestures = gestures
            self.changed.emit()


class GestureCard(QAbstractButton):
    """Everything on it scales with its height."""

    def __init__(self, gesture: str, emoji: str, seen: SeenGestures, is_button: bool = True) -> None:
        super().__init__()
        by_tab_only(named(self, title(gesture))).setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.gesture, self._pose, self._seen = gesture, pose_picture(gesture), seen
        self.is_lit = gesture in seen.gestures
        self.present(emoji, True)
        if not is_button:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        seen.changed.connect(self._light)

    def present(self, emoji: str, is_on: bool) -> None:
        self._emoji, self._is_on = emoji, is_on
        self.setAccessibleDescription(f"Sends {name_of(emoji)}" if is_on else "Switched off")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(96, 96 + 2 * self.fontMetrics().height())

    def _light(self) -> None:
        if self.is_lit != (self.gesture in self._seen.gestures):
            self.is_lit = not self.is_lit
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = colours(), QRectF(self.rect()).adjusted(1, 1, -1, -1)
        unit, font = max(box.height() / 12, 1), self.font()
        font.setPointSizeF(font.pointSizeF() * max(min(box.height() / self.sizeHint().height(), box.width() / 96), 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            edge = theme.text if self.hasFocus() else theme.accent if self.is_lit else None
            painter.setPen(QPen(QColor(edge), 2) if edge else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.tint if self.is_lit else theme.control if self.underMouse() else theme.card))
            painter.drawRoundedRect(box, 1.1 * unit, 1.1 * unit)
            metrics = painter.fontMetrics()
            words = QRectF(box.left(), box.bottom() - 0.7 * unit - metrics.height(), box.width(), metrics.height())
            painter.setPen(QColor(theme.text if self._is_on else theme.muted))
            name = metrics.elidedText(title(self.gesture), Qt.TextElideMode.ElideRight, round(box.width()) - 4)
            painter.drawText(words, Qt.AlignmentFlag.AlignCenter, name)
            side = min(2.4 * unit, box.width() / 4)
            corner = QRectF(box.right() - 0.6 * unit - side, box.top() + 0.6 * unit, side, side)
            if self._is_on:
                paint_fitted(painter, corner, sprite(self._emoji))
            else:
                painter.drawText(corner, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "Off")
                painter.setOpacity(0.35)
            room = QRectF(box.topLeft() + QPointF(unit, 1.5 * unit), words.topRight() - QPointF(unit, 0.3 * unit))
            if self._pose:
                paint_fitted(painter, room, self._pose)
            else:
                paint_fitted(painter, room.adjusted(unit, 1.5 * unit, -unit, -unit), sprite(self._emoji))
