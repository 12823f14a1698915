"""One capture, with what the model made of it."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from handcue.app.session import Session
from handcue.app.ui.widgets import as_pixmap, filled, named, text_label
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Record
from handcue.inference.geometry import Image, fitted, shrink
from handcue.inference.gestures import NO_HAND, title
from handcue.inference.io import media
from handcue.inference.models.mask_reader import GESTURE_OF, near_hand


class CaptureCard(QWidget):
    def __init__(self, session: Session, side: int = 120) -> None:
        super().__init__()
        self._session, self._side = session, side
        self._hand, self._mask = named(QLabel(), "The captured hand"), named(QLabel(), "Its silhouette")
        self.verdict = text_label()
        pictures = filled(QHBoxLayout(), self._hand, self._mask, None)
        filled(QVBoxLayout(self), pictures, self.verdict).setContentsMargins(0, 0, 0, 0)

    def present(self, files: Files) -> str:
        """Returns the words to speak."""
        record = Record.decode(files[captures.RECORD], "capture")
        self._paint(self._hand, media.decode_picture(files[captures.HAND], "capture"))
        gesture, probability = record.prediction
        lines = [f"3D-CNN: {title(gesture)}, {probability:.0%}" if record.scores else "3D-CNN: no hand"]
        self._mask.clear()
        if captures.MASK in files:
            mask, box = media.decode_picture(files[captures.MASK], "capture")[..., 0], record.box
            self._paint(self._mask, near_hand(mask, box))
            name, probability = self._session.mask_reader.read(mask, box)
            action = "" if name == NO_HAND else f", {probability:.0%} → {self._session.gestures[GESTURE_OF[name]]}"
            lines.append(f"Silhouette: {title(name)}{action}")
        self.verdict.setText("\n".join(lines))
        return ". ".join(lines).replace("→", "")

    def _paint(self, label: QLabel, image: Image) -> None:
        label.setPixmap(as_pixmap(shrink(image, fitted(image.shape[1::-1], (self._side, self._side)))[:, ::-1]))
