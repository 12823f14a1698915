from hypothesis import given
from hypothesis import strategies as st

from handcue.inference.decision.movement import count_strokes


@given(st.lists(st.floats(0, 0.9), min_size=1))
def test_a_tremor_has_no_strokes(positions):
    assert count_strokes(positions, 1) == 0


def test_strokes_alternate():
    assert count_strokes([0, 1, 2, 1, 0, 1, 2, 3, 4], 1.5) == 3
