import numpy as np
import pytest

from handcue.training.synthesis import props
from handcue.training.synthesis.drawn_hand import draw_hand
from handcue.training.synthesis.pasting import overlaid


@pytest.mark.parametrize("seed", range(5))
def test_a_held_thing_shows_and_leaves_the_fingertips_in_front(seed):
    rng = np.random.default_rng(seed)
    drawn = draw_hand("fist", rng)
    image, joints = overlaid(np.full((144, 144, 3), (0, 255, 0), np.uint8), drawn.image), drawn.annotations[0].points
    changed = (props.with_held_thing(image, joints, rng) != image).any(2)
    x, y = joints[4::4].astype(int).T
    assert changed.sum() > 30 and not changed[y, x].any()
