"""`handcue evaluate`: how a model does on labelled pictures, clips and captures."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import compress
from pathlib import Path

from handcue.inference import HandcueError, Options
from handcue.inference.io.files import write_atomically
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.training.data.files import Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.evaluation import statistics
from handcue.training.evaluation.memory import shared_memory
from handcue.training.evaluation.results import PERSON, Evaluation, Scores, cell
from handcue.training.evaluation.trials import expected_gesture, run_trials

SHIPPED = "shipped"
TUNED_ON_FILE = "tuned_on.txt"  # in a model's folder: the fingerprints of the files that it was fine-tuned on
TUNED_ON = "tuned_on"  # the same in the metadata of a 3D-CNN from release 0.3


def fingerprint(file: LabelledFile) -> str:
    """Knows a file again wherever it is kept, and tells nothing about it."""
    return sha256(file.entry.read()).hexdigest()[:10]


def tuned_on(model: Path | None) -> set[str]:
    stated = load_cnn3d(model_paths(model)["cnn3d"]).metadata.get(TUNED_ON, "").split()
    path = model and (model if model.is_dir() else model.parent) / TUNED_ON_FILE
    beside = path.read_text("ascii", "replace") if path and path.exists() else ""
    return {*stated, *beside.split()}


def note_tuned_on(out: Path, base: Path | None, files: Sequence[LabelledFile]) -> None:
    """Lists in a new model's folder what it and its parents have seen, so that no test counts those files."""
    prints = tuned_on(base)
    for file in files:
        with suppress(HandcueError):  # a file that cannot be read was not learned
            prints.add(fingerprint(file))
    write_atomically(out / TUNED_ON_FILE, "\n".join(sorted(prints)).encode())


def check_columns(files: Sequence[LabelledFile], columns: Sequence[str]) -> None:
    for column in columns:
        if not any(cell(file, column) for file in files):
            known = {PERSON, "kind", *(name for file in files for name in file.columns)}
            choices = ", ".join(sorted(name for name in known if any(cell(file, name) for file in files)))
            raise HandcueError(f"--by {column}: no file has that. These files have: {choices}")


def _remembered(new: Path | None, old: Path | None, threshold: float) -> dict[str, statistics.Recall]:
    if (memory := shared_memory(new, old)) is None:
        return {}
    fired = (memory.fire(model, threshold) for model in (new, old))
    return statistics.by_gesture(memory.labels[memory.checks].tolist(), *fired)


def evaluate(
    files: Sequence[LabelledFile],
    models: Sequence[Path | None],
    options: Options,
    warn: Warn,
    thresholds: Sequence[float] = (),
    captures: Path | None = None,
) -> Evaluation:
    """Of one model, or of one against another. None is the shipped model. `captures` personalize each."""
    files = [file for file in files if file.stands_alone]
    trials = run_trials(files, models, options, warn, thresholds, captures)
    if not trials[0]:
        raise HandcueError("no file can be scored: each needs one gesture or none, and a wave needs a clip")
    scores = [Scores(str(model or SHIPPED), own) for model, own in zip(models, trials, strict=True)]
    unscored = sum(expected_gesture(file) is None for file in files)
    seen = {one for model in models for one in tuned_on(model)}
    is_unseen = [not seen or fingerprint(trial.file) not in seen for trial in trials[0]]
    comparison = None
    if len(models) > 1:
        new, old = (list(compress(own, is_unseen)) for own in trials)
        comparison = statistics.compare(new, old, _remembered(models[0], models[1], options.threshold))
    return Evaluation(scores, options.threshold, unscored, is_unseen.count(False), comparison)
