"""An on/off switch. It is a check box to the keyboard and to screen readers."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from handcue.app.ui.widgets.controls import by_tab_only, named
from handcue.app.ui.widgets.theme import colours

SIZE = QSize(40, 26)  # with room for the focus ring
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


class Switch(QCheckBox):
    """Its text and hint are on the left, and wrap."""

    def __init__(self, text: str, hint: str = "") -> None:
        super().__init__(text.replace("&", "&&"))
        by_tab_only(named(self, text)).setAccessibleDescription(hint)
        self._text, self._hint = text, hint
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _text_rects(self, width: int) -> tuple[QRect, QRect]:
        room, metrics = QRect(0, 0, width - SIZE.width() - 8, 0), self.fontMetrics()
        text = metrics.boundingRect(room, _WRAPPED, self._text).height()
        hint = metrics.boundingRect(room, _WRAPPED, self._hint).height() if self._hint else 0
        first = QRect(0, 0, room.width(), max(text, SIZE.height()))
        return first, QRect(0, first.height() - 2 * bool(hint), room.width(), hint)

    def heightForWidth(self, width: int) -> int:
        return self._text_rects(width)[1].bottom() + 1

    def sizeHint(self) -> QSize:
        width = max(map(self.fontMetrics().horizontalAdvance, (self._text, self._hint))) + SIZE.width() + 10
        return QSize(width, SIZE.height() + 4 * self.fontMetrics().height() * bool(self._hint))

    def minimumSizeHint(self) -> QSize:
        return SIZE

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on, (text, hint) = colours(), self.isChecked(), self._text_rects(self.width())
        track = QRectF(self.width() - SIZE.width(), 0, SIZE.width(), SIZE.height()).adjusted(3, 3, -3, -3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.5)
            for rect, words, colour in ((text, self._text, theme.text), (hint, self._hint, theme.muted)):
                painter.setPen(QColor(colour))
                painter.drawText(rect, _WRAPPED, words)
            if self.hasFocus():
                painter.setPen(QPen(QColor(theme.text), 1.5))
                painter.drawRoundedRect(track.adjusted(-2, -2, 2, 2), 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if on else theme.border))
            painter.drawRoundedRect(track, 10, 10)
            painter.setBrush(QColor(theme.on_accent if on else theme.muted))
            knob = QPointF(track.right() - 10 if on else track.left() + 10, track.center().y())
            painter.drawEllipse(knob, *[7.5 if on else 6] * 2)


def switch(text: str, on: bool, toggled: Callable[[bool], object], hint: str = "") -> Switch:
    """`toggled` hears the user alone, and not `setChecked`."""
    made = Switch(text, hint)
    made.setChecked(on)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made
