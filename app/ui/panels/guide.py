"""The first start, in four steps beside the live picture."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QProgressBar, QSizePolicy, QStackedLayout, QVBoxLayout, QWidget

from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.pipeline.player import Player
from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.desktop.meeting_panel import MeetingPanel
from handcue.app.ui.panels.camera import camera_card, virtual_camera_card
from handcue.app.ui.panels.check_list import CheckList
from handcue.app.ui.widgets import button, filled, heading, hint_label, named, panel_layout, text_label
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import announce, of_kind
from handcue.app.ui.widgets.gesture_card import GestureCard, SeenGestures
from handcue.app.ui.widgets.icons import IconLabel, app_icon
from handcue.app.ui.widgets.layouts import scrolling
from handcue.inference import Reaction

FIRST_GESTURE = "thumb_up"
STEPS = (
    ("Pick your camera", "Handcue turns hand gestures into reactions. Nothing leaves this computer."),
    ("Try a thumb up", "Hold it beside your face, still, until the ring closes."),
    ("Bring it to your meeting", "The virtual camera is your picture with the reactions in it."),
    ("What others see", "This is the picture that is sent: not mirrored, and with no rings or hints."),
)
_BLUR = (
    "Like a blurred room? Switch on “Blur my room” in the Camera tab, and turn the meeting’s own blur off: "
    "it would erase the effects."
)
_BUTTONS = (
    "To join the meeting’s queue of raised hands too, set this up before a call. Your browser may need a restart."
)
_WORKED = "That’s it! A click on the picture takes a reaction back. Now try it with both hands."


class Guide(QWidget):
    finished = Signal()
    as_sent_changed = Signal(bool)  # whether the picture should be shown as the meeting gets it

    def __init__(
        self, player: Player, state: State, settings: SettingsStore, seen: SeenGestures, link: MeetingLink
    ) -> None:
        super().__init__()
        named(self, "First steps")
        self._state, self._stack = state, QStackedLayout()
        self._count, self.verdict, self._advice = hint_label(), of_kind(text_label(), "good"), text_label()
        self._progress = named(QProgressBar(maximum=len(STEPS), textVisible=False), "Steps done")
        of_kind(self._progress, "thin").setFixedHeight(4)
        pose = GestureCard(FIRST_GESTURE, state.gestures[FIRST_GESTURE], seen, is_button=False)
        pose.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        pose.setFixedSize(220, 240)
        contents: tuple[tuple[QWidget | QLayout, ...], ...] = (
            (camera_card(player, settings), CheckList(state, "camera", with_passed=True)),
            (filled(QHBoxLayout(), None, pose, None), self.verdict),
            (virtual_camera_card(state, settings), hint_label(_BLUR)),
            (self._advice, hint_label(_BUTTONS), MeetingPanel(settings, state, link)),
        )
        self.back, self.skip = button("Back", lambda: self.go_to(self.step - 1)), button("Skip", self.finished.emit)
        self.next = button("", lambda: self.go_to(self.step + 1), primary=True)
        buttons = filled(QHBoxLayout(), self.skip, None, self.back, self.next)
        welcome = filled(QVBoxLayout(), heading("Welcome to Handcue"), self._count, spacing=0)
        top = filled(QHBoxLayout(), IconLabel(app_icon(), 44), welcome)
        column = filled(QVBoxLayout(self), top, self._progress, self._stack)
        column.setContentsMargins(8, 0, 8, 4)
        column.setSpacing(16)
        for (title, text), parts in zip(STEPS, contents, strict=True):
            panel_layout(page := QWidget(), heading(title, large=True), hint_label(text), *parts)
            self._stack.addWidget(scrolling(page))
        column.addLayout(buttons)
        follow(self, self._advise, state.changed)
        self.go_to(0)

    @property
    def step(self) -> int:
        return self._stack.currentIndex()

    def go_to(self, step: int) -> None:
        if step == len(STEPS):
            self.finished.emit()
            return
        is_last = step == len(STEPS) - 1
        self._stack.setCurrentIndex(step)
        self._progress.setValue(step + 1)
        self._count.setText(f"Step {step + 1} of {len(STEPS)}")
        self.back.setVisible(step > 0)
        self.skip.setVisible(not is_last)
        self.next.setText("Done" if is_last else "Next")
        self.as_sent_changed.emit(is_last)
        announce(self, ". ".join(STEPS[step]))

    def on_reaction(self, reaction: Reaction) -> None:
        if reaction.gesture == FIRST_GESTURE:
            self.verdict.setText(_WORKED)

    def showEvent(self, event: QShowEvent) -> None:
        self.go_to(self.step)

    def hideEvent(self, event: QHideEvent) -> None:
        self.as_sent_changed.emit(False)

    def _advise(self) -> None:
        self._advice.setText(
            f"In the meeting app’s video settings, pick “{self._state.virtual_camera}” as your camera."
            if self._state.virtual_camera
            else "The virtual camera is not running, so only you see this picture. The Camera tab has its switch."
        )
