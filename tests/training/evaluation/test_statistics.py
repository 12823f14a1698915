from itertools import product
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from handcue.inference import Box, Reaction
from handcue.training.data.files import Entry
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.evaluation.statistics import Recall, compare, rate, sign_flip_p
from handcue.training.evaluation.trials import Trial, sweep


@given(st.lists(st.booleans(), min_size=1, max_size=40))
def test_files_of_different_people_get_wilson_s_interval(happened):
    expected = binomtest(sum(happened), len(happened)).proportion_ci(method="wilson")
    assert rate(list(enumerate(happened))).interval == pytest.approx(tuple(expected), abs=1e-4)


def test_mistakes_that_are_all_one_person_s_widen_the_interval():
    spread, clustered = (
        [(n // 20, is_wrong(n)) for n in range(200)] for is_wrong in (lambda n: n % 10 == 0, (20).__gt__)
    )
    assert rate(spread).interval[1] < 0.16 and rate(clustered).interval[1] > 0.35


@given(st.lists(st.integers(-4, 4), max_size=7))
def test_the_p_value_is_that_of_trying_every_sign(differences):
    sums = [abs(sum(signed)) for signed in product(*((one, -one) for one in differences))]
    assert sign_flip_p(differences) == pytest.approx(sum(one >= abs(sum(differences)) for one in sums) / len(sums))


def trials(misses, false_alarms, people=0):
    """Of 100 positives and 100 negatives, the first few of each are wrong."""
    made = []
    for n in range(200):
        entry = Entry(PurePosixPath(f"/{n}.png"), PurePosixPath("/"), bytes)
        label, fires = ("peace", n >= misses) if n < 100 else ("none", n - 100 < false_alarms)
        file = LabelledFile(entry, label, person=f"p{n % 100 * people // 100}" if people else "")
        made.append(Trial(file, label, (Reaction("peace", "", 1, 0, Box(0, 0, 1, 1)),) * fires))
    return made


@pytest.mark.parametrize(
    ("new", "people", "verdict"),
    [
        ((5, 10), 0, "better"),
        ((5, 17), 0, "too few to tell"),
        ((5, 30), 0, "worse"),
        ((15, 0), 0, "worse"),  # fewer false alarms do not pay for lost gestures
        ((5, 10), 10, "too few to tell"),  # all that was fixed is one person's
        ((5, 10), 100, "better"),
    ],
)
def test_verdicts(new, people, verdict):
    assert compare(trials(*new, people), trials(5, 20, people)).verdict == verdict


@given(st.lists(st.floats(0, 1), max_size=3))
def test_a_sweep_gives_what_trying_every_threshold_would(scores):
    def fired_at(threshold):
        return tuple(str(score) for score in scores if score >= threshold)

    thresholds = [n / 10 for n in range(1, 10)]
    assert sweep(fired_at, thresholds) == {threshold: fired_at(threshold) for threshold in thresholds}


def test_fewer_false_alarms_are_not_better_until_recall_is_tested():
    new, old = trials(0, 0)[100:], trials(0, 20)[100:]
    assert compare(new, old).verdict == "recall not tested"
    assert compare(new, old, {"ok": Recall(100, 90, 89, 1)}).verdict == "better"
    assert compare(new, old, {"ok": Recall(100, 90, 70, 0.001)}).verdict == "worse"


@pytest.mark.parametrize(("found", "verdict"), [(3, "worse"), (12, "too few to tell"), (14, "better")])
def test_a_gesture_that_falls_is_not_paid_for_by_the_others(found, verdict):
    def oks(count):
        fired = (Reaction("ok", "", 1, 0, Box(0, 0, 1, 1)),)
        return [Trial(one.file, "ok", fired * (n < count)) for n, one in enumerate(trials(0, 0)[:17])]

    assert compare(trials(0, 0)[17:] + oks(found), trials(60, 20)[17:] + oks(15)).verdict == verdict
