"""One capture in full: its four frames playing, with their boxes, and its hand, silhouette and scores."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QProgressBar, QVBoxLayout, QWidget

from handcue.app.ui.captures.player import Player
from handcue.app.ui.widgets import as_pixmap, filled, hint_label, named, text_label
from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Record
from handcue.inference.geometry import Image, cut
from handcue.inference.gestures import title
from handcue.inference.io.pictures import decode_picture

SCORES_SHOWN = 3
SIDE = 104


class HandPicture(QLabel):
    def __init__(self, name: str, side: int = SIDE) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, scaledContents=True)
        named(self, name).setFixedSize(side, side)

    def present(self, picture: Image | None) -> None:
        self.setText("No hand") if picture is None else self.setPixmap(as_pixmap(picture))

    def present_capture(self, files: Files) -> None:
        self.present(_picture(files, captures.HAND))


class HandAndSilhouette(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._hand, self._mask = HandPicture("The captured hand"), HandPicture("Its silhouette")
        filled(QHBoxLayout(self), self._hand, self._mask).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files) -> None:
        self._hand.present_capture(files)
        self._mask.setVisible(captures.MASK in files)
        if captures.MASK in files:
            mask = _picture(files, captures.MASK)
            window = captures.hand_window(Record.decode(files[captures.RECORD], "the capture").box, mask)
            self._mask.present(cut(mask, window, captures.HAND_SIZE))


def _picture(files: Files, file: str) -> Image:
    return decode_picture(files[file], file)


class CaptureViewer(QWidget):
    def __init__(self, is_editable: bool = False) -> None:
        super().__init__()
        self.player, self._pictures, self.details = Player(is_editable), HandAndSilhouette(), hint_label()
        self._scores = [(text_label(), QProgressBar()) for _ in range(SCORES_SHOWN)]
        scores = QGridLayout()
        scores.setColumnStretch(1, 1)
        for row, (name, bar) in enumerate(self._scores):
            name.setMinimumWidth(9 * name.fontMetrics().height() // 2)
            name.setWordWrap(False)
            scores.addWidget(name, row, 0)
            scores.addWidget(bar, row, 1)
        self._below = QWidget()
        below = filled(QHBoxLayout(self._below), self._pictures, scores)
        below.setContentsMargins(0, 0, 0, 0)
        below.setStretch(1, 1)
        filled(QVBoxLayout(self), self.player, self._below, self.details).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files, *details: str) -> None:
        """`details` go before what the record says."""
        try:
            captures.check(files, "This capture")
        except HandcueError as error:
            self.say(str(error))
            return
        record = Record.decode(files[captures.RECORD], "This capture")
        self.player.play([as_pixmap(_picture(files, file)) for file in captures.FRAME_FILES], record)
        self._pictures.present(files)
        likeliest = sorted(record.probabilities.items(), key=lambda item: -item[1]) if record.scores else []
        for row, (name, bar) in enumerate(self._scores):
            name.setText(
                title(likeliest[row][0])
                if likeliest[row:]
                else ""
                if row
                else "The model finds no hand there"
                if record.box
                else "No hand has the label"
            )
            named(bar, name.text()).setValue(round(100 * likeliest[row][1]) if likeliest[row:] else 0)
            bar.setVisible(row < len(likeliest))
        prompt = record.prompt and f"asked: {record.prompt}"
        doubt = record.looks_like and f"looks like “{record.looks_like}”, and is left out until you give it its label"
        parts = (*details, doubt, record.person, record.sitting and f"sitting: {record.sitting}", prompt)
        self.details.setText(" · ".join(filter(None, (*parts, "blurred" * record.blurred))))
        self._below.show()

    def say(self, message: str) -> None:
        """In place of a capture."""
        self.player.say(message)
        self._below.hide()
        self.details.clear()
