"""A switch and an emoji for each gesture, and the sensitivity."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QSlider, QVBoxLayout, QWidget

from handcue.app.session import Session
from handcue.app.settings import MAX_SENSITIVITY
from handcue.app.ui.widgets import by_tab_only, emoji_box, filled, named, switch
from handcue.inference.gestures import title


class GesturePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: dict[str, tuple[QWidget, QWidget]] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-MAX_SENSITIVITY, MAX_SENSITIVITY)
        slider.setPageStep(1)
        by_tab_only(named(slider, "Sensitivity")).setValue(session.settings.sensitivity)
        slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        slider.valueChanged.connect(lambda value: session.change(sensitivity=value))
        settings = session.settings
        self._speak = switch("Speak reactions", settings.speak, lambda on: session.change(speak=on))
        calm = switch("Reduce motion", settings.reduce_motion, lambda on: session.change(reduce_motion=on))
        scale = filled(QHBoxLayout(), QLabel("Cautious"), slider, QLabel("Eager"))
        filled(QVBoxLayout(self), QLabel("Sensitivity"), scale, self._speak, calm, None).insertLayout(0, self._grid)
        self._follow()
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        self._speak.setChecked(self._session.settings.speak)
        gestures = self._session.gestures
        for gesture in self._rows.keys() - gestures.keys():
            for widget in self._rows.pop(gesture):
                widget.deleteLater()
        for gesture, emoji in gestures.items():
            if gesture not in self._rows:
                self._add_row(gesture, emoji)

    def _add_row(self, gesture: str, emoji: str) -> None:
        on = switch(title(gesture), gesture not in self._session.settings.disabled, partial(self._switch, gesture))
        box = emoji_box(f"Emoji for {title(gesture)}", emoji)
        box.currentTextChanged.connect(partial(self._set_emoji, gesture))
        box.activated.connect(lambda _: box.clearFocus())
        row = self._grid.rowCount()
        self._grid.addWidget(on, row, 0)
        self._grid.addWidget(box, row, 1)
        self._rows[gesture] = on, box

    def _switch(self, gesture: str, on: bool) -> None:
        disabled = self._session.settings.disabled
        self._session.change(disabled=disabled - {gesture} if on else disabled | {gesture})

    def _set_emoji(self, gesture: str, text: str) -> None:
        self._session.change(emoji={**self._session.settings.emoji, gesture: text.strip()})
