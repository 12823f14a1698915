"""Rates with intervals, and the test of one model against another. One person's files are not independent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from handcue.inference.gestures import GESTURES, NONE, OFF_BY_DEFAULT
from handcue.training.evaluation.trials import Trial

Z = 1.96  # for 95% intervals
SIGNIFICANCE = 0.05
MIN_PEOPLE = 10  # with fewer, a comparison counts files, and so speaks only of these people
MIN_GESTURES = 10  # files; fewer are no test of recall
MAX_FALL = 0.1  # of a gesture's files; one that loses more has clearly fallen
MAX_REMEMBERED_FALL = 0.04  # of its hands in the memory: those were trained on, so they are lost later than new ones

Outcomes = Sequence[tuple[object, bool]]  # for each file, its person, and whether the thing happened


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    interval: tuple[float, float]

    @property
    def share(self) -> float | None:
        return self.count / self.total if self.total else None

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.share:.1%} ({self.count}/{self.total}; {low:.1%} to {high:.1%})" if self.total else "-"


def rate(outcomes: Outcomes) -> Rate:
    """With Wilson's interval, on a number of files that is cut by the design effect of their people."""
    if not outcomes:
        return Rate(0, 0, (0, 1))
    total, count = len(outcomes), sum(happened for _, happened in outcomes)
    share, residuals = count / total, defaultdict[object, float](float)
    for person, happened in outcomes:
        residuals[person] += happened - share
    people, effect = len(residuals), 1.0
    if 1 < people < total and 0 < count < total:
        effect = max(people / (people - 1) * sum(one**2 for one in residuals.values()) / (count * (1 - share)), 1)
    n = total / effect
    centre, spread = share + Z**2 / (2 * n), Z * (share * (1 - share) / n + Z**2 / (4 * n**2)) ** 0.5
    scale = 1 + Z**2 / n
    return Rate(count, total, (max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)))


def _outcomes(trials: Sequence[Trial], happened: Callable[[Trial], object]) -> Outcomes:
    return [(trial.file.person or trial.file.path, bool(happened(trial))) for trial in trials]


def recall(trials: Sequence[Trial]) -> Rate:
    return rate(_outcomes([trial for trial in trials if trial.is_positive], lambda trial: trial.is_hit))


def hit_rate(trials: Sequence[Trial]) -> Rate:
    """The share of files that are given their own label, which may be `none` or a gesture that is off by default."""
    return rate(_outcomes(trials, lambda trial: trial.predicted == trial.label))


def false_rate(trials: Sequence[Trial]) -> Rate:
    """The share of all files in which a gesture fires that they do not show."""
    return rate(_outcomes(trials, lambda trial: trial.false))


def sign_flip_p(differences: Sequence[int]) -> float:
    """The exact two-sided p-value of the sum, if each sign were a coin's toss. For ones, it is McNemar's test."""
    chances = np.ones(1)  # of each sum of the sizes that come out positive
    for size in filter(None, map(abs, differences)):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    sums = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(float(chances[abs(sums) >= abs(sum(differences))].sum()), 1)


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    TOO_FEW = "too few to tell"
    UNTESTED = "recall not tested"


@dataclass(frozen=True)
class Change:
    """Of one kind of mistake, from the old model to the new."""

    fixed: int
    added: int
    p: float

    @property
    def is_real(self) -> bool:
        return self.p < SIGNIFICANCE


@dataclass(frozen=True)
class Recall:
    """Of one gesture, in the old model and the new."""

    total: int
    before: int
    after: int
    p: float

    def has_fallen(self, share: float) -> bool:
        """One lost picture may be chance, however few there are."""
        return self.before - self.after > max(share * self.total, 1)


def by_gesture(labels: Sequence[str], new: Iterable[bool], old: Iterable[bool]) -> dict[str, Recall]:
    """From each hand's gesture, and whether each model finds it."""
    pairs = defaultdict(list)
    for label, after, before in zip(labels, new, old, strict=True):
        pairs[label].append((int(before), int(after)))

    def counted(found: np.ndarray) -> Recall:
        before, after = found.sum(0).tolist()
        return Recall(len(found), before, after, sign_flip_p((found[:, 0] - found[:, 1]).tolist()))

    return {label: counted(np.array(own)) for label, own in sorted(pairs.items())}


@dataclass(frozen=True)
class Comparison:
    misses: Change
    false_alarms: Change
    files: int
    by_person: bool
    gestures: Mapping[str, Recall]  # in the files
    remembered: Mapping[str, Recall]  # in the models' memory; empty unless one serves both

    @property
    def fallen(self) -> list[tuple[str, Recall]]:
        limits = (self.gestures, MAX_FALL), (self.remembered, MAX_REMEMBERED_FALL)
        return [(name, one) for recalls, share in limits for name, one in recalls.items() if one.has_fallen(share)]

    @property
    def untested(self) -> list[str]:
        """Of the gestures that are on by default."""
        return [name for name in GESTURES if name not in {*OFF_BY_DEFAULT, *self.gestures, *self.remembered}]

    @property
    def verdict(self) -> Verdict:
        """Better if one kind of mistake has surely shrunk, so has their sum, and the gestures are shown to stay."""
        changes = (self.misses, self.false_alarms)
        has_grown = any(change.is_real and change.added > change.fixed for change in changes)
        if has_grown or any(one.p < SIGNIFICANCE for _, one in self.fallen):
            return Verdict.WORSE
        if self.fallen:
            return Verdict.TOO_FEW
        if sum(one.total for one in (*self.gestures.values(), *self.remembered.values())) < MIN_GESTURES:
            return Verdict.UNTESTED
        is_better = any(change.is_real for change in changes) and sum(one.fixed - one.added for one in changes) > 0
        return Verdict.BETTER if is_better else Verdict.TOO_FEW


def compare(new: Sequence[Trial], old: Sequence[Trial], remembered: Mapping[str, Recall] | None = None) -> Comparison:
    """Of the same files, in the same order."""
    by_person = len({trial.file.person for trial in new} - {""}) >= MIN_PEOPLE

    def change(is_mistake: Callable[[Trial], bool]) -> Change:
        steps = [is_mistake(before) - is_mistake(after) for after, before in zip(new, old, strict=True)]
        gains: Counter[object] = Counter()
        for trial, step in zip(new, steps, strict=True):
            gains[(by_person and trial.file.person) or trial.file.path] += step
        return Change(steps.count(1), steps.count(-1), sign_flip_p(list(gains.values())))

    misses, false_alarms = change(lambda one: one.is_positive and not one.is_hit), change(lambda one: bool(one.false))
    hits = ([trial.is_hit for trial in trials if trial.label != NONE] for trials in (new, old))
    gestures = by_gesture([trial.label for trial in new if trial.label != NONE], *hits)
    return Comparison(misses, false_alarms, len(new), by_person, gestures, remembered or {})
