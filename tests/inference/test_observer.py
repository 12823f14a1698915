"""A network may be left unasked, but its answer is never made up."""

from collections import Counter

import cv2
import numpy as np
import pytest
from scenery import ROOM, fired, scene

from handcue.inference import observation
from handcue.inference.decision.decider import Rules, decide
from handcue.inference.decision.trigger import Trigger
from handcue.inference.models.finder import Finder, Found, Peak
from handcue.inference.models.runtime import Model
from handcue.inference.models.verifier import Verdict, Verifier


@pytest.fixture
def calls(monkeypatch):
    def counted(self, **inputs):
        counts[self.kind] += 1
        return run(self, **inputs)

    counts, run = Counter(), Model.run
    monkeypatch.setattr(Model, "run", counted)
    return counts


def needed(recognizer, frames, rate):
    """Feeds only the frames that are needed, as the app does. Returns their times, and the reactions."""
    recognizer.reset()
    times, reactions = [], []
    for number, frame in enumerate(frames):
        if recognizer.needs(number / rate):
            times.append(number / rate)
            reactions += recognizer.feed(frame, number / rate).reactions
    return times, reactions


@pytest.mark.parametrize("rate", [10, 15, 25, 30, 60])
def test_five_frames_a_second_are_needed_with_no_hand_in_view_and_ten_with_one(recognizer, rate):
    frames = [ROOM] * 4 * rate + [scene("hand_raise")] * 2 * rate
    times, reactions = needed(recognizer, frames, rate)
    assert 19 <= sum(seconds < 4 for seconds in times) <= 21
    assert 9 <= sum(seconds >= 5 for seconds in times) <= 11
    assert [(one.gesture, one.seconds) for one in reactions] == [
        (one.gesture, one.seconds) for one in fired(recognizer, frames, rate)
    ]
    assert len(reactions) == 1


def test_the_history_stays_at_ten_frames_a_second_if_they_are_fed(recognizer):
    frames = [ROOM.copy() for _ in range(12)]
    fired(recognizer, frames)
    assert list(map(id, recognizer.history()[0])) == list(map(id, frames[-4:]))


@pytest.mark.parametrize("before", ["fist", "three", "peace"])
@pytest.mark.parametrize("change", [20, 21])
def test_a_hand_fires_soon_after_its_pose_changes(recognizer, before, change):
    reaction = fired(recognizer, [scene(before)] * change + [scene("thumb_up")] * 12)[-1]
    assert reaction.gesture == "thumb_up" and reaction.seconds - change / 10 <= 0.75


@pytest.mark.parametrize(("gesture", "pause"), [("thumb_up", "fist"), ("peace", "three")])
@pytest.mark.parametrize("contrast", [1, 0.4])
def test_a_gesture_fires_again_after_a_short_pause_in_which_only_a_finger_moved(recognizer, gesture, pause, contrast):
    shown, other = (cv2.convertScaleAbs(scene(pose), None, contrast, 128 * (1 - contrast)) for pose in (gesture, pause))
    assert [len(fired(recognizer, [shown] * held + [other] * 9 + [shown] * 12)) for held in (14, 15)] == [2, 2]


def test_a_hand_at_rest_is_looked_at_every_time_but_verified_seldom(recognizer, calls):
    assert len(fired(recognizer, [scene("peace")] * 40)) == 1
    assert calls["verifier"] == 2 and calls["3D-CNN"] == 40 and calls["finder"] == 2


@pytest.mark.parametrize(("pose", "is_asked"), [("hand_raise", True), ("ok", False), ("three", False)])
def test_only_a_hand_that_has_been_open_can_wave(recognizer, calls, pose, is_asked):
    reactions = fired(recognizer, [scene(pose, degrees=22 * np.sin(1.2 * n)) for n in range(20)])
    assert ("wave" in [one.gesture for one in reactions]) == bool(calls["motion"]) == is_asked


def test_the_verifier_is_not_asked_about_a_gesture_that_is_off(recognizer, calls):
    assert fired(recognizer, [scene("fist")] * 10) == [] and calls["3D-CNN"] == 10 and calls["verifier"] == 0


def test_a_verdict_in_doubt_takes_in_the_mirror_image_and_is_soon_asked_again(recognizer, monkeypatch):
    def read(*_, mirror=False):
        mirrors.append(mirror)
        return Verdict({"peace": 0.3, "none": 0.7}, np.zeros(1))

    mirrors = []
    monkeypatch.setattr(Verifier, "read", read)
    fired(recognizer, [scene("peace")] * 12)
    assert mirrors == [False, True] * 2


@pytest.mark.parametrize("then", [[scene("rock")] * 6, [scene("peace", x=200 + 30 * min(n, 3)) for n in range(14)]])
def test_a_verdict_does_not_outlast_its_pose_or_its_place(recognizer, calls, then):
    fired(recognizer, [scene("peace")] * 6 + then)
    assert calls["verifier"] >= 2


def test_a_hand_is_not_known_to_be_held_in_its_first_frame_or_after_a_gap(recognizer):
    known = []
    for number, frame in enumerate([scene("peace")] * 2 + [ROOM] * 6 + [scene("peace")] * 4):
        recognizer.feed(frame, number / 10)
        known += [(hand.id, bool(hand.movement)) for hand in recognizer.observation.hands]
    assert known[:4] == [(known[0][0], is_known) for is_known in (False, True, False, True)]


@pytest.mark.parametrize(("pose", "is_found"), [("hand_raise", True), ("peace", False)])
def test_a_palm_that_was_just_lost_is_found_again_from_a_weak_peak(recognizer, monkeypatch, pose, is_found):
    def weak(*given):
        return Found([Peak(box, 0.2) for box, _ in find(*given).hands], [])

    fired(recognizer, [scene(pose)] * 2 + [ROOM])
    find = Finder.find
    monkeypatch.setattr(Finder, "find", weak)
    assert any(recognizer.feed(scene(pose), n / 10).hands for n in (3, 4, 5)) == is_found


def test_stored_observations_give_the_same_results_with_no_network(recognizer, calls):
    frames = [scene("peace", x=140 + 30 * min(n, 3)) for n in range(14)] + [scene("hand_raise")] * 14
    results, seen = zip(
        *[(recognizer.feed(one, n / 10), recognizer.observation) for n, one in enumerate(frames)], strict=True
    )
    calls.clear()
    trigger = Trigger()
    assert tuple(decide(one, Rules(), trigger) for one in observation.decode(observation.encode(seen))) == results
    assert sum(len(result.reactions) for result in results) == 2 and not calls
