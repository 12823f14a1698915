"""Teach a gesture: name it, pick an emoji, hold it for ten captures, and look them over."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from handcue.app.captures.teaching import CAPTURES, Stage, Teaching
from handcue.app.settings_store import SettingsStore
from handcue.app.ui.captures.fields import name_field
from handcue.app.ui.captures.viewer import HandPicture
from handcue.app.ui.widgets import button, filled, form, heading, named, text_label
from handcue.app.ui.widgets.emoji_picker import EmojiButton

WIDTH, SMALL_SIDE, COLUMNS = 340, 58, 5


class TeachDialog(QDialog):
    def __init__(self, teaching: Teaching, settings: SettingsStore, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: teach a gesture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(WIDTH)
        self._teaching = teaching
        self.name, self.emoji = name_field("Name"), EmojiButton("Emoji", "❤️", settings)
        self.advice = text_label()
        self.advice.setMinimumHeight(3 * self.advice.fontMetrics().lineSpacing())
        self._progress = named(QProgressBar(maximum=CAPTURES, format="%v of %m"), "Captures")
        self.go = button("Start", self._go, primary=True)
        self.go.setDefault(True)
        self.again, self.hand = button("Again", teaching.again), HandPicture("The hand that is being taught")
        self._taken, grid = [HandPicture(f"Capture {n + 1}", SMALL_SIDE) for n in range(CAPTURES)], QGridLayout()
        for number, picture in enumerate(self._taken):
            grid.addWidget(picture, *divmod(number, COLUMNS))
        filled(
            QVBoxLayout(self),
            heading("Teach a gesture", large=True),
            form(("&Name", self.name), ("&Emoji", self.emoji)),
            filled(QHBoxLayout(), self.hand, self.advice),
            self._progress,
            grid,
            filled(QHBoxLayout(), None, button("Cancel", self.reject), self.again, self.go),
        )
        corner = parent.window().frameGeometry()  # beside the picture, which the user has to see
        self.move(corner.right() - WIDTH, corner.top() + 80)
        self.name.setFocus()
        teaching.changed.connect(self._follow)
        teaching.hand_shown.connect(self.hand.present)
        teaching.begin()

    def reject(self) -> None:
        self._teaching.end()

    def _go(self) -> None:
        if self._teaching.stage is Stage.CONFIRMING:
            self._teaching.keep()
        else:
            self._teaching.record(self.name.text(), self.emoji.emoji)

    def _follow(self) -> None:
        stage = self._teaching.stage
        if stage is Stage.OFF:
            self._teaching.changed.disconnect(self._follow)
            super().reject()
            return
        self.advice.setText(self._teaching.advice)
        self._progress.setValue(len(self._teaching.taken))
        for picture, files in zip_longest(self._taken, self._teaching.taken):
            if files is None:
                picture.clear()
            elif picture.pixmap().isNull():
                picture.present_capture(files)
        self.again.setVisible(stage is Stage.CONFIRMING)
        self.go.setText("Keep" if stage is Stage.CONFIRMING else "Start")
        self.go.setEnabled(stage is not Stage.RECORDING)
        for field in (self.name, self.emoji):
            field.setEnabled(stage is Stage.NAMING)
