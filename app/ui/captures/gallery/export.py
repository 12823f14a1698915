"""Asks what to export, and where to."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QHBoxLayout, QVBoxLayout, QWidget

from handcue.app.captures.library import CaptureLibrary
from handcue.app.ui.widgets import button, filled, heading, named, switch, text_label
from handcue.inference.captures.archive import counted
from handcue.inference.captures.capture import Entry, Role


class ExportDialog(QDialog):
    def __init__(self, library: CaptureLibrary, shown: list[Entry], selected: list[Entry], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Handcue: export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self._library, self._choices = library, (shown, selected, None)
        self.what = named(QComboBox(), "What to export")
        self.what.addItems([f"The {len(shown):,} shown", f"The {len(selected):,} selected", "Everything, as a backup"])
        self.blur = switch("Blur faces", False, self._follow, "Everything but the hands is blurred.")
        self.corrections = switch("Include corrections", False, self._follow, "They were taken in your meetings.")
        self.summary, self.go = text_label(), button("Export…", self._export, "export", primary=True)
        self.go.setDefault(True)
        buttons = filled(QHBoxLayout(), None, button("Cancel", self.reject), self.go)
        parts = (heading("Export", large=True), self.what, self.blur, self.corrections, self.summary, None, buttons)
        filled(QVBoxLayout(self), *parts).setSpacing(10)
        self.what.currentIndexChanged.connect(self._follow)
        self._follow(None)

    def _entries(self) -> list[Entry] | None:
        """None for a whole backup."""
        entries = self._choices[self.what.currentIndex()]
        return entries and [one for one in entries if self.corrections.isChecked() or one.role != Role.CORRECTION]

    def _follow(self, _: object) -> None:
        entries = self._entries()
        for option in (self.blur, self.corrections):
            option.setEnabled(entries is not None)
        self.go.setEnabled(entries != [])
        if entries is None:
            self.summary.setText("Every capture as it is, with faces and corrections.")
        else:
            self.summary.setText(
                f"{counted(len(entries))}, with faces {'blurred' if self.blur.isChecked() else 'shown'}."
            )

    def _export(self) -> None:
        if path := QFileDialog.getSaveFileName(self, "Export captures", "captures.zip", "Captures (*.zip)")[0]:
            entries = self._entries()
            self._library.export_zip(Path(path), entries, blur=entries is not None and self.blur.isChecked())
            self.accept()
