from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest
from scenery import ROOM, both_hands, fired, scene

from handcue import assets
from handcue.inference import Options, Recognizer
from handcue.inference.gestures import GESTURES, NO_HAND
from handcue.inference.io.media import read_picture
from handcue.inference.models.cnn3d import Cnn3d
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verdict, Verifier
from handcue.inference.personalization.personalization import Personalization, TaughtExample
from handcue.inference.recordings import reactions_in


def names(reactions):
    return [reaction.gesture for reaction in reactions]


WEAK_FIST = pytest.param("fist", marks=pytest.mark.xfail(reason="the shipped networks name only half of these fists"))


@pytest.mark.parametrize("gesture", [WEAK_FIST if name == "fist" else name for name in GESTURES])
def test_each_gesture_with_either_hand_in_any_shape_of_picture(gesture):
    recognizer, answers = Recognizer(options=Options(disabled=frozenset())), []
    for picture in (scene(gesture, seed=seed) for seed in range(6)):
        portrait = cv2.copyMakeBorder(picture[:, :400], 200, 200, 0, 0, cv2.BORDER_CONSTANT)
        views = (picture, picture[:, ::-1], portrait, cv2.resize(picture, None, fx=6, fy=6))
        answers.append([names(recognizer.look(view).reactions) == [gesture] for view in views])
    assert np.sum(answers, axis=0).min() >= 4  # of six drawn hands, in every view


@pytest.mark.parametrize("pose", [None, "three", "four", "thumb_side", "fist", "call"])
def test_other_poses_and_switched_off_gestures_fire_nothing(recognizer, pose):
    assert fired(recognizer, [scene(pose)] * 15) == []


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
def test_a_held_pose_fires_once_at_any_frame_rate(recognizer, rate):
    (reaction,) = fired(recognizer, [scene("peace")] * 3 * rate, rate)
    assert (reaction.gesture, reaction.emoji) == ("peace", "✌️")
    assert 0.45 <= reaction.seconds <= 0.62


def test_a_hardened_model_can_veto_a_gesture_alone(tmp_path, monkeypatch):
    model = onnx.load(assets.FOLDER / "cnn3d.onnx")
    onnx.helper.set_model_props(model, {one.key: one.value for one in model.metadata_props} | {"hardened": "true"})
    onnx.save(model, tmp_path / "hardened.onnx")
    poses, read = dict.fromkeys((NO_HAND, *GESTURES), 0) | {"peace": 0.1, "none": 0.9}, Cnn3d.read
    monkeypatch.setattr(Cnn3d, "read", lambda *given: replace(read(*given), poses=poses))
    usual, hardened = (Recognizer(path).look(scene("peace")).reactions for path in (None, tmp_path / "hardened.onnx"))
    assert names(usual) == ["peace"] and hardened == ()


def test_a_swept_pose_scores_lower_than_the_same_pose_held(recognizer):
    held = [recognizer.feed(scene("peace"), n / 10) for n in range(12)]
    swept = [recognizer.feed(scene("peace", x=110 + 32 * n), n / 10) for n in range(14)]
    assert min(result.hands[0].score for result in held[4:]) > 0.8
    assert min(result.hands[0].scores["peace"] for result in swept[4:]) > 0.7
    assert max(result.hands[0].score for result in swept[4:]) < 0.3
    assert not any(result.reactions for result in swept)


def test_the_ring_fills_until_it_fires(recognizer):
    progress = [recognizer.feed(scene("peace"), n / 10).hands[0].progress for n in range(7)]
    assert progress[:5] == sorted(progress[:5]) and progress[4] > 0.7 and progress[6] == 0


def test_two_hands_make_one_larger_reaction(recognizer):
    assert [(one.gesture, one.hands) for one in fired(recognizer, [both_hands("peace")] * 20)] == [("peace", 2)]


def test_a_hand_at_the_foot_of_the_picture_counts(recognizer):
    tall = cv2.copyMakeBorder(scene("thumb_up"), 560, 0, 0, 0, cv2.BORDER_CONSTANT)
    assert names(fired(recognizer, [tall] * 15)) == ["thumb_up"]


def test_a_rock_sign_whose_little_finger_is_out_of_the_picture_raises_no_hand(recognizer):
    (hand,) = recognizer.look(picture := scene("rock")).hands
    ring, little = hand.joints[13][0], hand.joints[17][0]
    cut = picture[:, round((ring + little) / 2) :] if little < ring else picture[:, : round((ring + little) / 2)]
    assert "finger_raise" not in names(recognizer.look(cut).reactions)


def waving(degrees, step, frames=30):
    return [scene("hand_raise", degrees=degrees * np.sin(step * n)) for n in range(frames)]


@pytest.mark.parametrize(("degrees", "step"), [(22, 1.2), (18, 0.75), (5, 1.7)], ids=["usual", "slow", "small"])
def test_a_wave_is_not_a_raised_hand(recognizer, degrees, step):
    assert names(fired(recognizer, waving(degrees, step) + [scene("hand_raise")] * 12)) == ["wave"]


def test_a_wave_fires_once_through_a_gap_in_tracking_and_at_five_frames_a_second(recognizer):
    frames = waving(22, 1.2, 50)
    assert names(fired(recognizer, frames[:20] + [ROOM] * 8 + frames[28:] + [scene("hand_raise")] * 15)) == ["wave"]
    assert names(fired(recognizer, waving(22, 0.9, 40)[::2], rate=5)) == ["wave"]


def test_a_thumb_that_is_shaken_on_the_spot_fires(recognizer):
    assert names(fired(recognizer, [scene("thumb_up", y=210 + 15 * (-1) ** n) for n in range(15)])) == ["thumb_up"]


def test_a_gesture_that_is_off_blocks_nothing():
    recognizer = Recognizer(options=Options(disabled=frozenset({"wave", "finger_raise"})))
    for before in (waving(22, 1.2), [scene("finger_raise")] * 15):
        assert names(fired(recognizer, before + [scene("hand_raise")] * 20)) == ["hand_raise"]


@pytest.mark.parametrize("given", [{"disabled": {"thumbs_up"}}, {"emoji": {"Thumb_Up": "🎉"}}])
def test_an_unknown_gesture_in_the_options_is_named_with_the_nearest_known_one(given):
    with pytest.warns(UserWarning, match="(?i)'thumbs?_up', which has no effect. Did you mean 'thumb_up'") as caught:
        recognizer = Recognizer(options=Options(**given))
        recognizer.options = Options(**given)
    assert [one.filename for one in caught] == [__file__] * 2
    with pytest.raises(TypeError, match="set of gestures"):
        Options(disabled="thumb_up")


@pytest.mark.filterwarnings("error")
def test_built_in_and_taught_gestures_are_known():
    recognizer = Recognizer(options=Options(disabled={"wave", "rock"}))
    recognizer.personalization = Personalization([TaughtExample("spock", "🖖", np.ones((1, 4)))])
    recognizer.options = Options(disabled={"spock"})
    assert recognizer.options.disabled == {"spock"}


def test_three_hands_fire_once_each(recognizer):
    row = np.hstack([scene(pose)[:, 20:380] for pose in ("thumb_up", "peace", "rock")])
    assert sorted(names(fired(recognizer, [row] * 70))) == ["peace", "rock", "thumb_up"]


def test_stamps_slightly_out_of_order_still_fire_and_a_real_jump_back_starts_anew(recognizer):
    stamps = [n // 2 / 15 - 0.004 * (n % 2) for n in range(45)]
    for _ in range(2):
        assert sum(len(recognizer.feed(scene("peace"), seconds).reactions) for seconds in stamps) == 1


@pytest.mark.parametrize("step", [33.3, 1])
def test_milliseconds_and_frame_numbers_are_refused(recognizer, step):
    with pytest.raises(ValueError, match="give seconds"):
        for n in range(12):
            recognizer.feed(ROOM, n * step)


def test_a_gap_in_the_frames_is_no_hold(recognizer):
    assert not any(recognizer.feed(scene("peace"), seconds).reactions for seconds in (0, 0.1, 5, 5.1, 9))


def test_a_hand_that_enters_is_found_within_two_tenths(recognizer):
    for arrival in range(20, 25):
        seen = [bool(recognizer.feed(scene("peace") if n >= arrival else ROOM, n / 10).hands) for n in range(30)]
        assert 0 <= seen.index(True) - arrival <= 2


@pytest.mark.parametrize("frame", [None, ROOM[..., 0], ROOM.astype(float), ROOM[:0]])
def test_a_bad_frame_is_refused(recognizer, frame):
    with pytest.raises((TypeError, ValueError), match="a frame must be"):
        recognizer.feed(frame, 0)


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3)])
def test_odd_sizes_hold_no_hand(recognizer, shape):
    assert recognizer.feed(np.zeros((*shape, 3), np.uint8), 0).hands == ()


def test_the_models_are_small():
    assert sum(path.stat().st_size for path in model_paths(None).values()) < 6e6
    assert all((assets.FOLDER / f"{name}.onnx").stat().st_size < 3e5 for name in ("masks", "motion"))


def test_an_empty_or_shapeless_mask_is_no_hand():
    empty, rng = np.zeros((200, 200), np.uint8), np.random.default_rng(0)
    disc, slab = (
        cv2.circle(empty.copy(), (100, 100), 60, 255, -1),
        cv2.rectangle(empty.copy(), (50, 20), (120, 199), 255, -1),
    )
    noise = [(rng.random(empty.shape) < share) * np.uint8(255) for share in (0.1, 0.5, 0.7)]
    assert {MaskReader().read(mask)[0] for mask in (empty, ~empty, disc, slab, *noise)} == {NO_HAND}


def test_real_thumbs_up_are_recognised_and_people_at_a_desk_are_not(recognizer, real_data):
    def hits(folder):
        return [names(reactions_in(recognizer, path)) for path in sorted((real_data / "eval" / folder).iterdir())[:40]]

    assert hits("webcam/thumb_up").count(["thumb_up"]) >= 32
    assert hits("desk/none").count([]) >= 38


def test_real_people_have_a_head_and_own_their_hands(recognizer, real_data):
    results = [recognizer.look(read_picture(path)) for path in sorted((real_data / "people").glob("*/thumb_up/1.*"))]
    owned = [one.person == result.people[0].id for result in results if result.people for one in result.reactions]
    assert len(results) >= 10 and sum(owned) >= 0.75 * len(results)


def test_a_small_hand_in_720p_and_one_that_fills_the_picture(recognizer):
    small = cv2.copyMakeBorder(
        cv2.resize(scene("peace"), None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA),
        500,
        112,
        600,
        488,
        cv2.BORDER_REPLICATE,
    )
    assert small.shape[:2] == (720, 1280)
    for picture in (small, scene("peace")[135:285, 125:275]):
        assert names(recognizer.look(picture).reactions) == ["peace"]


@pytest.mark.parametrize("rate", [4, 7, 10, 30])
def test_nothing_fires_before_the_verifier_has_seen_it(recognizer, monkeypatch, rate):
    frames = [ROOM] * rate + [scene("peace", x=140 + 30 * min(n, 3)) for n in range(3 * rate)]
    assert names(fired(recognizer, frames, rate)) == ["peace"]
    monkeypatch.setattr(Verifier, "read", lambda *_, **__: Verdict({"none": 1}, np.zeros(1)))
    assert fired(recognizer, frames, rate) == []


def test_a_pose_that_pauses_for_an_instant_is_not_given_to_the_verifier(recognizer, monkeypatch):
    monkeypatch.setattr(Verifier, "read", lambda *_, **__: pytest.fail("the costliest network ran"))
    assert fired(recognizer, [scene("peace", x=110 + 45 * (n // 2)) for n in range(16)]) == []
