"""The paper's metrics, and false alarms at equal recall: fewer false alarms are no gain if recall pays for them."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from handcue.training import report
from handcue.training.studies.cheng2023.clips import Case
from handcue.training.studies.cheng2023.networks import CLASSES, Contender, class_of

USUAL = 0.5  # the confidence at which a gesture is likelier than none
MAX_EQUAL_RECALL = 0.95  # above it, one or two odd pictures set the threshold
HEADER = (
    "Negatives", "Accuracy", "Precision", "F1", "Recall", "FPR",
    "On the pose: original", "now", "FPR at equal recall", "On the pose at equal recall: original", "now",
)  # fmt: skip


@dataclass(frozen=True)
class Answers:
    """For each test case, of one model or of several seeds in a row."""

    poses: np.ndarray  # the true ones
    gestures: np.ndarray  # the likeliest of the three
    confidences: np.ndarray  # that gesture's probability, as a share of its and none's

    @classmethod
    def pooled(cls, runs: list["Answers"]) -> "Answers":
        return cls(*map(np.concatenate, zip(*(vars(run).values() for run in runs), strict=True)))

    @property
    def classes(self) -> np.ndarray:
        return np.array(list(map(class_of, self.poses)))

    @property
    def is_gesture(self) -> np.ndarray:
        return self.classes != CLASSES[0]

    def hits(self, threshold: float) -> int:
        return int(((self.gestures == self.classes) & (self.confidences >= threshold)).sum())

    def threshold_for(self, hits: int) -> float:
        """The highest at which so many gestures are still named rightly."""
        return float(np.sort(self.confidences[self.gestures == self.classes])[-hits])

    def false_rate(self, threshold: float, pose: str | None = None) -> float | None:
        """Among the cases of one pose, or else among all that are no gesture."""
        among = self.poses == pose if pose else ~self.is_gesture
        return float((self.confidences[among] >= threshold).mean()) if among.any() else None


def answer(network: Contender, cases: list[Case]) -> Answers:
    """With two hands, the surer gesture counts. With none, the confidence is below every threshold."""
    gestures, confidences = np.zeros(len(cases), int), np.full(len(cases), -1.0)
    if hands := [(number, hand) for number, case in enumerate(cases) for hand in case.hands]:
        scores = network.probabilities(np.stack([hand for _, hand in hands])).astype(float)
        for (number, _), (none, *each) in zip(hands, scores, strict=True):
            if (confidence := max(each) / (max(each) + none)) > confidences[number]:
                gestures[number], confidences[number] = np.argmax(each), confidence
    return Answers(np.array([case.pose for case in cases]), np.array(CLASSES[1:])[gestures], confidences)


@dataclass(frozen=True)
class Comparison:
    """One model's variants on one test set. The first is the original."""

    title: str
    rows: list[tuple[str, str | None, Answers]]  # name, goal pose and answers

    @property
    def equal_hits(self) -> int:
        """The original's, or fewer if some row cannot reach those at any threshold."""
        original = self.rows[0][2]
        most = math.ceil(MAX_EQUAL_RECALL * original.is_gesture.sum())
        return min(original.hits(USUAL), most, *(answers.hits(0) for *_, answers in self.rows))

    def at_equal_recall(self, answers: Answers, pose: str | None = None) -> float | None:
        return answers.false_rate(answers.threshold_for(self.equal_hits), pose) if self.equal_hits else None

    def _row(self, name: str, goal: str | None, answers: Answers) -> list[object]:
        true, predicted = answers.classes, np.where(answers.confidences >= USUAL, answers.gestures, CLASSES[0])
        precision, _, f1, _ = precision_recall_fscore_support(true, predicted, average="weighted", zero_division=0)
        recall = answers.hits(USUAL) / gestures if (gestures := answers.is_gesture.sum()) else None
        both = self.rows[0][2], answers
        cells = [accuracy_score(true, predicted), precision, f1, recall, answers.false_rate(USUAL)]
        cells += [goal and one.false_rate(USUAL, goal) for one in both]
        cells += [self.at_equal_recall(answers), *(goal and self.at_equal_recall(one, goal) for one in both)]
        return [name, *("" if cell is None else cell for cell in cells)]

    def section(self) -> report.Section:
        gestures = self.rows[0][2].is_gesture
        text = f"{len(gestures)} answers, {gestures.sum()} of them to gestures."
        text += f" Equal recall is {self.equal_hits / gestures.sum():.1%}." if self.equal_hits else ""
        return report.Section(self.title, text, report.Table(HEADER, [self._row(*row) for row in self.rows]))


def plot(comparisons: list[Comparison], rows: int) -> Figure:
    """False alarms against recall, over all thresholds, for the first rows of each comparison."""
    figure = Figure(figsize=(3.3 * len(comparisons), 3.3), layout="constrained")
    (panels,) = figure.subplots(1, len(comparisons), sharey=True, squeeze=False)
    for axes, comparison in zip(panels, comparisons, strict=True):
        for name, _, answers in comparison.rows[:rows]:
            thresholds = np.unique(answers.confidences.clip(0))
            recalls = np.array(list(map(answers.hits, thresholds))) / max(answers.is_gesture.sum(), 1)
            axes.plot(recalls, [answers.false_rate(threshold) or 0 for threshold in thresholds], label=name)
        axes.set(xlabel="recall", xlim=(0, 1))
        axes.set_title(comparison.title, fontsize="medium")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[0].set_ylabel("false alarms")
    panels[0].legend(title="Negatives", loc="upper left")
    return figure
