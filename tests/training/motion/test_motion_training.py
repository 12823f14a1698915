import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.inference import HandcueError
from handcue.inference.models.motion import JOINTS, STEPS, MotionModel, Trail
from handcue.inference.models.runtime import Model
from handcue.training.engine.run import Setup
from handcue.training.motion.animation import as_complex
from handcue.training.motion.paths import real_paths
from handcue.training.motion.sampler import as_inputs
from handcue.training.motion.takes import read_takes, stroke_starts
from handcue.training.motion.train import split_by_person, train_motion

FRAMES = 30
PALM = 0.03 * np.array([(0, 0), *[(finger - 2, -2 - joint) for finger in range(5) for joint in range(4)]])


def arrays():
    """Six people each wave, and move an upside-down hand downwards. Their hands change places halfway."""
    times = np.arange(FRAMES)[:, None, None] / 15
    wave, sign = PALM + 0.5 + np.sin(12 * times) * (0.05, 0), 0.3 - PALM + times * (0, 0.2)
    joints = np.full((12, FRAMES, 2, 21, 2), np.nan)
    joints[:, :, 0] = [wave, sign] * 6
    joints[:, FRAMES // 2 :] = joints[:, FRAMES // 2 :, ::-1].copy()
    return {
        "joints": joints.reshape(-1, 2, 21, 2),
        "head": np.tile([0.8, 0.4, 0.15], (12 * FRAMES, 1)),
        "sequence": np.arange(12).repeat(FRAMES),
        "kind": ["wave", "sign"] * 6,
        "person": list("aabbccddeeff"),
        "fps": [15] * 12,
    }


@pytest.fixture
def data(tmp_path):
    np.savez(path := tmp_path / "joints.npz", **arrays())
    return path


@given(st.lists(st.floats(0, 0.9)))
def test_a_tremor_has_no_strokes(positions):
    assert stroke_starts(positions, 1) == []


def test_strokes_alternate_through_a_gap():
    assert stroke_starts([0, 1, 2, np.nan, 0, 1, 2, 3, 4], 1.5) == [2, 4, 6]


def test_a_hand_that_changes_places_stays_one_hand_and_people_are_held_back_whole(data):
    takes = read_takes([data])
    assert all(len(take.hands) == 1 and np.isfinite(take.hands).all() for take in takes)
    assert [sorted({take.person for take in part}) for part in split_by_person(takes)] == [list("abde"), list("cf")]


def test_real_paths_are_in_hand_sizes(data):
    paths = real_paths([data])
    assert paths["waving"].shape[1:] == (4, 4) and np.abs(paths["waving"][..., 1:]).max() < 0.01
    assert np.diff(paths["passing"][..., 1]) == pytest.approx(0.02 / 0.15, abs=0.01)


@given(st.lists(st.booleans(), min_size=STEPS - 1, max_size=STEPS - 1))
def test_training_sees_a_trail_as_recognition_does(is_seen):
    joints, trail = np.random.default_rng(0).random((STEPS, 21, 2)), Trail()
    joints[~np.array([*is_seen, True])] = np.nan
    for step in np.flatnonzero([*is_seen, True]):
        trail.add(joints[step], step / 10)
    inputs = as_inputs(as_complex(joints)[:, JOINTS], np.nan)
    assert np.array_equal(inputs["joints"], trail.joints) and np.array_equal(inputs["seen"], trail.seen)


def test_a_short_run_gives_a_model_that_tells_its_waves_from_its_signs(data, tmp_path):
    path = train_motion([tmp_path, data], Setup(tmp_path / "out", length=0.015, workers=0))
    scores = []
    for take in read_takes([data])[:2]:
        trail = Trail()
        for frame, joints in enumerate(take.hands[0][::2]):
            trail.add(joints, 2 * frame / take.fps)
        scores.append(MotionModel(path).read(trail, None)["wave"])
    assert scores[0] > 2 * scores[1] and json.loads(Model(path, "motion").metadata["provenance"])["data_digest"]


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"fps": [0] * 12}, "above 0"),
        ({"head": np.zeros(3)}, "`head` has the shape"),
        ({"kind": ["sign"] * 12}, "needs waves"),
        ({"person": None}, "not an .npz file with"),
    ],
)
def test_bad_data_is_refused_with_its_cause(tmp_path, changed, cause):
    np.savez(path := tmp_path / "bad.npz", **arrays() | changed)
    with pytest.raises(HandcueError, match=cause):
        train_motion([path], Setup(tmp_path / "out"))
    with pytest.raises(HandcueError, match=r"give an \.npz file"):
        train_motion([tmp_path], Setup(tmp_path / "out"))
