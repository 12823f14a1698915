"""Lays out the gallery, and binds its keys."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QMessageBox,
    QProgressBar,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.review import Review
from handcue.app.ui.captures.fields import bind, label_box, name_field
from handcue.app.ui.captures.gallery.export import ExportDialog
from handcue.app.ui.captures.gallery.filters import Filters
from handcue.app.ui.captures.gallery.grid import Grid, caption
from handcue.app.ui.captures.gallery.improve import ImproveDialog
from handcue.app.ui.captures.viewer import CaptureViewer
from handcue.app.ui.widgets import button, filled, heading, hint_label, icon_button, named, switch, text_label
from handcue.app.ui.widgets.emoji_picker import emoji_icon
from handcue.inference import Box, HandcueError
from handcue.inference.captures.archive import Outcome, counted
from handcue.inference.captures.capture import Role
from handcue.inference.gestures import EMOJI, GESTURES, NONE, title

DIGITS = dict(enumerate((NONE, *GESTURES[:9])))  # the label that each key gives
SPLIT = [630, 530]  # of the width, between the thumbnails and the capture
BOXES = "Click a box to label it, or draw one."
KEYS = "← → move · 0 to 9 relabel · B next box · N not a hand · Delete · Enter enlarges"


class Gallery(QDialog):
    def __init__(self, library: CaptureLibrary, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: captures")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 720)))
        self._library, self.review = library, Review(library, self)
        self.filters, self.grid, self.viewer = (
            Filters(self.review),
            Grid(library.store),
            CaptureViewer(is_editable=True),
        )
        self.count, self.message = heading(), text_label()
        self.count.setWordWrap(False)
        self._progress = named(QProgressBar(format="%v of %m"), "Progress")
        self._progress.hide()
        self.remove_person = button("", self._remove_person, "people")
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        self._splitter.addWidget(self.grid)
        self._splitter.addWidget(self._side())
        self._splitter.setSizes(SPLIT)
        (keys := hint_label(KEYS)).setWordWrap(False)
        footer = filled(QHBoxLayout(), self.message, self._progress, keys)
        footer.setStretch(0, 1)
        filled(QVBoxLayout(self), self._header(), self.filters, self._splitter, footer).setStretch(2, 1)
        self._bind_keys()
        self.grid.selectionModel().currentChanged.connect(self._show_current)
        self.grid.doubleClicked.connect(self._toggle_large)
        self.viewer.player.box_chosen.connect(self.move_label)
        self.review.changed.connect(self._show_all)
        library.changed.connect(self._on_changed)
        library.progressed.connect(self._show_progress)
        for messages in (library.messages.status, library.messages.warning):
            messages.connect(self._say)
        for box in self.filters.boxes:
            box.activated.connect(self._focus_grid)
        self._show_all()
        self.grid.setFocus()

    def relabel(self, label: str) -> None:
        self._library.relabel(self.grid.selected(), label)
        self._move_on()

    def move_label(self, box: Box) -> None:
        if summary := self.grid.current:
            self._library.move_label(summary.entry, box)
            self._say("The label is on that box now. Ctrl+Z undoes this.")

    def next_box(self) -> None:
        """From left to right, and round."""
        record = self.viewer.player.record
        boxes = sorted(record.candidates) if record.boxes else []
        if others := [box for box in boxes if box != record.box]:
            self.move_label(next((box for box in others if record.box and box > record.box), others[0]))
        else:
            self._say("There is no other box. Drag around a hand to draw one.")

    def mark_no_hand(self) -> None:
        if entries := self.grid.selected():
            self._library.mark_no_hand(entries)
            self._say("Marked as no hand. If a real hand has no box, drag around it. Ctrl+Z undoes this.")

    def delete(self) -> None:
        if entries := self.grid.selected():
            self._library.delete(entries)
            self._say(f"Deleted {counted(len(entries))}. Ctrl+Z undoes this, until you quit.")
            self._move_on()

    def done(self, result: int) -> None:
        for dialog in self.findChildren(ImproveDialog):
            dialog.reject()
        self.review.close()
        super().done(result)

    def _header(self) -> QHBoxLayout:
        history = self._library.history
        undo, redo = icon_button("undo", "Undo", self._library.undo), icon_button("redo", "Redo", self._library.redo)
        undo.setEnabled(history.canUndo())
        redo.setEnabled(history.canRedo())
        history.canUndoChanged.connect(undo.setEnabled)
        history.canRedoChanged.connect(redo.setEnabled)
        transfers = (button("&Import…", self._import, "import"), button("&Export…", self._export, "export"))
        improve = button("I&mprove the model…", lambda: ImproveDialog(self._library, self).open(), "pulse")
        return filled(QHBoxLayout(), self.count, None, self.remove_person, undo, redo, *transfers, improve)

    def _side(self) -> QWidget:
        digits = filled(QHBoxLayout())
        digits.setSpacing(4)
        for digit, label in DIGITS.items():
            key = named(button(str(digit) if digit else "0 None", partial(self.relabel, label)), title(label))
            key.setToolTip(f"Relabel as {title(label)} ({digit})")
            key.setStyleSheet("padding: 5px 2px")
            if digit:
                key.setIcon(emoji_icon("☝️" if label == "finger_raise" else EMOJI[label]))  # both raises send ✋
            digits.addWidget(key)
        self.label, self.person = label_box(), name_field("Person", placeholder="Person")
        self.active = switch("Takes effect", True, lambda on: self._library.set_active(self.grid.selected(), on))
        fields = (
            *(self.label, button("Re&label", self._relabel_as_typed)),
            *(self.person, button("Set &person", self._set_person)),
            icon_button("trash", "Delete", self.delete),
        )
        side, self._edits = QWidget(), QWidget()
        boxes = (hint_label(BOXES), button("Next box (B)", self.next_box), button("Not a hand (N)", self.mark_no_hand))
        (box_row := filled(QHBoxLayout(), *boxes)).setStretch(0, 1)
        rows = (box_row, digits, filled(QHBoxLayout(), *fields))
        filled(QVBoxLayout(self._edits), *rows).setContentsMargins(0, 0, 0, 0)
        column = filled(QVBoxLayout(side), self.viewer, self.active, self._edits)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretch(0, 1)
        return side

    def _bind_keys(self) -> None:
        bind(self, "Ctrl+Z", self._library.undo)
        bind(self, "Ctrl+Shift+Z; Ctrl+Y", self._library.redo)
        bind(self, "Del; Backspace", self.delete)
        bind(self, "B", self.next_box)
        bind(self, "N", self.mark_no_hand)
        bind(self, "Return; Enter", self._enter)
        for digit, label in DIGITS.items():
            bind(self, str(digit), partial(self.relabel, label))
        for keys, by in (("Right; Space", 1), ("Left", -1)):
            step = bind(self.grid, keys, partial(self.grid.step, by), repeats=True)
            step.setContext(Qt.ShortcutContext.WidgetShortcut)

    def _enter(self) -> None:
        actions = {self.label: self._relabel_as_typed, self.person: self._set_person, self.grid: self._toggle_large}
        actions.get(self.focusWidget(), self._focus_grid)()

    def _toggle_large(self) -> None:
        """The keys go on working while the buttons are hidden."""
        is_large = self._edits.isHidden()
        self._splitter.setSizes(SPLIT if is_large else [1, 10**4])
        for part in (self.filters, self._edits):
            part.setVisible(is_large)
        self.grid.scrollTo(self.grid.currentIndex())

    def _focus_grid(self) -> None:
        self.grid.setFocus()

    def _move_on(self) -> None:
        self.grid.step(1)
        self.grid.setFocus()

    def _relabel_as_typed(self) -> None:
        self.relabel(self.label.currentText())

    def _set_person(self) -> None:
        self._library.set_person(self.grid.selected(), self.person.text())
        self.grid.setFocus()

    def _remove_person(self) -> None:
        if person := self.review.filter.person:
            self._library.delete(entries := self.review.of_person(person))
            self._say(f"Deleted all {counted(len(entries))} of “{person}”. Ctrl+Z undoes this, until you quit.")

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._progress.hide()

    def _show_progress(self, done: int, total: int) -> None:
        self._progress.setRange(0, total)
        self._progress.setValue(done)
        self._progress.setVisible(done < total)

    def _on_changed(self, changed: Collection[str] | None) -> None:
        if changed is None or changed:
            self.grid.forget_pictures()

    def _show_all(self) -> None:
        shown, everything, person = self.review.shown, self.review.everything, self.review.filter.person
        self.count.setText(f"{len(shown):,} of " * (len(shown) < len(everything)) + counted(len(everything)))
        self.remove_person.setText(f"Remove all of “{person}”".replace("&", "&&"))
        self.remove_person.setVisible(bool(person))
        self.grid.present(shown)
        if not shown:
            self._show_current()

    def _show_current(self) -> None:
        summary = self.grid.current
        self.active.setVisible(summary is not None and summary.entry.role != Role.SAMPLE)
        if summary is None:
            self.viewer.say("No capture passes the filters." if self.review.everything else "No captures yet: press C.")
            return
        self.active.setChecked(summary.entry.active)
        try:
            self.viewer.present(self._library.store.files(summary.entry), caption(summary), str(summary.day or ""))
        except HandcueError as error:
            self.viewer.say(str(error))

    def _import(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Import captures", "", "Captures (*.zip *.ZIP)")[0]:
            self._say("Importing…")
            self._library.import_zip(Path(path), partial(_ask_to_apply, self._library, self.parentWidget()))

    def _export(self) -> None:
        ExportDialog(self._library, [one.entry for one in self.review.shown], self.grid.selected(), self).open()


def _ask_to_apply(library: CaptureLibrary, window: QWidget | None, outcome: Outcome) -> None:
    """Over the gallery, or over the window if the gallery was closed during the import."""
    if outcome.waiting:
        parent = (window and window.findChild(Gallery)) or window
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Handcue: import", outcome.question, parent=parent)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setInformativeText("They are stored either way, and can be switched on in the gallery.")
        use = box.addButton("Use them", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton("Leave them off", QMessageBox.ButtonRole.RejectRole))
        use.clicked.connect(lambda: library.set_active(outcome.waiting, True))
        box.open()
