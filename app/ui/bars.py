"""The bars above and below the picture."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from handcue.app.settings import Settings
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Mode, State
from handcue.app.ui.widgets import button, filled, icon, named
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import action_button, of_kind


def audience(state: State, settings: Settings) -> tuple[str, str, str]:
    """Who sees the reactions: the words, an icon and its colour."""
    if state.mode >= Mode.CAPTURING:
        return "Reactions are held back", "capture", "accent"
    if state.virtual_camera:
        return "Virtual camera is on", "check", "good"
    if settings.virtual_camera and state.virtual_camera_fault:
        return "Virtual camera failed", "warning", "danger"
    if settings.virtual_camera:
        return "Virtual camera is starting", "clock", "muted"
    if settings.meeting is not None and not state.is_demo:  # keys may be sent even while no meeting is found
        return f"Reactions go to {state.meeting or 'your meeting'}", "people", "good" if state.meeting else "muted"
    return "Only you see this", "info", "muted"


class TopBar(QWidget):
    """Who sees the picture, and the ways to view it."""

    def __init__(
        self,
        state: State,
        settings: SettingsStore,
        set_up: Callable[[], object],
        meter: QWidget,
        views: Sequence[QAction],
        menu: QMenu,
    ) -> None:
        super().__init__()
        self._state, self._settings, self._meter = state, settings, meter
        self.status = of_kind(button("", set_up), "status")
        self.status.setToolTip("Set up the virtual camera")
        self.status.setMinimumWidth(40)  # its words give way before any button does
        more = action_button(QAction(icon("more"), "More", self))
        more.setMenu(named(menu, "More"))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        row = filled(QHBoxLayout(self), self.status, None, meter, *map(action_button, views), more, spacing=2)
        row.setStretchFactor(meter, 1)
        row.insertSpacing(3, 8)
        row.setContentsMargins(0, 0, 0, 0)
        follow(self, self._refresh, state.changed, settings.changed)

    def _refresh(self) -> None:
        text, icon_name, colour = audience(self._state, self._settings.current)
        self.status.setText(f" {text}".replace("&", "&&"))
        self.status.setIcon(icon(icon_name, colour))
        self._meter.setVisible(self._settings.current.show_meter)


class ControlBar(QWidget):
    """Round buttons on either side of the palette."""

    def __init__(self, left: Sequence[QAction], middle: QWidget | None, right: Sequence[QAction]) -> None:
        super().__init__()
        before, after = ([action_button(action, "round", 40) for action in side] for side in (left, right))
        row = filled(QHBoxLayout(self), *before, None, middle, None, *after, spacing=6)
        row.setContentsMargins(0, 0, 0, 0)
