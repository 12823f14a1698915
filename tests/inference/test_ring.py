import pytest

from handcue.inference.ring import GAP_SECONDS, Pace, Ring


@pytest.mark.parametrize("rate", [10, 15, 24, 25, 30, 60, 120])
def test_ten_frames_a_second_are_taken_at_any_rate(rate):
    pace = Pace()
    assert sum(pace.is_due(n / rate) for n in range(10 * rate)) == pytest.approx(10 / GAP_SECONDS, abs=2)


def test_the_ring_is_spaced_by_time():
    ring = Ring()
    for seconds in (0.0, 0.1, 0.2, 0.3, 0.4):
        ring.push(seconds, seconds)
    assert ring.before(0.5) == [0.2, 0.3, 0.4] and ring.last_four() == [0.1, 0.2, 0.3, 0.4]
