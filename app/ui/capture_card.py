"""One capture, with what the model made of it."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from handcue.app.ui.widgets import as_pixmap, filled, named, text_label
from handcue.inference import captures, media
from handcue.inference.captures import Files, Record
from handcue.inference.geometry import shrink
from handcue.inference.gestures import title


class CaptureCard(QWidget):
    def __init__(self, side: int = 128) -> None:
        super().__init__()
        self._side = side
        self._hand, self.verdict = named(QLabel(), "The captured hand"), text_label()
        filled(QVBoxLayout(self), filled(QHBoxLayout(), self._hand, None), self.verdict).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files) -> str:
        """Returns the words to speak."""
        record = Record.decode(files[captures.RECORD], "capture")
        hand = media.decode_picture(files[captures.HAND], "capture")
        self._hand.setPixmap(as_pixmap(shrink(hand, (self._side, self._side))[:, ::-1]))
        gesture, probability = record.prediction
        answer = title(gesture) if record.scores else "No hand"
        self.verdict.setText(f"3D-CNN: {answer}" + f", {probability:.0%}" * bool(record.scores))
        return answer
