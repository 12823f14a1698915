from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from observing import BESIDE, FAR, NEAR, hand, look, play

from handcue.inference import Box, Ignored
from handcue.inference.decision import ownership
from handcue.inference.observation import Arm, Life


def summary(result):
    return [(one.person, one.hands, one.is_nearest) for one in result.reactions]


def test_two_hands_are_both_only_if_they_are_one_persons():
    assert summary(look([hand(), hand(x=480, key=2)], [NEAR, BESIDE])) == [(1, 2, True)]
    assert summary(look([hand(x=480), hand(x=750, key=2)], [NEAR, BESIDE])) == [(1, 1, True), (2, 1, False)]


def test_with_no_head_in_view_a_hand_works_and_two_alike_are_a_pair():
    assert summary(look([hand()])) == [(None, 1, True)]
    assert summary(look([hand(), hand(x=480, key=2)])) == [(None, 2, True)]
    assert summary(look([hand(), hand(x=480, side=60, key=2)])) == [(None, 1, True)] * 2


def test_a_hand_out_of_reach_is_no_ones_and_a_tiny_one_lies_far_behind():
    assert summary(look([hand(x=1150)], [NEAR])) == [(None, 1, False)]
    assert look([hand(side=50)], [NEAR]).hands[0].ignored == Ignored.FAR


def test_someone_far_behind_reacts_only_if_everyone_may():
    hands = [hand(x=1060, y=200, side=60)]
    result = look(hands, [NEAR, FAR])
    assert result.reactions == () and (result.hands[0].person, result.hands[0].ignored) == (3, Ignored.FAR)
    assert summary(look(hands, [NEAR, FAR], everyone=True)) == [(3, 1, False)]
    assert look([hand(x=1060, y=200, side=170)], [NEAR, FAR]).reactions  # too large to be far


def test_too_few_pixels_are_not_trusted():
    result = look([hand(side=18)])
    assert result.reactions == () and result.hands[0].ignored == Ignored.SMALL


def test_scenery_neither_fires_nor_pairs():
    result = look([hand(life=Life.SCENERY), hand(x=480, key=2)], [NEAR])
    assert summary(result) == [(1, 1, True)] and result.hands[0].ignored == Ignored.SCENERY


def test_a_poster_that_a_hand_uncovers_and_covers_again_blocks_nothing():
    assert len(play([[hand()]] * 8 + [[hand(key=2, life=Life.SCENERY)]] * 20 + [[hand(key=3)]] * 8)) == 2


@pytest.mark.parametrize("unconfirmed", [{"life": Life.UNKNOWN}, {"verifier": ()}])
def test_a_full_hold_waits_until_the_hand_is_alive_and_verified(unconfirmed):
    assert play([[hand(**unconfirmed)]] * 9 + [[hand()]] * 9) == [(9, "thumb_up")]


def test_a_thumb_that_meets_the_other_hand_counts_only_if_that_is_a_thumb_too():
    idle = hand("none", x=270, key=2)
    assert summary(look([hand(), idle], [NEAR])) == []
    assert summary(look([hand(x=80), idle], [NEAR])) == [(1, 1, True)]
    assert summary(look([hand(), hand(x=270, key=2)], [NEAR])) == [(1, 2, True)]


def test_a_thumb_at_the_face_waits_unless_it_is_nearer_the_lens():
    assert play([[hand(x=300, y=330)]] * 20, [NEAR]) == [(13, "thumb_up")]
    assert play([[hand(x=300, y=330, side=300)]] * 20, [NEAR]) == [(5, "thumb_up")]


def test_a_palm_at_the_chest_is_talk_and_one_beside_the_head_is_raised():
    low, high = (hand("hand_raise", y=y) for y in (480, 360))
    assert look([low], [NEAR]).hands[0].ignored == Ignored.LOW and not look([low], [NEAR]).reactions
    assert look([high], [NEAR]).reactions and look([low]).reactions


def test_a_gesture_that_is_off_says_so():
    (seen,) = look([hand()], disabled={"thumb_up"}).hands
    assert (seen.gesture, seen.emoji, seen.ignored) == ("thumb_up", "", Ignored.OFF)


UP, OTHER_UP = hand("none", y=100, is_on_the_spot=True), hand("none", x=480, y=100, key=2, is_on_the_spot=True)
ARM, OTHER_ARM = (Arm(Box(x, 0, x + 60, 60), is_still=True) for x in (100, 440))


def test_an_arm_that_stays_up_raises_the_hand_once_whether_or_not_the_hand_is_seen():
    assert play([[UP]] * 40, [NEAR]) == play([[]] * 40, [NEAR], [ARM]) == [(9, "hand_raise")]
    assert play([[hand("hand_raise", y=60, is_on_the_spot=True)], [], [UP]] * 20, [NEAR], [ARM]) == [(9, "hand_raise")]


@pytest.mark.parametrize(
    ("hands", "arms"),
    [
        pytest.param([UP, OTHER_UP], [], id="a stretch"),
        pytest.param([hand("hand_raise", y=100), hand("hand_raise", x=480, y=100, key=2)], [], id="with open palms"),
        pytest.param([], [ARM, OTHER_ARM], id="out of view"),
        pytest.param([UP], [OTHER_ARM], id="half out of view"),
        pytest.param([hand("none", x=250, y=150, is_on_the_spot=True)], [], id="in the hair"),
        pytest.param([hand("none", y=250, is_on_the_spot=True)], [], id="beside the face"),
        pytest.param([replace(UP, is_on_the_spot=False)], [], id="reaching"),
        pytest.param([replace(UP, motion={"swing": 1})], [], id="swinging"),
        pytest.param([replace(UP, life=Life.UNKNOWN)], [], id="a statue"),
        pytest.param([], [replace(ARM, is_still=False)], id="a moving arm"),
        pytest.param([], [Arm(Box(1100, 0, 1160, 60), is_still=True)], id="out of reach"),
    ],
)
def test_other_things_up_high_raise_no_hand(hands, arms):
    assert play([hands] * 40, [NEAR], arms) == []


def test_a_gesture_held_high_is_that_gesture_and_a_raise_that_is_off_stays_off():
    assert play([[hand("peace", y=100, is_on_the_spot=True)]] * 30, [NEAR]) == [(5, "peace")]
    assert play([[UP]] * 30, [NEAR], disabled={"hand_raise"}) == []


@given(st.lists(st.tuples(st.integers(0, 1280), st.integers(0, 720), st.integers(20, 400)), max_size=8))
def test_no_one_has_three_hands_and_partners_are_mutual(places):
    hands = [hand("thumb_up", *place, key=key) for key, place in enumerate(places)]
    owned = ownership.owners(hands, [NEAR, BESIDE, FAR])
    assert all(list(owned.values()).count(person) <= 2 for person in owned.values())
    partners = ownership.partners(hands, owned, [NEAR, BESIDE, FAR])
    assert all(partners[other] == one and owned[one] == owned[other] for one, other in partners.items())
