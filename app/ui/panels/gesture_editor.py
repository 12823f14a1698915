"""One gesture: its switch, its emoji and its effect, with a preview."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QWidget

from handcue.app.reactions.effects import EFFECTS, effect_for
from handcue.app.reactions.renderer import paint_preview
from handcue.app.settings_store import SettingsStore
from handcue.app.state import State
from handcue.app.ui.widgets import colours, filled, heading, hint_label, icon_button, named, panel_layout
from handcue.app.ui.widgets.bindings import bound_switch, follow
from handcue.app.ui.widgets.controls import tile_button
from handcue.app.ui.widgets.emoji_picker import EmojiButton, emoji_icon
from handcue.app.ui.widgets.images import round_off
from handcue.app.ui.widgets.layouts import Part
from handcue.inference.gestures import RAISES, TWO_HANDED, WAVE, title

COLUMNS = 4
PREVIEW_HEIGHT = 196
STILL_AT = 0.4  # the share of an effect at which its preview rests

_NOTES = {
    WAVE: "Swing an open palm to and fro twice.",
    **dict.fromkeys(RAISES, "Hold it for a second. It stays as a badge until you lower it."),
}


class EffectPreview(QWidget):
    """Plays once at each change or click, and then rests."""

    def __init__(self) -> None:
        super().__init__(toolTip="Play again")
        named(self, "Preview").setFixedHeight(PREVIEW_HEIGHT)
        self.shown = ("", "", False)  # the effect, the emoji, and whether motion is reduced
        self._started = 0.0
        self._timer = QTimer(self, interval=33)
        self._timer.timeout.connect(self._step)

    def play(self, effect: str, emoji: str, reduce_motion: bool) -> None:
        self.shown, self._started = (effect, emoji, reduce_motion), time.monotonic()
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.play(*self.shown)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _step(self) -> None:
        if time.monotonic() - self._started > EFFECTS[self.shown[0]].seconds:
            self._timer.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        (effect, emoji, reduce_motion), area = self.shown, QRectF(self.rect())
        seconds = time.monotonic() - self._started if self._timer.isActive() else STILL_AT * EFFECTS[effect].seconds
        with QPainter(self) as painter:
            paint_preview(painter, area, effect, emoji, seconds, reduce_motion)
            round_off(painter, area, colours().window)


class GestureEditor(QWidget):
    def __init__(self, gesture: str, state: State, settings: SettingsStore, leave: Callable[[], object]) -> None:
        super().__init__()
        self.gesture, self._state, self._settings = gesture, state, settings
        self._hands = 1  # whose effect is previewed
        self.back, self.preview = icon_button("left", "Back to all gestures", leave), EffectPreview()
        self.switch = bound_switch(
            "React to this gesture",
            settings.changed,
            lambda: gesture not in settings.current.disabled,
            self._set_on,
            _NOTES.get(gesture, ""),
        )
        self.emoji = EmojiButton(f"Emoji for {title(gesture)}", state.gestures[gesture], settings)
        self.emoji.picked.connect(lambda emoji: settings.change(emoji={**settings.current.emoji, gesture: emoji}))
        self.effects: dict[tuple[int, str], QToolButton] = {}  # by the number of hands and the effect
        top = filled(QHBoxLayout(), self.back, heading(title(gesture)), self.emoji)
        top.setStretch(1, 1)
        parts: list[Part] = [hint_label("Effect"), self._effect_tiles(1)]
        if gesture in TWO_HANDED:
            parts += [hint_label("With both hands"), self._effect_tiles(2)]
        panel_layout(self, top, self.preview, self.switch, *parts).setSpacing(7)
        follow(self, self._refresh, state.changed, settings.changed)

    def _effect_tiles(self, hands: int) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        for number, (name, effect) in enumerate(EFFECTS.items()):
            tile = tile_button(effect.title, emoji_icon(effect.icon), "tile", partial(self._set_effect, hands, name))
            named(tile, effect.title + (", with both hands" if hands == 2 else ""))
            grid.addWidget(tile, *divmod(number, COLUMNS))
            self.effects[hands, name] = tile
        return grid

    def _set_on(self, on: bool) -> None:
        disabled = self._settings.current.disabled
        self._settings.change(disabled=disabled - {self.gesture} if on else disabled | {self.gesture})

    def _set_effect(self, hands: int, effect: str) -> None:
        self._hands, current = hands, self._settings.current
        if hands == 1:
            self._settings.change(effects={**current.effects, self.gesture: effect})
        else:
            self._settings.change(two_hand_effects={**current.two_hand_effects, self.gesture: effect})
        self._refresh()  # a click on the chosen tile has unchecked it
        self.preview.play(*self.preview.shown)

    def _refresh(self) -> None:
        current = self._settings.current
        self.emoji.set_emoji(self._state.gestures.get(self.gesture, self.emoji.emoji))
        chosen = {
            1: effect_for(self.gesture, 1, current.effects),
            2: effect_for(self.gesture, 2, current.two_hand_effects),
        }
        for (hands, effect), tile in self.effects.items():
            tile.setChecked(chosen[hands] == effect)
        if (wanted := (chosen[self._hands], self.emoji.emoji, current.reduce_motion)) != self.preview.shown:
            self.preview.play(*wanted)
