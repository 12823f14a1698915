from dataclasses import replace

import numpy as np

from handcue.training.data.items import LabelledImage
from handcue.training.synthesis import folding
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand


def test_folding_a_finger_takes_it_off_the_matte_and_leaves_the_other(monkeypatch):
    monkeypatch.setattr(folding, "SHARE", 1)
    rng = np.random.default_rng(0)
    hand = draw_hand("peace", rng, 80, replace(SHAPES["peace"][0], yaw=(0, 0)))
    (mark,) = hand.annotations
    still, folded = folding.sometimes_folded(
        (LabelledImage(hand.image[..., :3], (mark,), hand.image[..., 3]), mark), rng
    )
    index_tip, middle_tip = (still.matte[y, x] for x, y in mark.points[[8, 12]].astype(int))
    assert (folded.pose, index_tip, middle_tip) == ("finger_raise", 255, 0)
