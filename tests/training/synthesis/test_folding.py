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


def test_an_ok_whose_ring_is_closed_is_three_fingers(monkeypatch):
    monkeypatch.setattr(folding, "RING_SHARE", 1)
    rng = np.random.default_rng(0)
    hand = draw_hand("ok", rng, 80, replace(SHAPES["ok"][0], yaw=(-50, -50)))
    (mark,) = hand.annotations
    still, closed = folding.sometimes_folded(
        (LabelledImage(hand.image[..., :3], (mark,), hand.image[..., 3]), mark), rng
    )
    x, y = closed.points[[3, 4, 6, 7]].mean(0).astype(int)
    assert closed.pose == "last_three" and still.matte[y, x] == 255
    assert closed.box.width < mark.box.width and np.array_equal(closed.points[12::4], mark.points[12::4])
