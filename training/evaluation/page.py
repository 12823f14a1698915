"""An evaluation as one HTML page: its figures, recall against false alarms, and the pictures that went wrong."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from handcue.inference.geometry import Image, fitted
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.training import report
from handcue.training.evaluation.results import Evaluation, Scores
from handcue.training.evaluation.trials import Trial

THRESHOLDS = (0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95)
MAX_PICTURES = 120  # for each model
THUMBNAIL_WH = (320, 240)
RED = (40, 40, 230)


def _curve(scores: Scores) -> list[tuple[float, float]]:
    """False alarms and recall at each of THRESHOLDS."""
    positives = [trial for trial in scores.trials if trial.is_positive]
    return [
        (
            float(np.mean([bool(set(trial.by_threshold[threshold]) - {trial.label}) for trial in scores.trials])),
            sum(trial.label in trial.by_threshold[threshold] for trial in positives) / max(len(positives), 1),
        )
        for threshold in THRESHOLDS
    ]


def _by_threshold(models: Sequence[Scores]) -> report.Section:
    curves = list(map(_curve, models))
    has_recall = any(trial.is_positive for trial in models[0].trials)
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for scores, curve in zip(models, curves, strict=True):
        points = curve if has_recall else [(false, at) for (false, _), at in zip(curve, THRESHOLDS, strict=True)]
        (line,) = axes.plot(*zip(*points, strict=True), marker="o", label=scores.name.replace("$", r"\$"))
        for point, threshold in dict(zip(points, THRESHOLDS, strict=True)).items():
            axes.annotate(str(threshold), point, (5, -11), textcoords="offset points", color=line.get_color())
    axes.set(xlabel="False alarms", ylabel="Recall" if has_recall else "Threshold")
    for axis in (axes.xaxis, axes.yaxis) if has_recall else (axes.xaxis,):
        axis.set_major_formatter(PercentFormatter(1))
    axes.margins(0.1)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    header = ["Threshold", *(f"{title} ({one.name})" for title in ("Recall", "False alarms") for one in models)]
    rows = [
        (str(threshold), *(hits if has_recall else "-" for _, hits in points), *(false for false, _ in points))
        for threshold, *points in zip(THRESHOLDS, *curves, strict=True)
    ]
    text = "Each point is one threshold. Higher and further left is better." * has_recall
    return report.Section("Recall against false alarms", text, report.Table(header, rows), [report.png(figure)])


def _frame(trial: Trial) -> Image:
    """Of a clip, the moment of its first false reaction, or else its middle."""
    if (picture := trial.file.entry.still()) is not None:
        return picture
    moment = trial.false[0].seconds if trial.false else trial.seconds / 2
    with trial.file.entry.as_file() as path:
        for frame in media.read_frames(path):
            if frame.seconds + frame.duration > moment:
                break
        return frame.to_bgr()


def _thumbnail(trial: Trial) -> report.Thumbnail:
    frame = _frame(trial)
    small = cv2.resize(frame, fitted(frame.shape[1::-1], THUMBNAIL_WH), interpolation=cv2.INTER_AREA)
    for reaction in trial.false:
        if reaction.seconds == trial.false[0].seconds:
            x0, y0, x1, y1 = (round(edge * len(small) / len(frame)) for edge in reaction.box)
            cv2.rectangle(small, (x0, y0), (x1, y1), RED, 2)
    fired = ", ".join(f"{reaction.gesture} {reaction.score:.2f}" for reaction in trial.reactions[:3])
    name = trial.file.path.relative_to(trial.file.entry.root.parent)
    return report.Thumbnail(media.encode_picture(small, ".jpg"), f"{trial.label}, read as {fired or NONE}", str(name))


def _wrong_pictures(scores: Scores, models: Sequence[Scores]) -> report.Section:
    """What it alone gets wrong comes first, and false alarms before misses."""
    wrong = [
        (all(other.trials[number].is_wrong for other in models), not trial.false, number)
        for number, trial in enumerate(scores.trials)
        if trial.is_wrong
    ]
    text = f"{len(wrong)} files."
    if len(models) > 1:
        text += f" The first {sum(not is_shared for is_shared, _, _ in wrong)} are right in the other model."
    if len(wrong) > MAX_PICTURES:
        text += f" {MAX_PICTURES} are shown; --json lists all."
    thumbnails = [_thumbnail(scores.trials[number]) for *_, number in sorted(wrong)[:MAX_PICTURES]]
    return report.Section(f"Read wrongly ({scores.name})", text, thumbnails=thumbnails)


def confusion_plot(scores: Scores) -> bytes:
    return report.png(report.confusion(*scores.answers, "Reactions"))


def write(path: Path, evaluation: Evaluation, columns: Sequence[str]) -> None:
    """Its trials must have been run at THRESHOLDS."""
    models, (by_label, *by_group) = evaluation.models, evaluation.tables(columns)
    summary = sorted(evaluation.summary(), key=lambda section: section.heading != "Verdict")  # the verdict first
    pictures = [_wrong_pictures(scores, models) for scores in models]
    by_label = replace(by_label, pictures=[confusion_plot(models[0])])
    report.write(path, "Evaluation", [*summary, _by_threshold(models), *pictures, by_label, *by_group])
