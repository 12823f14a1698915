import math
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from handcue.app.reactions.placement import INKED, on_body
from handcue.inference.geometry import Box

WIDTHS = st.sampled_from([4 / 3, 16 / 9])
SHARES, SIDES = st.floats(0, 1), st.floats(0.05, 0.9)


def inked(square):
    return Box.around(*square.centre, INKED * square.side, INKED * square.side)


@given(WIDTHS, SHARES, SHARES, SIDES, st.lists(SHARES, min_size=1, max_size=3))
def test_a_crop_to_16_9_keeps_every_emoji_and_the_name_label_covers_none(width, x, y, side, presences):
    kept = Box.around(width / 2, 0.5, width, width * 9 / 16)
    label = Box(0, kept.y1 - 0.1, 0.4, kept.y1)
    for place in map(inked, on_body(Box.around(x * width, y, side, side), width, presences)):
        assert place.overlap(kept) > 0.999 and place.overlap(label) < 0.001


@given(WIDTHS, SHARES, SHARES, SIDES)
def test_a_small_move_of_the_head_makes_no_jump(width, x, y, side):
    before, after = (on_body(Box.around(x * width + d, y + d, side, side), width, [1])[0] for d in (0, 0.0005))
    assert math.dist(before.centre, after.centre) < 0.02


def test_each_of_four_people_has_theirs_on_their_own_chest():
    for x in (0.3, 0.7, 1.1, 1.5):
        head = Box.around(x, 0.35, 0.14, 0.14)
        place = inked(on_body(head, 16 / 9, [1])[0])
        assert place.y0 > head.y1 and x - head.width < place.x0 < place.x1 < x + head.width


def test_a_badge_and_an_emoji_lie_side_by_side():
    row = map(inked, on_body(Box.around(0.9, 0.35, 0.3, 0.3), 16 / 9, [1, 1]))
    assert all(left.x1 <= right.x0 for left, right in pairwise(row))
