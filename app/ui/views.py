"""Arranges the window's parts: beside or above each other, alone in full screen, or small and on top."""

from enum import Enum, auto

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from handcue.app.ui.widgets import filled

MARGIN = 12
NORMAL_SIZE, SMALL_SIZE = QSize(1280, 660), QSize(336, 242)
MIN_WIDTH, MIN_SMALL_WIDTH = 480, 260


class View(Enum):
    NORMAL = auto()
    FULL_SCREEN = auto()
    SMALL = auto()


class Views(QWidget):
    """The top-level window, with no knowledge of what its parts do."""

    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view = View.NORMAL
        self._side_is_open, self._normal_geometry = True, QByteArray()

    def arrange(
        self, top: QWidget, stage: QWidget, controls: QWidget, small_controls: QWidget, side: QWidget, leave: QWidget
    ) -> None:
        """`leave` is the button that ends full screen."""
        self._top, self._controls, self._small_controls, self._side = top, controls, small_controls, side
        self._leave = leave
        column = filled(QVBoxLayout(), top, stage, controls, small_controls, spacing=8)
        column.setStretch(1, 1)
        self._row = filled(QBoxLayout(QBoxLayout.Direction.LeftToRight, self), column, side, spacing=MARGIN)
        leave.setParent(self)
        self.resize(self.screen().availableSize().boundedTo(NORMAL_SIZE))
        self._show_parts()
        self._fit_side()

    def set_side_open(self, is_open: bool) -> None:
        self._side_is_open = is_open
        self._show_parts()

    def set_view(self, view: View) -> None:
        """Any change from full screen or the small view goes to the normal view, which restores the size."""
        if view is self.view:
            return
        before, self.view = self.view, view if self.view is View.NORMAL else View.NORMAL
        if self.view is View.SMALL:
            self._normal_geometry = self.saveGeometry()
        self.view_changed.emit()
        self._show_parts()
        if View.FULL_SCREEN in (before, self.view):
            full, others = Qt.WindowState.WindowFullScreen, self.windowState() & ~Qt.WindowState.WindowFullScreen
            self.setWindowState(others | full if self.view is View.FULL_SCREEN else others)
            return
        self.windowHandle().setFlag(Qt.WindowType.WindowStaysOnTopHint, self.view is View.SMALL)
        if self.view is View.SMALL:
            self.showNormal()
            self._row.activate()  # or the hidden parts would still set the least size
            self.resize(SMALL_SIZE)
        else:
            self.restoreGeometry(self._normal_geometry)

    def bring_up(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()
        self._leave.move(self.width() - self._leave.width() - MARGIN, MARGIN)

    def _show_parts(self) -> None:
        is_normal, is_small = self.view is View.NORMAL, self.view is View.SMALL
        self._top.setVisible(is_normal)
        self._controls.setVisible(is_normal)
        self._side.setVisible(is_normal and self._side_is_open)
        self._small_controls.setVisible(is_small)
        self._leave.setVisible(self.view is View.FULL_SCREEN)
        self._row.setContentsMargins(*[MARGIN // 2 if is_small else MARGIN] * 4)
        self.setMinimumWidth(MIN_SMALL_WIDTH if is_small else MIN_WIDTH)

    def _fit_side(self) -> None:
        """The panel goes under the picture where it would leave too little room beside it."""
        width = max(340, 21 * self.fontMetrics().height())  # larger text gets a wider panel
        is_stacked = self.width() - width < MIN_WIDTH
        self._row.setDirection(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)
        self._row.setStretch(0, 1)
        self._row.setStretch(1, is_stacked)
        self._side.setMinimumWidth(1 if is_stacked else width)
        self._side.setMaximumWidth(MIN_WIDTH + width if is_stacked else width)
