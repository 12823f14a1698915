from dataclasses import replace

import pytest
from observing import hand, look, play, said

from handcue.inference.decision.scoring import Fusion, fused

MOVING = {"movement": {"held": 0.0}}


def test_a_network_that_is_sure_against_a_pose_outvotes_one_that_leans_to_it():
    leans, sure_against = {"peace": 0.7, "none": 0.3}, {"peace": 0.002, "none": 0.998}
    assert abs(fused([(leans, 1), (leans, 3)])["peace"] - 0.7) < 1e-3
    assert fused([(leans, 1), (sure_against, 1)])["peace"] < 0.1


def test_the_verifier_has_more_say_than_the_two_smaller_networks():
    assert Fusion().scores(said("ok", 0.1), said("ok", 0.1), [said("ok", 0.9)])["ok"] > 0.5
    assert Fusion().scores(said("ok", 0.8), said("ok", 0.8), [said("ok", 0.8)])["ok"] == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize(("own", "most"), [(0.1, 0.5), (0.3, 1)])
def test_a_hardened_model_can_veto_alone_but_raises_no_score(own, most):
    given = said("peace"), said("peace", own), [said("peace")]
    usual = Fusion().scores(*given)["peace"]
    assert usual > 0.8 and Fusion(is_hardened=True).scores(*given)["peace"] == pytest.approx(min(usual, most))


def test_a_taught_class_takes_its_share_unless_it_is_off():
    given, fusion = (said("peace"), said("peace") | {"spock": 0.9}, [said("peace")]), Fusion(taught=("spock",))
    assert fusion.scores(*given)["spock"] == 0.9 and fusion.scores(*given)["peace"] < 0.1
    assert fusion.scores(*given, disabled={"spock"})["peace"] > 0.9


def test_a_hand_whose_movement_is_unknown_is_not_held():
    assert play([[hand(movement={})]] * 20) == []


def test_an_emoji_may_be_shaken_on_the_spot_but_a_raise_may_not():
    assert play([[hand(**MOVING)]] * 20) == play([[hand("hand_raise", **MOVING, is_on_the_spot=True)]] * 20) == []
    assert play([[hand(**MOVING, is_on_the_spot=True)]] * 20) == [(5, "thumb_up")]


def test_a_palm_at_the_turn_of_a_slow_swing_is_not_raised():
    assert play([[hand("hand_raise", motion={"swing": 0.9})]] * 20) == []


def test_a_wave_needs_no_pose_and_no_verdict():
    assert play([[hand("none", **MOVING, verifier=(), motion={"wave": 0.99})]] * 20) == [(1, "wave")]


def test_one_finger_is_no_raise_if_the_little_finger_may_be_out_of_the_picture():
    finger = hand("finger_raise", x=40)
    cut = replace(finger, joints=(*finger.joints[:17], *[(2, 380)] * 4))
    assert look([finger]).reactions and not look([cut]).reactions
