"""The main window: lays out the parts, and binds the keys."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QCloseEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSystemTrayIcon,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from handcue import assets
from handcue.app.session import Session
from handcue.app.ui.camera_picker import CameraPicker
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.panel import CapturePanel
from handcue.app.ui.captures.silhouette_view import SilhouetteView
from handcue.app.ui.captures.teach import TeachDialog
from handcue.app.ui.gesture_panel import GesturePanel
from handcue.app.ui.meeting_panel import MeetingPanel
from handcue.app.ui.meter import Meter
from handcue.app.ui.picture import Picture
from handcue.app.ui.widgets import Notice, by_tab_only, filled, named
from handcue.app.ui.widgets.theme import apply_theme
from handcue.inference.gestures import NONE

WELCOME = (
    "Hold a thumb up, a peace sign or a raised hand still for half a second, and it becomes an emoji. "
    "A click takes it back. For others to see it, switch on the virtual camera in the Meeting tab. "
    "Nothing leaves this computer, and no picture is stored unless you ask."
)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel)
    return area


def _open(dialog: QDialog, parent: QWidget) -> None:
    dialog.finished.connect(parent.activateWindow)  # with no window manager, its keys would stay dead
    dialog.open()


class Window(QMainWindow):
    def __init__(self, session: Session, capture_label: str | None = None) -> None:
        super().__init__()
        self.setWindowTitle("Handcue")
        self.setWindowIcon(QIcon(str(assets.FOLDER / "emoji" / "hand_raise.png")))
        self.session = session
        apply_theme(session.settings.current.theme)
        self.picture = Picture(session)
        self.silhouette = SilhouetteView(self.picture)
        self.capture = CapturePanel(session, capture_label or NONE, self._set_caption)
        self.meeting = MeetingPanel(session)
        self.notice, self.welcome = Notice("Close"), Notice("Got it", lambda: session.change(welcomed=True))
        self.tabs = named(QTabWidget(), "Settings")
        for name, panel in (
            ("&Gestures", GesturePanel(session)),
            ("&Meeting", self.meeting),
            ("&Capture", self.capture),
        ):
            self.tabs.addTab(_scrolling(panel), name)
        self.tabs.setFixedWidth(self.fontMetrics().averageCharWidth() * 46)
        self._toolbar = QToolBar("Actions", movable=False)
        self._lay_out()
        self._bind_keys()
        self._add_tray_icon()
        self.tabs.currentChanged.connect(self._on_tab)
        session.told.connect(self._tell)
        session.noted.connect(self._note)
        session.changed.connect(self._follow)
        session.pipeline.preview_ready.connect(self.silhouette.update)
        session.pipeline.fault_changed.connect(self._announce)
        if not session.settings.welcomed:
            self.welcome.tell(WELCOME)
        self._set_capturing(capture_label is not None)
        session.start()

    def _lay_out(self) -> None:
        views = filled(QHBoxLayout(), self.picture, self.silhouette)
        views.setSpacing(0)
        views.setStretch(0, 3)
        views.setStretch(1, 2)
        column = filled(QVBoxLayout(), self.welcome, self.notice, views)
        column.setStretch(2, 1)
        self.setCentralWidget(centre := QWidget())
        filled(QHBoxLayout(centre), column, self.tabs).setContentsMargins(0, 0, 0, 0)
        self.addToolBar(self._toolbar)
        self._toolbar.addWidget(CameraPicker(self.session))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.statusBar().addPermanentWidget(Meter(self.picture))
        self.setFocusProxy(self.picture)
        self.picture.setFocus()
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 640)))

    def _action(self, text: str, keys: list[str], run: Callable[[], object], shown: bool = True) -> QAction:
        """On the window too, so that its key works while the toolbar is hidden."""
        action = QAction(f"{text} ({keys[0]})", self, autoRepeat=False)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: run())
        self.addAction(action)
        if shown:
            self._toolbar.addAction(action)
            by_tab_only(self._toolbar.widgetForAction(action))
        return action

    def _bind_keys(self) -> None:
        session = self.session
        self._pause = self._action("Pause", ["P"], lambda: session.set_paused(not session.paused))
        self._pause.setCheckable(True)
        self._action("Take back", ["Backspace"], session.reactions.take_back)
        self._lower = self._action("Lower hand", ["L"], session.reactions.lower)
        self._lower.setEnabled(False)
        session.reactions.raised_changed.connect(self._lower.setEnabled)
        self._action("That was wrong", ["W"], session.that_was_wrong)
        self._action("Teach", ["T"], lambda: _open(TeachDialog(session, self), self))
        self._action("Gallery", ["G"], lambda: _open(Gallery(session.library, self), self))
        self._action("Full screen", ["F", "F11"], lambda: self._present(not self.picture.presenting))
        self._action("Capture mode", ["C"], lambda: self._set_capturing(not session.capturing), shown=False)
        self._action("Undo", ["Ctrl+Z"], session.library.undo, shown=False)
        self._action("Back", ["Esc"], self._back, shown=False)
        self._action("Quit", ["Ctrl+Q"], self.close, shown=False)
        self._capture_keys = (
            self._action("Background", ["B"], self.capture.take_background, shown=False),
            self._action("Reset", ["R"], self.capture.reset, shown=False),
        )

    def _add_tray_icon(self) -> None:
        self.tray, menu = QSystemTrayIcon(self.windowIcon(), self), QMenu(self)
        menu.addActions([self._pause, self._lower])
        menu.addAction("Show", self.showNormal)
        menu.addAction("Quit", self.close)
        self.tray.setContextMenu(menu)
        self.tray.setVisible(QSystemTrayIcon.isSystemTrayAvailable())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space is no shortcut, as a switch or button that has the focus needs it first."""
        if event.key() != Qt.Key.Key_Space or not self.session.capturing:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.capture.trigger()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.capture.stop()
        self.tray.hide()
        self.session.close()

    def _set_capturing(self, capturing: bool) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1 if capturing else 0)
        self.picture.setFocus()

    def _on_tab(self, index: int) -> None:
        self.capture.stop()
        self.session.set_capturing(index == self.tabs.count() - 1)
        if self.session.capturing:
            self._note("Capture mode: B takes the background, R resets it, Space captures. Reactions are held back.")

    def _follow(self) -> None:
        paused, capturing = self.session.paused, self.session.capturing
        self._pause.setChecked(paused)
        self.silhouette.setVisible(capturing)
        for action in self._capture_keys:
            action.setEnabled(capturing)
        self.tray.setToolTip("Handcue (paused)" if paused else "Handcue")
        self.tray.setIcon(QIcon(self.windowIcon().pixmap(64, QIcon.Mode.Disabled if paused else QIcon.Mode.Normal)))

    def _present(self, presenting: bool) -> None:
        self.picture.presenting = presenting
        for widget in (self._toolbar, self.tabs, self.statusBar()):
            widget.setVisible(not presenting)
        self.welcome.hide()
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if presenting else self.windowState() & ~full)

    def _back(self) -> None:
        if self.picture.presenting:
            self._present(False)
        elif not self.picture.hasFocus():
            self.picture.setFocus()
        else:
            self.session.reactions.take_back()

    def _set_caption(self, text: str) -> None:
        self.picture.caption = text

    def _announce(self, message: str) -> None:
        """To screen readers."""
        if message:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))

    def _tell(self, message: str) -> None:
        self.notice.tell(message)
        self._announce(message)

    def _note(self, message: str) -> None:
        self.statusBar().showMessage(message)
        self._announce(message)
