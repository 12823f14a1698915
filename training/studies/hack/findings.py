"""What the HaCk study measured, and its report."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import pairwise_distances_argmin_min, precision_recall_fscore_support

from handcue.inference.io.files import write_atomically
from handcue.training import report
from handcue.training.engine.loop import Progress, learning_curves
from handcue.training.engine.plan import Plan
from handcue.training.studies.hack.silhouettes import CLASSES, Masks

HOLDOUT, RANDOM = "holdout", "random"  # splits; the others are the remaining blocks
REAL, GENERATED, BOTH = "CNN, real", "CNN, generated alone", "CNN, real then both"
DAMAGED = "CNN, both, then damaged"
SAME_HAND, OTHERS = "the same hand", "other people"  # test sets

Accuracies = dict[str, dict[int, list[float]]]  # by method and by real masks of a class: one for each seed


@dataclass
class Findings:
    truths: dict[str, np.ndarray] = field(default_factory=dict)  # by split
    answers: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # by split and model
    robustness: dict[str, dict[str, float]] = field(default_factory=dict)  # by model and test
    few: dict[str, Accuracies] = field(  # by test set
        default_factory=lambda: defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    )
    curves: list[tuple[Progress, Plan]] = field(default_factory=list)
    _generated: list[report.Section] = field(default_factory=list)

    def look_for_copies(self, generated: Masks, training: Masks, test: Masks) -> None:
        def nearest(masks: Masks) -> tuple[np.ndarray, np.ndarray]:
            rows = (part.images.reshape(len(part), -1) / np.float32(255) for part in (masks, training))
            return pairwise_distances_argmin_min(*rows)

        rng = np.random.default_rng(0)
        shown = generated.few(12, rng)
        own, unseen = (np.median(nearest(masks.few(60, rng))[1]) for masks in (generated, test))
        text = (
            "Each generated mask, and to its right the nearest that the GAN was trained on. The median distance to the "
            f"nearest is {own:.1f} for generated masks and {unseen:.1f} for real ones that it never saw. A copy has 0."
        )
        pairs = [np.hstack(pair) for pair in zip(shown.images, training.images[nearest(shown)[0]], strict=True)]
        self._generated = [report.Section("Does the GAN copy?", text, pictures=[report.sheet(pairs, 6)])]

    def _pooled(self, model: str, *splits: str) -> tuple[np.ndarray, np.ndarray]:
        """The true classes, and the model's answers."""
        true = np.concatenate([self.truths[split] for split in splits])
        return true, np.concatenate([self.answers[split][model] for split in splits])

    def _accuracy_section(self) -> report.Section:
        columns = {"Holdout": [HOLDOUT]}
        if RANDOM in self.truths:
            columns |= {"Leave one block out": [name for name in self.truths if name != RANDOM], "Random": [RANDOM]}
        rows, matrices = [], []
        for model in self.answers[HOLDOUT]:
            true, predicted = (np.array(CLASSES)[classes].tolist() for classes in self._pooled(model, HOLDOUT))
            scores = precision_recall_fscore_support(true, predicted, average="weighted", zero_division=0)[:3]
            accuracies = (float(np.equal(*self._pooled(model, *splits)).mean()) for splits in columns.values())
            rows.append((model, *scores, *accuracies))
            matrices.append(report.png(report.confusion(true, predicted, model)))
        text = "Precision, recall, F1 and the matrices are of the holdout split: the last fifth of each class."
        header = ("Model", "Precision", "Recall", "F1", *(f"{name} accuracy" for name in columns))
        return report.Section("Accuracy", text, report.Table(header, rows), matrices)

    def _robustness_section(self) -> report.Section:
        rows = [(model, *tests.values(), float(np.mean([*tests.values()]))) for model, tests in self.robustness.items()]
        text = f"Accuracy on the holdout masks, damaged. {DAMAGED!r} was trained on these same kinds of damage."
        return report.Section("Robustness", text, report.Table(("Model", *self.robustness[REAL], "mean"), rows))

    def _few_section(self, test: str) -> report.Section:
        rows = [
            (method, *(f"{np.mean(runs):.1%} ({min(runs):.0%} to {max(runs):.0%})" for runs in by_count.values()))
            for method, by_count in self.few[test].items()
        ]
        counts = map(str, next(iter(self.few[test].values())))
        text = "Mean accuracy, and its range over the seeds."
        return report.Section(f"Few real masks, tested on {test}", text, report.Table(("Masks a class", *counts), rows))

    def _plot(self) -> Figure:
        figure = Figure(figsize=(9, 3.4), layout="constrained")
        for (axes,), (test, methods) in zip(
            figure.subplots(1, len(self.few), sharey=True, squeeze=False).T, self.few.items(), strict=True
        ):
            for method, by_count in methods.items():
                counts, runs = list(by_count), np.array(list(by_count.values()))
                axes.plot(counts, runs.mean(1), marker="o", label=method)
                axes.fill_between(counts, runs.min(1), runs.max(1), alpha=0.15)
            axes.set(title=f"Tested on {test}", xlabel="real masks of each class", xscale="log")
            axes.set_xticks(counts, list(map(str, counts)))
            axes.minorticks_off()
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        figure.axes[0].set_ylabel("accuracy")
        figure.axes[0].legend(loc="lower right")
        return figure

    def write(self, folder: Path) -> str:
        """Writes report.html and its opening plot, finding.png. Returns the report's text."""
        write_atomically(folder / "finding.png", plot := report.png(self._plot()))
        losses = [report.png(learning_curves(*curve)) for curve in self.curves]
        sections = [
            report.Section("Do generated masks help when real ones are few?", pictures=[plot]),
            *map(self._few_section, self.few),
            self._robustness_section(),
            self._accuracy_section(),
            *self._generated,
            report.Section("Losses", "Of the holdout split.", pictures=losses),
        ]
        return report.write(folder / "report.html", "HaCk", sections)
