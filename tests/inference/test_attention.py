"""Work that is left out while nothing can fire must cost no reaction, and little time."""

from collections import Counter

import cv2
import pytest
from scenery import ROOM, fired, scene

from handcue.inference.models.runtime import Model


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
def test_five_frames_a_second_are_needed_at_rest_and_ten_while_a_gesture_is_under_way(recognizer, rate):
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
@pytest.mark.parametrize("change", range(20, 24))
def test_a_hand_that_got_little_work_fires_soon_after_its_pose_changes(recognizer, before, change):
    reaction = fired(recognizer, [scene(before)] * change + [scene("thumb_up")] * 12)[-1]
    assert reaction.gesture == "thumb_up" and reaction.seconds - change / 10 <= 0.75


@pytest.mark.parametrize(("gesture", "pause"), [("thumb_up", "fist"), ("peace", "three")])
@pytest.mark.parametrize("contrast", [1, 0.4])
def test_a_gesture_fires_again_after_a_short_pause_in_which_only_a_finger_moved(recognizer, gesture, pause, contrast):
    shown, other = (cv2.convertScaleAbs(scene(pose), None, contrast, 128 * (1 - contrast)) for pose in (gesture, pause))
    assert [len(fired(recognizer, [shown] * held + [other] * 9 + [shown] * 12)) for held in range(14, 22)] == [2] * 8


def test_a_gesture_that_has_fired_is_not_read_again_and_again(recognizer, calls):
    assert len(fired(recognizer, [scene("peace")] * 10)) == 1
    calls.clear()
    assert not any(recognizer.feed(scene("peace"), number / 10).reactions for number in range(10, 50))
    assert calls["verifier"] == 0 and calls["3D-CNN"] <= 3 and 0 < calls["tracker"] <= 10
