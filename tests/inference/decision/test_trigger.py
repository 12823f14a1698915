from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.inference.config import CONFIG
from handcue.inference.decision.trigger import Cue, Evidence, Trigger
from handcue.inference.decision.wave import count_strokes
from handcue.inference.ring import GAP_SECONDS, Pace, Ring

UP, BOTH_UP, PALM, FINGER = Cue("thumb_up"), Cue("thumb_up", 2), Cue("hand_raise"), Cue("finger_raise")
HELD, MOVING = Evidence(0.95, 0.95), Evidence(0.95, 0.1)


def run(steps):
    trigger = Trigger()
    return [(n, cue) for n, evidence in enumerate(steps) for cue in trigger.update(evidence, 0.7, n / 10)]


def test_fires_once_after_half_a_second():
    assert run([{UP: HELD}] * 100) == [(5, UP)]


def test_fires_again_only_after_a_release():
    assert run([{UP: HELD}] * 8 + [{}] * 3 + [{UP: HELD}] * 20) == [(5, UP)]
    assert run([{UP: HELD}] * 8 + [{}] * 8 + [{UP: HELD}] * 20) == [(5, UP), (21, UP)]


def test_a_moving_pose_never_fires():
    assert run([{UP: MOVING}] * 30) == []


def test_two_hands_replace_one_even_when_the_second_is_late():
    assert [cue for _, cue in run([{UP: HELD}] * 2 + [{UP: HELD, BOTH_UP: HELD}] * 30)] == [BOTH_UP]


def test_a_palm_that_becomes_a_finger_is_one_raise():
    assert run([{PALM: HELD}] * 10 + [{FINGER: HELD}] * 20) == [(5, PALM)]


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 0.8, 1]), st.integers(1, 9)), max_size=25))
def test_every_reaction_was_held_and_released(spans):
    scores = [score for score, frames in spans for _ in range(frames)]
    times = [n for n, _ in run([{UP: Evidence(score, score)} for score in scores])]
    hold = round(CONFIG.triggering.hold_seconds * 10)
    for n in times:
        assert n >= hold and min(scores[n - hold : n + 1]) >= 0.7
    for first, second in pairwise(times):
        assert sum(score < 0.35 for score in scores[first:second]) >= round(CONFIG.triggering.release_seconds * 10) - 1


@pytest.mark.parametrize("rate", [10, 15, 24, 25, 30, 60, 120])
def test_ten_frames_a_second_are_taken_at_any_rate(rate):
    pace = Pace()
    assert sum(pace.is_due(n / rate) for n in range(10 * rate)) == pytest.approx(10 / GAP_SECONDS, abs=2)


def test_the_ring_is_spaced_by_time():
    ring = Ring()
    for seconds in (0.0, 0.1, 0.2, 0.3, 0.4):
        ring.push(seconds, seconds)
    assert ring.before(0.5) == [0.2, 0.3, 0.4]


@given(st.lists(st.floats(0, 0.9), min_size=1))
def test_a_tremor_has_no_strokes(positions):
    assert count_strokes(positions, 1) == 0


def test_strokes_alternate():
    assert count_strokes([0, 1, 2, 1, 0, 1, 2, 3, 4], 1.5) == 3
