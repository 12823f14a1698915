from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from handcue.inference.config import CONFIG
from handcue.inference.decision.trigger import Cue, Evidence, Trigger


def held(gesture, score=0.95, **whose):
    return Evidence({gesture: score}, score, **whose)


UP, PALM, FINGER, WAVE = map(held, ("thumb_up", "hand_raise", "finger_raise", "wave"))
LEFT, RIGHT = held("thumb_up", person=1, partner=2), held("thumb_up", person=1, partner=1)


def run(steps):
    trigger = Trigger()
    return [(n, cue) for n, evidence in enumerate(steps) for cue in trigger.update(evidence, 0.7, n / 10)]


def times(steps):
    return [n for n, _ in run(steps)]


def test_an_emoji_fires_once_after_half_a_second_and_a_raise_within_one():
    assert run([{1: UP}] * 100) == [(5, Cue("thumb_up", (1,)))]
    assert times([{1: PALM}] * 100) == [9]


def test_fires_again_only_after_a_release():
    assert times([{1: UP}] * 8 + [{}] * 3 + [{1: UP}] * 20) == [5]
    assert times([{1: UP}] * 8 + [{}] * 8 + [{1: UP}] * 20) == [5, 21]


def test_a_hand_that_is_lost_and_found_under_another_number_does_not_repeat():
    assert times([{1: UP}] * 8 + [{}] * 2 + [{2: UP}] * 20) == [5]


def test_a_thumb_on_the_face_must_stay_longer():
    assert times([{1: held("thumb_up", is_touching=True)}] * 30) == [13]
    assert times([{1: held("peace", is_touching=True)}] * 30) == [5]
    assert times([{1: held("peace", 0.8, is_touching=True)}] * 30) == [13]


def test_a_score_that_dips_neither_restarts_a_hold_nor_releases_it():
    dip = [{1: held("thumb_up", 0.4)}]
    assert times([{1: UP}] * 2 + dip + [{1: UP}] * 5 + dip * 10 + [{1: UP}] * 10) == [5]


def test_a_wave_is_seen_twice_even_with_a_gap_and_fires_once_through_a_longer_one():
    assert times([{1: WAVE}] + [{}] * 20 + [{1: WAVE}]) == []
    assert times([{1: WAVE}] + [{1: PALM}] * 3 + [{1: WAVE}]) == [4]
    assert times([{1: WAVE}, {}, {}, {1: WAVE}] + [{}] * 12 + [{2: WAVE}] * 5) == [3]
    assert times([{1: WAVE}] * 3 + [{}] * 16 + [{2: WAVE}] * 5) == [1, 20]


def test_a_wave_goes_on_while_the_hand_swings_and_with_the_other_hand():
    swinging, left, right = Evidence({}, 0, is_swinging=True), held("wave", person=1), held("wave", person=1)
    assert times([{1: WAVE}] * 3 + [{1: swinging}] * 30 + [{1: WAVE}] * 3 + [{1: PALM}] * 20) == [1]
    assert times([{1: left}] * 5 + [{1: left, 2: right}] * 5) == [1]


def test_a_second_thumb_after_the_first_has_fired_makes_it_two():
    assert [cue.hands for _, cue in run([{1: UP}] * 10 + [{1: LEFT, 2: RIGHT}] * 30)] == [(1,), (2, 1)]


def test_a_moving_pose_never_fires():
    assert run([{1: Evidence({"thumb_up": 0.95}, 0.1)}] * 30) == []


def test_one_persons_two_hands_replace_one_even_when_the_second_is_late():
    assert [cue for _, cue in run([{1: UP}] * 2 + [{1: LEFT, 2: RIGHT}] * 30)] == [Cue("thumb_up", (1, 2))]


def test_each_person_fires_for_themselves_whenever_they_start():
    first, second = held("thumb_up", person=1), held("thumb_up", person=2)
    assert run([{1: first}] * 20 + [{1: first, 2: second}] * 50) == [
        (5, Cue("thumb_up", (1,))),
        (25, Cue("thumb_up", (2,))),
    ]


def test_two_palms_of_one_person_are_one_raise():
    both = {1: held("hand_raise", partner=2), 2: held("finger_raise", partner=1)}
    assert times([both] * 40) == [9]


def test_a_palm_that_becomes_a_finger_or_has_waved_is_not_raised_again():
    assert times([{1: PALM}] * 10 + [{1: FINGER}] * 20) == [9]
    waving = Evidence({"wave": 0.9, "hand_raise": 0.95}, 0.9)
    assert [cue.gesture for _, cue in run([{1: waving}] * 5 + [{1: PALM}] * 30)] == ["wave"]


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 0.8, 1]), st.integers(1, 9)), max_size=25))
def test_every_reaction_was_held_and_released(spans):
    scores = [score for score, frames in spans for _ in range(frames)]
    fired = times([{1: held("thumb_up", score)} for score in scores])
    seen, still = (round(seconds * 10) for seconds in (CONFIG.triggering.emoji_seconds, CONFIG.triggering.held_seconds))
    for n in fired:
        assert n >= seen and min(scores[n - seen : n + 1]) >= 0.35 and min(scores[n - still : n + 1]) >= 0.7
    for first, second in pairwise(fired):
        assert sum(score < 0.35 for score in scores[first:second]) >= round(CONFIG.triggering.release_seconds * 10) - 1


@given(
    st.lists(st.tuples(st.sampled_from(["thumb_up", "ok", "hand_raise"]), st.integers(0, 30)), min_size=1, max_size=8)
)
def test_four_peoples_hands_each_fire_once(hands):
    steps = [{key: held(name, person=key) for key, (name, start) in enumerate(hands) if n >= start} for n in range(60)]
    assert sorted((cue.hands, cue.gesture) for _, cue in run(steps)) == [
        ((key,), name) for key, (name, _) in enumerate(hands)
    ]
