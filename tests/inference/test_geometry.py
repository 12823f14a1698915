import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.inference.geometry import GREY, Box, cut, letterbox, motion
from handcue.training.data import skeleton
from handcue.training.gan import goals

places, sizes = st.floats(-300, 500), st.floats(2, 400)
boxes = st.builds(Box.around, places, places, sizes, sizes)


@given(boxes)
def test_a_crop_has_its_size_wherever_the_box_is(box):
    crop = letterbox(np.zeros((120, 200, 3), np.uint8), box, 80)
    assert crop.shape == (80, 80, 3) and set(np.unique(crop)) <= {0, GREY}


def test_outside_the_frame_is_grey():
    crop = cut(np.zeros((50, 50, 3), np.uint8), Box(-50, 0, 50, 100), 10)
    assert (crop[:5, 5:] == 0).all() and (crop[:, :5] == GREY).all() and (crop[5:] == GREY).all()


@given(boxes, boxes)
def test_overlap_is_a_symmetric_share(one, other):
    assert 0 <= one.overlap(other) == other.overlap(one) <= 1 + 1e-9


@given(boxes)
def test_a_still_hand_has_no_motion(box):
    assert not motion([box] * 4).any()


@given(boxes, boxes)
def test_alignment_gives_the_hand_the_skeletons_centre_and_size(hand, goal):
    aligned = skeleton.bounds(skeleton.moved(np.reshape(hand, (2, 2)), skeleton.alignment(hand, goal)))
    assert aligned.centre == pytest.approx(goal.centre, abs=1e-6)
    assert aligned.side == pytest.approx(goal.side)
    assert aligned.width / aligned.height == pytest.approx(hand.width / hand.height)


@given(places, places, st.floats(0.5, 30), st.sampled_from([-1, 1]))
def test_a_skeleton_fits_its_own_hand_moved_scaled_and_mirrored(x, y, scale, side):
    goal = goals.drawn_skeletons("peace")[0]
    seed = goal * scale * (side, 1) + (x, y)
    assert np.allclose(skeleton.fitted_to(goal, seed), seed, atol=1e-4)


def test_skeletons_of_other_poses_differ():
    peace, four = goals.drawn_skeletons("peace")[0], goals.drawn_skeletons("four")[0]
    assert skeleton.same_pose(peace + 0.1, peace)
    assert not skeleton.same_pose(skeleton.fitted_to(four, peace), peace)
    assert goals.nearest_pose(four * 9) == "four"
