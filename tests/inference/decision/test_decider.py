from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from handcue.inference import Box, Ignored, Options, Person
from handcue.inference.decision import ownership
from handcue.inference.decision.decider import Decider
from handcue.inference.decision.scoring import ScoredHand, fused
from handcue.inference.decision.trigger import Trigger
from handcue.inference.gestures import EMOJI
from handcue.inference.models.tracker import HandDetection

NEAR, BESIDE, FAR = (
    Person(1, Box.around(300, 200, 140, 140)),
    Person(2, Box.around(900, 200, 130, 130)),
    Person(3, Box.around(1000, 100, 50, 50)),
)


def thumb(key, x, y=350, side=170):
    detection = HandDetection(Box.around(x, y, side, side), np.tile([x, y], (21, 1)), {})
    return ScoredHand(key, detection, {"thumb_up": 0.9, "wave": 0}, held=1)


def look(hands, people, scenery=(), emoji=EMOJI, **options):
    return Decider(hands, scenery, people, Options(**options), emoji).decide(None, 0)


def summary(result):
    return [(one.person, one.hands, one.is_nearest) for one in result.reactions]


def test_two_hands_are_both_only_if_they_are_one_persons():
    assert summary(look([thumb(1, 120), thumb(2, 480)], [NEAR, BESIDE])) == [(1, 2, True)]
    assert summary(look([thumb(1, 480), thumb(2, 750)], [NEAR, BESIDE])) == [(1, 1, True), (2, 1, False)]


def test_with_no_head_in_view_a_hand_works_and_two_alike_are_a_pair():
    assert summary(look([thumb(1, 120)], [])) == [(None, 1, True)]
    assert summary(look([thumb(1, 120), thumb(2, 480)], [])) == [(None, 2, True)]
    assert summary(look([thumb(1, 120), thumb(2, 480, side=60)], [])) == [(None, 1, True)] * 2


def test_someone_far_behind_reacts_only_if_everyone_may():
    hands = [thumb(1, 1060, 140, 60)]
    result = look(hands, [NEAR, FAR])
    assert result.reactions == () and (result.hands[0].person, result.hands[0].ignored) == (3, Ignored.FAR)
    assert summary(look(hands, [NEAR, FAR], everyone=True)) == [(3, 1, False)]


def test_scenery_neither_fires_nor_pairs():
    result = look([thumb(1, 120), thumb(2, 480)], [NEAR], scenery={1})
    assert summary(result) == [(1, 1, True)] and result.hands[0].ignored == Ignored.SCENERY


def test_a_thumb_that_meets_the_other_hand_counts_only_if_that_is_a_thumb_too():
    idle = replace(thumb(2, 270), poses={"thumb_up": 0.01, "wave": 0})
    assert summary(look([thumb(1, 120), idle], [NEAR])) == []
    assert summary(look([thumb(1, 80), idle], [NEAR])) == [(1, 1, True)]
    assert summary(look([thumb(1, 120), thumb(2, 270)], [NEAR])) == [(1, 2, True)]


def test_a_palm_at_the_chest_is_talk_and_one_beside_the_head_is_raised():
    low, high = (replace(thumb(1, 120, y), poses={"hand_raise": 0.9, "wave": 0}) for y in (420, 300))
    assert look([low], [NEAR]).hands[0].ignored == Ignored.LOW and not look([low], [NEAR]).reactions
    assert look([high], [NEAR]).reactions and look([low], []).reactions


def test_a_poster_that_a_hand_uncovers_and_covers_again_blocks_nothing():
    trigger, fired = Trigger(), 0
    for n, key in enumerate([1] * 8 + [2] * 20 + [3] * 8):
        fired += len(Decider([thumb(key, 120)], {2}, [], Options(), EMOJI).decide(trigger, n / 10).reactions)
    assert fired == 2


def test_a_gesture_that_is_off_says_so():
    (hand,) = look([thumb(1, 120)], [], emoji={}).hands
    assert (hand.gesture, hand.emoji, hand.ignored) == ("thumb_up", "", Ignored.OFF)


@given(st.lists(st.tuples(st.integers(0, 1280), st.integers(0, 720), st.integers(20, 400)), max_size=8))
def test_no_one_has_three_hands_and_partners_are_mutual(places):
    hands = {key: thumb(key, *place).detection for key, place in enumerate(places)}
    owned = ownership.owners(hands, [NEAR, BESIDE, FAR])
    assert all(list(owned.values()).count(person) <= 2 for person in owned.values())
    partners = ownership.partners(hands, owned, [NEAR, BESIDE, FAR])
    assert all(partners[other] == one and owned[one] == owned[other] for one, other in partners.items())


def test_a_network_that_is_sure_against_a_pose_outvotes_one_that_leans_to_it():
    leans, sure_against = {"peace": 0.7, "none": 0.3}, {"peace": 0.002, "none": 0.998}
    assert abs(fused([(leans, 1), (leans, 3)])["peace"] - 0.7) < 1e-3
    assert fused([(leans, 1), (sure_against, 1)])["peace"] < 0.1
