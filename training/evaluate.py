"""`handcue evaluate`: how a model does on labelled pictures, clips and captures."""

from dataclasses import dataclass
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support
from tqdm import tqdm

from handcue.inference import HandcueError, Options, Recognizer
from handcue.inference.gestures import NONE, OFF_BY_DEFAULT
from handcue.inference.io import media
from handcue.inference.io.files import write_atomically
from handcue.inference.recordings import play
from handcue.training import report
from handcue.training.data.catalog import read_catalog
from handcue.training.data.files import Entry, Warn
from handcue.training.data.poses import UNKNOWN, gesture_of


@dataclass(frozen=True)
class Trial:
    label: str
    fired: list[str]
    seconds: float = 0  # of a clip

    @property
    def predicted(self) -> str:
        return self.label if self.label in self.fired else next(iter(self.fired), NONE)

    @property
    def false(self) -> list[str]:
        """Of the gestures that are on by default."""
        return [gesture for gesture in self.fired if gesture != self.label and gesture not in OFF_BY_DEFAULT]


def _trial(recognizer: Recognizer, entry: Entry, label: str) -> Trial:
    if media.is_picture(entry.path):
        result = recognizer.look(media.decode_picture(entry.read(), entry.path))
        return Trial(label, [reaction.gesture for reaction in result.reactions])
    with entry.as_file() as path:
        fired, length = [], 0.0
        for result, seconds in play(recognizer, path):
            fired += [reaction.gesture for reaction in result.reactions]
            length = seconds
        return Trial(label, fired, length)


def trials(source: Path, recognizer: Recognizer, warn: Warn) -> list[Trial]:
    done = []
    for file in tqdm(read_catalog([source], warn), "evaluating", unit="file", disable=None):
        if not file.stands_alone:
            continue
        entry, poses = file.entry, [file.pose] if file.pose else [hand.pose for hand in file.hands or ()]
        gestures = set(map(gesture_of, poses)) - {NONE}
        try:
            if UNKNOWN not in poses and len(gestures) <= 1:
                done.append(_trial(recognizer, entry, next(iter(gestures), NONE)))
        except HandcueError as error:
            warn(str(error))
    return done


def evaluate(source: Path, model: Path | None, plot: Path, warn: Warn) -> str:
    done = trials(source, Recognizer(model, Options(disabled=frozenset())), warn)
    if not done:
        raise HandcueError(f"{source}: no labelled picture or clip to evaluate")
    true, predicted = [trial.label for trial in done], [trial.predicted for trial in done]
    labels = sorted(set(true))
    by_label = precision_recall_fscore_support(true, predicted, labels=labels, zero_division=0)
    precision, _, f1, _ = precision_recall_fscore_support(true, predicted, average="weighted", zero_division=0)
    rows = [(*row[:-1], int(row[-1])) for row in zip(labels, *by_label, strict=True)]
    lines = [report.Table(("Label", "Precision", "Recall", "F1", "Files"), rows).formatted(), ""]
    if hits := [trial.predicted == trial.label for trial in done if trial.label != NONE]:
        lines.append(f"Recall: {sum(hits) / len(hits):.1%} ({sum(hits)} of {len(hits)})")
    false = sum(bool(trial.false) for trial in done)
    lines.append(f"False alarms: {false / len(done):.2%} ({false} of {len(done)} files)")
    lines.append(f"Weighted precision: {precision:.1%}, weighted F1: {f1:.1%}")
    if footage := [trial for trial in done if trial.label == NONE and trial.seconds]:
        count, hours = sum(len(trial.false) for trial in footage), sum(trial.seconds for trial in footage) / 3600
        lines.append(f"False reactions an hour: {count / hours:.1f} ({count} in {hours * 60:.1f} minutes of footage)")
    write_atomically(plot, report.png(report.confusion(true, predicted, "Reactions")))
    return "\n".join([*lines, f"Confusion plot: {plot}"])
