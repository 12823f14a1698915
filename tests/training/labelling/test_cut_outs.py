from dataclasses import replace

import numpy as np

from handcue.training.data.items import Item, LabelledImage
from handcue.training.labelling import cut_outs
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand


def test_a_matte_holds_the_hand_and_not_the_wall():
    hand = draw_hand("peace", np.random.default_rng(0), 80, reach=0.6)
    alpha = hand.image[..., 3:] / 255
    picture = (hand.image[..., :3] * alpha + (200, 90, 20) * (1 - alpha)).astype(np.uint8)
    found, true = cut_outs.matte(picture, hand.annotations[0].points) > 127, alpha[..., 0] > 0.5
    assert (found & true).sum() / (found | true).sum() > 0.8


def test_crops_get_joints_only_where_they_fit_and_an_unnamed_l_is_named():
    hand = draw_hand("l_shape", np.random.default_rng(0), 80, replace(SHAPES["l_shape"][0], yaw=(0, 0)), reach=0.5)
    item, joints = Item(LabelledImage(hand.image[..., :3].copy(), ()), "none", ""), hand.annotations[0].points + 56
    answers = [joints[None], joints[None] / 3, np.zeros((0, 21, 2))]
    made = cut_outs.with_cut_outs([item] * 3, lambda pictures: answers)
    assert [(one.pose, one.labelled.matte is not None) for one in made] == [("l_shape", True), *[("none", False)] * 2]
    assert np.allclose(made[0].labelled.annotations[0].points, hand.annotations[0].points)
