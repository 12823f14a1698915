import cv2
import numpy as np
import pytest
from scenery import scene

from handcue.inference import Box
from handcue.inference.decision.scenery import Scenery

SHELVES = np.random.default_rng(0).integers(256, size=(90, 160, 3), dtype=np.uint8).repeat(4, 0).repeat(4, 1)


@pytest.mark.parametrize("pose", ["finger_raise", "peace", "hand_raise"])
@pytest.mark.parametrize("was_there", [False, True])
def test_before_a_busy_wall_only_a_hand_that_was_there_at_the_start_is_scenery(pose, was_there):
    later = cv2.add(scene(pose, room=SHELVES), (2, 2, 2, 0))
    scenery = Scenery(scene(pose, room=SHELVES) if was_there else SHELVES)
    assert bool(scenery.among({1: Box.around(200, 210, 170, 170)}, later, 1)) == was_there
