"""What the models make of a capture, in words."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Record
from handcue.inference.gestures import NO_HAND, title
from handcue.inference.io.pictures import decode_picture
from handcue.inference.models.mask_reader import GESTURE_OF, MaskReader

# The two models that `handcue study hack` compares, which it writes beside its mask model.
COMPARED = {"real": "Trained on real", "generated": "Trained on generated"}


def _answer(name: str, probability: float) -> str:
    return title(name) if name == NO_HAND else f"{title(name)}, {probability:.0%}"


class Verdicts:
    def __init__(self, mask_model: Path | None) -> None:
        """`mask_model` is a file, or a study's folder."""
        if mask_model and mask_model.is_dir():
            mask_model /= "masks.onnx"
        self._reader = MaskReader(mask_model) if mask_model else None  # the shipped one is loaded when first needed
        paths = {name: mask_model.with_name(f"{name}.onnx") for name in COMPARED} if mask_model else {}
        has_both = all(path.exists() for path in paths.values())
        self._compared = {name: MaskReader(path) for name, path in paths.items() if has_both}
        self._right, self._tried = Counter[str](), 0

    def describe(self, files: Files, label: str, emoji: Mapping[str, str]) -> list[str]:
        """If the label is one of the mask model's poses, the capture counts in the compared models' tally."""
        record = Record.decode(files[captures.RECORD], "the capture")
        lines = [f"3D-CNN: {_answer(*record.prediction)}" if record.scores else "3D-CNN: no hand"]
        if captures.MASK not in files:
            return lines
        mask = decode_picture(files[captures.MASK], "the capture")[..., 0]
        self._reader = self._reader or MaskReader()
        name, probability = self._reader.read(mask, record.box)
        action = f" → {emoji[GESTURE_OF[name]]}" if name in GESTURE_OF else ""
        lines.append(f"Silhouette: {_answer(name, probability)}{action}")
        answers = {model: reader.read(mask, record.box) for model, reader in self._compared.items()}
        lines += [f"{COMPARED[model]}: {_answer(*answer)}" for model, answer in answers.items()]
        if answers and (gesture := GESTURE_OF.get(label, label)) in GESTURE_OF.values():
            self._tried += 1
            self._right.update(model for model, (name, _) in answers.items() if GESTURE_OF.get(name) == gesture)
            lines.append(", ".join(f"{model} {self._right[model]} of {self._tried}" for model in answers).capitalize())
        return lines
