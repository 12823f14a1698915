"""Emoji to send by a click or a number key, for what has no gesture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QWidget

from handcue.app.reactions.emoji import PALETTE, name_of, search
from handcue.app.settings_store import SettingsStore
from handcue.app.ui.actions import add_action
from handcue.app.ui.widgets import filled, named
from handcue.app.ui.widgets.bindings import follow
from handcue.app.ui.widgets.controls import action_button, of_kind
from handcue.app.ui.widgets.emoji_picker import EmojiPicker, emoji_icon, pop_up

BUTTON, MARGIN = 36, 2


class Palette(QFrame):
    """Shows as many as fit. The keys of the others still work."""

    def __init__(self, window: QWidget, settings: SettingsStore, send: Callable[[str], object]) -> None:
        super().__init__()
        of_kind(named(self, "Send an emoji"), "pill")
        self._settings, self._send, self._tone = settings, send, -1
        self._actions: list[QAction] = [
            add_action(window, f"Send {name_of(emoji)}", key, partial(self._send_toned, emoji))
            for emoji, key in zip(PALETTE, "1234567890", strict=False)
        ]
        more = add_action(window, "Send another emoji", "E", self._pick, "smile")
        *self.buttons, self._more = (action_button(action, "emoji", BUTTON, 22) for action in (*self._actions, more))
        row = filled(QHBoxLayout(self), *self.buttons, self._more, spacing=0)
        row.setContentsMargins(*[MARGIN] * 4)
        row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumWidth(BUTTON + 2 * MARGIN)
        self.setMaximumSize(self.sizeHint())
        follow(self, self._refresh, settings.changed)

    def sizeHint(self) -> QSize:
        return QSize((len(self._actions) + 1) * BUTTON + 2 * MARGIN, BUTTON + 2 * MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = (self.width() - 2 * MARGIN) // BUTTON - 1
        for number, button in enumerate(self.buttons):
            button.setVisible(number < room)

    def _toned(self, emoji: str) -> str:
        return search(emoji)[0].toned(self._tone) if self._tone else emoji

    def _send_toned(self, emoji: str) -> None:
        self._send(self._toned(emoji))

    def _pick(self) -> None:
        picker = EmojiPicker(self._settings, self.window())
        picker.picked.connect(self._send)
        pop_up(picker, self._more if self.isVisible() else self.window())

    def _refresh(self) -> None:
        if self._tone != self._settings.current.skin_tone:
            self._tone = self._settings.current.skin_tone
            for action, emoji in zip(self._actions, PALETTE, strict=False):
                action.setIcon(emoji_icon(self._toned(emoji)))
