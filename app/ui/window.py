"""The main window. It alone sees the whole session, and hands each part what it needs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QStackedWidget, QWidget

from handcue.app.captures.corrections import Question
from handcue.app.session import Session
from handcue.app.sources.source import DEMO
from handcue.app.state import Mode
from handcue.app.ui.actions import CommandActions, add_action
from handcue.app.ui.bars import ControlBar, TopBar
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.captures.panel import CapturePanel
from handcue.app.ui.captures.silhouette_view import SilhouetteView
from handcue.app.ui.captures.teach import TeachDialog
from handcue.app.ui.desktop.background_panel import BackgroundPanel
from handcue.app.ui.desktop.meeting_panel import MeetingPanel
from handcue.app.ui.palette import Palette
from handcue.app.ui.panels.camera import CameraPage
from handcue.app.ui.panels.gestures import GesturesPage
from handcue.app.ui.panels.guide import Guide
from handcue.app.ui.panels.options import OptionsPage
from handcue.app.ui.panels.side_panel import Page, SidePanel
from handcue.app.ui.stage.meter import Meter
from handcue.app.ui.stage.no_picture import NoPicture
from handcue.app.ui.stage.picture import Picture
from handcue.app.ui.stage.stage import Stage
from handcue.app.ui.stage.toasts import Notice
from handcue.app.ui.views import View, Views
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import action_button, announce
from handcue.app.ui.widgets.icons import app_icon
from handcue.app.ui.widgets.theme import apply_theme
from handcue.inference import Reaction
from handcue.inference.gestures import NONE, title


class Window(Views):
    def __init__(self, session: Session, capture_label: str | None = None) -> None:
        """With a label, it starts in capture mode."""
        super().__init__()
        self.session, self._state, self._settings = session, session.state, session.settings
        self.guide: Guide | None = None
        self.setWindowTitle("Handcue")
        self.setWindowIcon(app_icon())
        apply_theme(self._settings.current.theme)
        self._make_stage()
        self._make_side(capture_label or NONE)
        self._make_bars()
        self._bind_capture_keys()
        self.setFocusProxy(self.picture)
        self.picture.setFocus()
        self.view_changed.connect(self._refresh)
        follow(
            self,
            self._refresh,
            self._state.changed,
            self._settings.changed,
            QApplication.styleHints().colorSchemeChanged,
        )
        if capture_label is not None:
            self.open_page(Page.CAPTURE)
        elif not self._settings.current.welcomed and session.player.source != DEMO:
            self.open_guide()

    def open_page(self, page: Page) -> None:
        self._open_side(self.panel)
        self.panel.open(page)

    def open_guide(self) -> None:
        session = self.session
        if self.guide is None:
            self.guide = Guide(session.player, self._state, self._settings, self.stage.seen, session.meeting)
            self.guide.finished.connect(self._end_guide)
            self.guide.as_sent_changed.connect(self.stage.set_as_sent)
            session.reactions.sent.connect(self.guide.on_reaction)
            self._side_stack.addWidget(self.guide)
        self._state.leave(Mode.CAPTURING)
        self._open_side(self.guide)
        self.guide.go_to(0)

    def ask(self, question: Question) -> None:
        self.stage.toasts.add(Notice(*question))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space is no shortcut, as a switch or button that has the focus needs it first."""
        if event.key() != Qt.Key.Key_Space or self._state.mode is not Mode.CAPTURING:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.session.captures.trigger()

    def closeEvent(self, event: QCloseEvent) -> None:
        """The app may live on in the tray, where nothing would show that reactions are held back."""
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._state.leave(Mode.CAPTURING)

    def _make_stage(self) -> None:
        session, commands = self.session, self.session.commands
        self.picture = Picture(session.pipeline, session.reactions)
        self.no_picture = NoPicture(commands.camera_on, partial(session.player.play, DEMO))
        self.silhouette = SilhouetteView()
        self.stage = Stage(self, self.picture, self.no_picture, self.silhouette, self._state, self._settings)
        self.picture.clicked.connect(commands.take_back)
        self.picture.previewed.connect(lambda preview: self.silhouette.present(preview.silhouette))
        session.captures.caption.connect(self.stage.set_prompt)
        session.captures.asked.connect(self.ask)
        session.pipeline.looked.connect(self.stage.look)
        session.messages.warning.connect(self.stage.toasts.warn)
        session.messages.withdrawn.connect(self.stage.toasts.withdraw)
        session.messages.status.connect(self.stage.toasts.show_status)
        session.reactions.sent.connect(self._announce_reaction)

    def _make_side(self, capture_label: str) -> None:
        session, state, settings = self.session, self._state, self._settings
        self.gestures = GesturesPage(state, settings, self.stage.seen, self._teach)
        session.captures.recorder.label = capture_label
        pages: dict[Page, Callable[[], QWidget]] = {
            Page.GESTURES: lambda: self.gestures,
            Page.CAMERA: lambda: CameraPage(session.player, state, settings, session.commands),
            Page.MEETING: lambda: MeetingPanel(settings, state, session.meeting),
            Page.CAPTURE: lambda: CapturePanel(session.captures),
            Page.SETTINGS: lambda: OptionsPage(settings, BackgroundPanel(settings, session.desktop.hotkeys)),
        }
        self.panel, self._side_stack = SidePanel(pages, state), QStackedWidget()
        self._side_stack.addWidget(self.panel)

    def _make_bars(self) -> None:
        add, asked = partial(add_action, self), CommandActions(self, self.session.commands, self._state, self._settings)
        self._explain = add("How it works", "H", self._toggle_how_it_works, "pulse", checkable=True)
        self._fold = add("Side panel", "S", self._toggle_side, "panel", checkable=True)
        small = add("Small view, always on top", "M", partial(self._toggle_view, View.SMALL), "mini")
        full = add("Full screen", "F; F11", partial(self._toggle_view, View.FULL_SCREEN), "full-screen")
        normal = add("Back to the window", "", partial(self.set_view, View.NORMAL), "expand")
        leave = add("Leave full screen", "", partial(self.set_view, View.NORMAL), "close")
        add("Back", "Esc", self._back)
        asked.pause_for_an_hour.triggered.connect(lambda: self.stage.toasts.show_status("Paused for an hour."))
        menu = QMenu(self)
        for group in (
            (asked.pause_for_an_hour,),
            self._capture_actions(),
            (add("First steps", "F1", self.open_guide, "info"), add("Quit", "Ctrl+Q", QApplication.quit)),
        ):
            menu.addActions(group)
            menu.addSeparator()
        views, set_up = (self._explain, small, full, self._fold), partial(self.open_page, Page.CAMERA)
        self.top_bar = TopBar(self._state, self._settings, set_up, Meter(self.picture), views, menu)
        self.emoji_palette = Palette(self, self._settings, self.session.commands.react)
        always = (asked.camera_off, asked.pause)
        controls = ControlBar(
            (*always, asked.quiet), self.emoji_palette, (asked.take_back, asked.lower_hand, asked.wrong)
        )
        small_controls = ControlBar(always, None, (asked.take_back, asked.lower_hand, normal))
        self.arrange(self.top_bar, self.stage, controls, small_controls, self._side_stack, action_button(leave))

    def _capture_actions(self) -> tuple[QAction, ...]:
        add, library = partial(add_action, self), self.session.captures.library
        return (
            add("Teach a gesture…", "T", self._teach, "plus"),
            add("Gallery…", "G", lambda: self._open(Gallery(library, self)), "gallery"),
            add("Capture mode", "C", self._toggle_capture, "capture"),
            add("Undo", "Ctrl+Z", library.undo, "undo"),
            add("Redo", "Ctrl+Shift+Z; Ctrl+Y", library.redo, "redo"),
        )

    def _bind_capture_keys(self) -> None:
        recorder = self.session.captures.recorder
        self._background_keys = (
            add_action(self, "Take the background", "B", recorder.take_background),
            add_action(self, "Reset the background", "R", recorder.reset_background),
        )

    def _refresh(self) -> None:
        settings, presenting = self._settings.current, self.view is View.FULL_SCREEN
        self._state.is_explaining = explaining = self._explain.isChecked() and self.view is not View.SMALL
        apply_theme("dark" if presenting else settings.theme)
        self.stage.set_view(presenting, explaining)
        self._fold.setChecked(settings.panel_open)
        self.set_side_open(settings.panel_open)
        for action in self._background_keys:
            action.setEnabled(self._state.mode is Mode.CAPTURING or explaining)

    def _announce_reaction(self, reaction: Reaction) -> None:
        announce(self, title(reaction.gesture))

    def _open(self, dialog: QDialog) -> None:
        dialog.finished.connect(self.activateWindow)  # with no window manager, its keys would stay dead
        dialog.open()

    def _teach(self) -> None:
        self._open(TeachDialog(self.session.captures.teaching, self._settings, self))

    def _open_side(self, content: QWidget) -> None:
        self.set_view(View.NORMAL)
        self._side_stack.setCurrentWidget(content)
        self._settings.change(panel_open=True)

    def _end_guide(self) -> None:
        self._settings.change(welcomed=True)
        self._side_stack.setCurrentWidget(self.panel)
        self.picture.setFocus()

    def _toggle_how_it_works(self) -> None:
        if self._state.mode is not Mode.CAPTURING:
            self.session.captures.recorder.clear()  # or a background would go on being subtracted, unseen
        self._refresh()

    def _toggle_side(self) -> None:
        self._settings.change(panel_open=not self._settings.current.panel_open)

    def _toggle_view(self, view: View) -> None:
        self.set_view(View.NORMAL if self.view is view else view)

    def _toggle_capture(self) -> None:
        if self._state.mode is Mode.CAPTURING:
            self._state.leave(Mode.CAPTURING)
        else:
            self.open_page(Page.CAPTURE)
        self.picture.setFocus()

    def _back(self) -> None:
        if self.view is View.FULL_SCREEN:
            self.set_view(View.NORMAL)
        elif not self.picture.hasFocus():
            self.picture.setFocus()
        else:
            self.session.commands.take_back()
