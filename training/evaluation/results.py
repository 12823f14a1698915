"""An evaluation's results, as tables and sentences for people, and as JSON for programs."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from natsort import natsorted
from sklearn.metrics import precision_recall_fscore_support

from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.training.data.formats.sheet import column_key
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.evaluation import statistics
from handcue.training.evaluation.statistics import Comparison, Verdict
from handcue.training.evaluation.trials import Trial
from handcue.training.report import Section, Table

PERSON = "person"
MAX_ROWS = 60  # of a table that is printed unasked


def cell(file: LabelledFile, column: str) -> str:
    """What a file has in a column of its sheet, or as its `person` or `kind`."""
    kind = "capture" if file.entry.capture else "picture" if media.is_picture(file.entry.path) else "clip"
    return {"kind": kind, **file.columns, PERSON: file.person}.get(column_key(column), "")


@dataclass(frozen=True)
class Scores:
    """One model's trials."""

    name: str
    trials: Sequence[Trial]

    def by(self, column: str) -> dict[str, list[Trial]]:
        """Values that differ only in letter case, spacing or the encoding of accents go under their first spelling."""
        groups, spellings = defaultdict(list), dict[str, str]()
        for trial in self.trials:
            value = cell(trial.file, column)
            key = unicodedata.normalize("NFKC", " ".join(value.casefold().split()))
            groups[spellings.setdefault(key, value)].append(trial)
        return {name or "(not given)": groups[name] for name in natsorted(groups)} if any(groups) else {}

    @property
    def answers(self) -> tuple[list[str], list[str]]:
        """The true labels, and the predicted ones."""
        return [trial.label for trial in self.trials], [trial.predicted for trial in self.trials]

    def by_label(self) -> dict[str, dict[str, Any]]:
        labels = sorted({trial.label for trial in self.trials})
        precisions, _, f1s, _ = precision_recall_fscore_support(*self.answers, labels=labels, zero_division=0)
        rates = (statistics.hit_rate([trial for trial in self.trials if trial.label == label]) for label in labels)
        return {
            label: {"files": rate.total, "recall": rate.share, "recall_interval": rate.interval}
            | {"precision": float(precision), "f1": float(f1)}
            for label, rate, precision, f1 in zip(labels, rates, precisions, f1s, strict=True)
        }

    @property
    def footage(self) -> tuple[int, float]:
        """The false reactions in clips labelled `none`, and those clips' hours."""
        clips = [trial for trial in self.trials if trial.label == NONE and trial.seconds]
        return sum(len(trial.false) for trial in clips), sum(trial.seconds for trial in clips) / 3600

    def headline(self) -> str:
        hits, false = statistics.recall(self.trials), statistics.false_rate(self.trials)
        precision, _, f1, _ = precision_recall_fscore_support(*self.answers, average="weighted", zero_division=0)
        lines = [f"Recall: {hits.share:.1%} ({hits.count} of {hits.total}), {_span(hits)}"] if hits.total else []
        lines.append(f"False alarms: {false.share:.2%} ({false.count} of {false.total} files), {_span(false)}")
        lines.append(f"Weighted precision: {precision:.1%}, weighted F1: {f1:.1%}")
        count, hours = self.footage
        if hours:
            lines.append(
                f"False reactions an hour: {count / hours:.1f} ({count} in {hours * 60:.1f} minutes of footage)"
            )
        return "\n".join(lines)


def _span(rate: statistics.Rate) -> str:
    return "95% interval {:.1%} to {:.1%}".format(*rate.interval)


def _rates(trials: Sequence[Trial]) -> dict[str, Any]:
    hits, false = statistics.recall(trials), statistics.false_rate(trials)
    return {
        "files": len(trials),
        "recall": hits.share,
        "recall_interval": hits.interval if hits.total else None,
        "hits": hits.count,
        "positives": hits.total,
        "false": false.share,
        "false_interval": false.interval,
        "false_files": false.count,
    }


def _model_json(scores: Scores, columns: Sequence[str]) -> dict[str, Any]:
    count, hours = scores.footage
    groups = {name: {key: _rates(own) for key, own in scores.by(name).items()} for name in (PERSON, *columns)}
    return {
        "model": scores.name,
        **_rates(scores.trials),
        "false_per_hour": count / hours if hours else None,
        "by_label": scores.by_label(),
        "by_person": groups[PERSON],
        "by": {column: groups[column] for column in columns},
        "by_file": [
            {"file": str(one.file.path), "person": one.file.person, "label": one.label, "fired": one.fired}
            | {"wrong": one.is_wrong}
            for one in scores.trials
        ],
    }


@dataclass(frozen=True)
class Evaluation:
    models: Sequence[Scores]  # the one that is judged, then the one that it is held against
    threshold: float
    unscored: int = 0  # files that have no single right answer
    tuned_on: int = 0  # files that one of the models was fine-tuned on
    comparison: Comparison | None = None

    def to_json(self, columns: Sequence[str] = ()) -> dict[str, Any]:
        whole: dict[str, Any] = {"threshold": self.threshold, "unscored": self.unscored, "tuned_on": self.tuned_on}
        whole |= _model_json(self.models[0], columns)
        if self.comparison:
            whole |= {
                "verdict": self.comparison.verdict,
                "reason": self.reason(),
                "comparison": asdict(self.comparison),
            }
            whole["against"] = _model_json(self.models[1], columns)
        return whole

    def reason(self) -> str:
        """The verdict, in sentences."""
        if (comparison := self.comparison) is None:
            return ""
        new, old = (scores.name for scores in self.models)
        text = {
            Verdict.TOO_FEW: f"The differences between '{new}' and '{old}' are too few to tell which is better.",
            Verdict.UNTESTED: f"Recall is not tested, so '{new}' may have lost gestures that '{old}' finds. The files "
            f"show under {statistics.MIN_GESTURES} gestures, and no memory serves both models. Add real gestures.",
        }.get(comparison.verdict, f"'{new}' is {comparison.verdict} than '{old}'.")
        for gesture, one in comparison.fallen:
            hands = "files" if one is comparison.gestures.get(gesture) else "remembered hands"
            text += f" {gesture} has fallen: from {one.before} to {one.after} of {one.total} {hands}."
        false = comparison.false_alarms
        text += f" False alarms: {false.fixed} fixed, {false.added} new."
        if comparison.untested and comparison.verdict != Verdict.UNTESTED:
            text += f" Not tested: {', '.join(comparison.untested)}."
        if self.tuned_on:
            text += f" This counts only the {comparison.files} files that neither was fine-tuned on."
        if not comparison.by_person:
            text += f" With fewer than {statistics.MIN_PEOPLE} named people, it holds only for those in these files."
        return text

    def _recalls(self) -> Iterator[Section]:
        if (comparison := self.comparison) is None:
            return
        remembered = "Real hands of the training data, which no fine-tuning rehearses."
        for heading, text, recalls in (
            ("Recall by gesture", "", comparison.gestures),
            ("Recall on the model's memory", remembered, comparison.remembered),
        ):
            if rows := [(name, one.total, one.after, one.before) for name, one in recalls.items()]:
                yield Section(heading, text, Table(("Gesture", "Hands", *(one.name for one in self.models)), rows))

    def verdict(self) -> Section | None:
        if (comparison := self.comparison) is None:
            return None
        changes = {"Misses": comparison.misses, "False alarms": comparison.false_alarms}
        rows = [(name, change.fixed, change.added, f"{change.p:.3f}") for name, change in changes.items()]
        return Section("Verdict", self.reason(), Table(("", "Fixed", "New", "p"), rows))

    def _by_label(self) -> Section:
        rows = [
            (label, *(own[key] for key in ("precision", "recall", "f1", "files")))
            for label, own in self.models[0].by_label().items()
        ]
        return Section("By label", table=Table(("Label", "Precision", "Recall", "F1", "Files"), rows))

    def _by_column(self, column: str) -> Section:
        groups = [scores.by(column) for scores in self.models]
        rates = {"Recall": statistics.recall, "False alarms": statistics.false_rate}
        names = [f" ({scores.name})" * (len(groups) > 1) for scores in self.models]
        rows = [(key, *(rate(own[key]) for rate in rates.values() for own in groups)) for key in groups[0]]
        header = (column.capitalize(), *(title + name for title in rates for name in names))
        return Section(f"By {column}", "Each has its count and its 95% interval.", Table(header, rows))

    def mistakes(self) -> Section:
        rows = [
            (trials[0].file.path, trials[0].label, *(" ".join(trial.fired) or NONE for trial in trials))
            for trials in zip(*(scores.trials for scores in self.models), strict=True)
            if any(trial.is_wrong for trial in trials)
        ]
        return Section("Wrong files", table=Table(("File", "Label", *(one.name for one in self.models)), rows))

    def tables(self, columns: Sequence[str] = ()) -> list[Section]:
        people = [PERSON] * (1 < len(self.models[0].by(PERSON)) <= MAX_ROWS)
        return [self._by_label(), *map(self._by_column, dict.fromkeys([*people, *columns]))]

    def summary(self) -> list[Section]:
        """Each model's figures, and the verdict."""
        sections = [
            Section(f"Model: {scores.name}", f"At a threshold of {self.threshold:g}:\n{scores.headline()}")
            for scores in self.models
        ]
        if self.unscored:
            sections.append(Section("Not scored", f"Files with no single right answer: {self.unscored}."))
        if self.tuned_on:
            text = f"{self.tuned_on} of these files were fine-tuned on, so the figures above flatter that model."
            sections.append(Section("Seen before", text))
        return [*sections, *self._recalls(), *filter(None, [self.verdict()])]
