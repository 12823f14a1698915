"""`handcue evaluate`: how a model does on labelled pictures, clips and captures."""

from collections.abc import Sequence
from pathlib import Path

from handcue.inference import HandcueError, Options
from handcue.training.data.catalog import LabelledFile
from handcue.training.data.files import Warn
from handcue.training.evaluation import statistics
from handcue.training.evaluation.results import PERSON, Evaluation, Scores, cell
from handcue.training.evaluation.trials import expected_gesture, run_trials

SHIPPED = "shipped"


def check_columns(files: Sequence[LabelledFile], columns: Sequence[str]) -> None:
    for column in columns:
        if not any(cell(file, column) for file in files):
            known = {PERSON, "kind", *(name for file in files for name in file.columns)}
            choices = ", ".join(sorted(name for name in known if any(cell(file, name) for file in files)))
            raise HandcueError(f"--by {column}: no file has that. These files have: {choices}")


def evaluate(
    files: Sequence[LabelledFile],
    models: Sequence[Path | None],
    options: Options,
    warn: Warn,
    thresholds: Sequence[float] = (),
) -> Evaluation:
    """Of one model, or of one against another. None is the shipped model."""
    files = [file for file in files if file.stands_alone]
    trials = run_trials(files, models, options, warn, thresholds)
    if not trials[0]:
        raise HandcueError("no file can be scored: each needs one gesture or none, and a wave needs a clip")
    scores = [Scores(str(model or SHIPPED), own) for model, own in zip(models, trials, strict=True)]
    unscored = sum(expected_gesture(file) is None for file in files)
    return Evaluation(scores, options.threshold, unscored, statistics.compare(*trials) if len(models) > 1 else None)
