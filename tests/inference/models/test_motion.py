"""The shipped motion model, on a drawn hand's joints."""

import numpy as np
import pytest
from scenery import scene

from handcue.inference import Box
from handcue.inference.models.motion import JOINTS, STEPS, MotionModel, Trail
from handcue.inference.models.runtime import motion_path
from handcue.inference.tracking.tracks import Locator


@pytest.fixture(scope="module")
def joints():
    locator = Locator()
    return {pose: locator.detections(scene(pose))[0].joints for pose in ("hand_raise", "fist")}


def highest(joints, path, rate=10, head=None, motion="wave"):
    """`path` gives the offset, in hand sizes, at a time."""
    model, trail, scores = MotionModel(motion_path(None)), Trail(), []
    for seconds in np.arange(0, 4, 1 / rate):
        trail.add(joints + np.multiply(path(seconds), np.ptp(joints, axis=0).max()), seconds)
        scores.append(model.read(trail, head)[motion])
    return max(scores)


def sideways(hertz, length):
    return lambda seconds: (length / 2 * np.sin(2 * np.pi * hertz * seconds), 0)


@pytest.mark.parametrize(("hertz", "length", "rate"), [(2, 0.6, 10), (0.7, 1, 10), (2.7, 0.2, 10), (1.5, 0.6, 5)])
def test_usual_slow_and_small_waves_count_also_at_five_frames_a_second(joints, hertz, length, rate):
    assert highest(joints["hand_raise"], sideways(hertz, length), rate) > 0.8


def test_what_is_no_wave(joints):
    palm, high_head = joints["hand_raise"], Box.around(200, -150, 100, 100)
    assert highest(palm, lambda _: (0, 0)) < 0.1
    assert highest(palm, lambda seconds: (min(seconds, 1), 0)) < 0.1
    assert highest(palm, lambda seconds: sideways(2, 0.6)(seconds)[::-1]) < 0.1
    assert highest(palm, sideways(2, 0.6), head=high_head) < 0.3
    assert highest(joints["fist"], sideways(2, 0.6)) < 0.3


def test_a_trail_says_which_steps_were_not_seen():
    trail = Trail()
    for seconds in (0, 0.1, 0.4):
        trail.add(np.full((21, 2), seconds), seconds)
    assert trail.joints.shape == (STEPS, len(JOINTS), 2) and trail.seen.tolist() == [0] * (STEPS - 5) + [1, 1, 0, 0, 1]
    assert trail.joints[-6:, 0, 0] == pytest.approx([0, 0, 0.1, 0.1, 0.1, 0.4])
