import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenery import scene

from handcue.inference import Recognizer
from handcue.inference.tracking.tracks import Locator
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Item, LabelledImage
from handcue.training.gan import generate, gesture_gan, goals, mixture, seeds


@pytest.fixture(scope="module")
def clip():
    """A palm that moves 8 pixels a frame, with joints that jitter as a detector's do."""
    joints, rng = Locator().detections(scene("hand_raise"))[0].joints, np.random.default_rng(0)
    hands = (Annotation("hand_raise", np.add(joints, (8 * n, 0)) + rng.normal(0, 1, (21, 2))) for n in range(4))
    return tuple((LabelledImage(scene("hand_raise", 200 + 8 * n), (hand,)), hand) for n, hand in enumerate(hands))


@pytest.fixture(scope="module")
def peace(clip):
    job = generate.job(clip, gesture_gan.typical_skeletons("peace")[:1], "peace", np.random.default_rng(0))
    return next(generate.paint(gesture_gan.load(), [job]))


def test_every_frame_shows_the_goal_pose(peace):
    recognizer = Recognizer()
    assert [recognizer.look(frame.image).hands[0].gesture for frame, _ in peace.clip] == ["peace"] * 4


def test_the_new_hand_follows_the_old_one_and_flickers_less_than_frames_drawn_apart(clip, peace):
    def flicker(strips):
        on_hand = strips[0][:, 96:192].any(2)
        return np.abs(np.diff(np.array(strips, float)[:, :, 192:], axis=0))[:, on_hand].mean()

    rng, goal = np.random.default_rng(0), gesture_gan.typical_skeletons("peace")[:1]
    apart = generate.paint(gesture_gan.load(), [generate.job((frame,), goal, "peace", rng) for frame in clip])
    assert flicker(peace.strips) < 0.5 * flicker([one.strips[0] for one in apart])
    assert (np.diff([hand.box.centre[0] for _, hand in peace.clip]) > 2).all()


def test_a_sample_from_a_clip_keeps_its_movement(peace):
    sample = mixture.clip_sample(peace.clip, np.random.default_rng(0))
    assert sample["image"].shape == (4, 80, 80, 3)
    assert (np.diff(np.hypot(*sample["motion"][:2])) < 0).all()


def test_a_clip_gives_its_four_central_frames():
    items = [Item(None, str(number), "", name) for name, count in (("a", 1), ("b", 10)) for number in range(count)]
    assert [[item.pose for item in frames] for frames in seeds.by_file(items)] == [["0"], ["3", "4", "5", "6"]]


@given(st.floats(-60, 60), st.sampled_from([-1, 1]))
def test_a_goal_turns_towards_the_seed_but_no_further_than_allowed(degrees, side):
    goal = goals.drawn_skeletons("peace")[0] * (side, 1)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    seed = goal @ np.array([[cos, sin], [-sin, cos]])
    agreement = skeleton.direction(goals.aligned(goal, seed, 20)) @ skeleton.direction(seed)
    assert agreement == pytest.approx(np.cos(np.radians(max(abs(degrees) - 20, 0))), abs=1e-3)


def test_an_example_whose_joints_are_like_no_other_is_no_goal():
    alike = [goals.another_view(goals.drawn_skeletons("peace")[0], np.random.default_rng(n)) for n in range(5)]
    misread = goals.drawn_skeletons("fist")[0]
    assert np.array_equal(goals.agreeing([misread, *alike]), alike)
    assert len(goals.agreeing([misread, alike[0]])) == 2  # with two, there is no telling which is right
