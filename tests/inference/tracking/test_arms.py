import cv2
import numpy as np
import pytest
from observing import said
from scenery import ROOM

from handcue.inference import Box, Person
from handcue.inference.models.tracker import HandDetection
from handcue.inference.tracking.arms import Arms
from handcue.inference.tracking.room import Room
from handcue.inference.tracking.track import Track

USER = Person(1, Box.around(320, 130, 90, 90))


def with_arm(x=200, width=40, bottom=260):
    return cv2.rectangle(ROOM.copy(), (x, 0), (x + width, bottom), (40, 60, 90), -1)


def hand_that_went(*heights):
    detections = [HandDetection(Box.around(220, y, 90, 90), np.zeros((21, 2)), said("none")) for y in heights]
    track = Track(detections[0], 0)
    return [track.move(detection, 0.1) for detection in detections[1:]][-1]


def arms_after(frames, lost=(260, 120), before=ROOM):
    """The hand is lost as the first of the frames comes."""
    arms = Arms(room := Room())
    for number, frame in enumerate([before] * 5 + frames):
        room.update(frame, number / 10)
        found = arms.update([], [hand_that_went(*lost)] if lost and number == 5 else [], [USER])
    return found


def test_an_arm_is_followed_for_as_long_as_it_stays_up():
    (arm,) = arms_after([with_arm()] * 60)
    assert arm.is_still and arm.box.overlap(Box(200, 0, 240, 40)) > 0.7
    assert arms_after([with_arm()] * 30 + [ROOM]) == ()
    assert not arms_after([with_arm(200 - 30 * (n % 3)) for n in range(9)])[0].is_still


def test_an_arm_counts_when_its_body_has_leant_aside_and_it_has_a_stripe_of_the_walls_colour():
    before, now = cv2.rectangle(ROOM.copy(), (150, 220), (500, 360), (0, 0, 0), -1), with_arm(width=50)
    now[:100, 220:230] = ROOM[:100, 220:230]
    assert len(arms_after([now] * 5, before=before)) == 1


@pytest.mark.parametrize(
    "case",
    [
        pytest.param({"lost": None}, id="no hand went up"),
        pytest.param({"lost": (20, 120)}, id="the hand came down"),
        pytest.param({"lost": (340, 280)}, id="the hand was low"),
        pytest.param({"frames": [with_arm(60, 180)] * 5}, id="as wide as a body"),
        pytest.param({"frames": [with_arm(width=9)] * 5}, id="as thin as a cord"),
        pytest.param({"frames": [with_arm(bottom=60)] * 5}, id="it hangs from above"),
        pytest.param({"frames": [ROOM] * 5, "before": with_arm()}, id="it has gone"),
        pytest.param({"frames": [np.roll(ROOM, 25, 1)] * 5}, id="the camera moved"),
    ],
)
def test_other_changes_are_no_arm(case):
    assert arms_after(**{"frames": [with_arm()] * 5} | case) == ()
