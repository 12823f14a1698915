from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from handcue.inference.io.timeline import MAX_REPEAT_SECONDS, Frame, resample

GAP = 0.1


def numbered(durations):
    starts = accumulate(durations, initial=0)
    return [Frame(start, duration, lambda n=n: n) for n, (duration, start) in enumerate(zip(durations, starts))]  # noqa: B905


@given(st.lists(st.integers(1, 3000).map(lambda milliseconds: milliseconds / 1000), min_size=1, max_size=20))
def test_what_is_given_was_on_screen_then_and_no_gap_is_left(durations):
    frames = numbered(durations)
    given = list(resample(frames, GAP))
    times = [seconds for _, seconds in given]
    assert times[0] == 0 and all(0 < later - earlier < 2 * GAP for earlier, later in pairwise(times))
    assert sum(durations) - times[-1] < 2 * GAP
    for number, seconds in given:
        assert frames[number].seconds - 1e-9 <= seconds < frames[number].seconds + durations[number]


def test_a_steady_video_is_thinned_and_never_repeated():
    assert [number for number, _ in resample(numbered([1 / 30] * 9), GAP)] == [0, 3, 6]
    assert [number for number, _ in resample(numbered([1 / 8] * 4), GAP)] == [0, 1, 2, 3]


def test_a_frame_that_claims_a_year_is_not_repeated_for_a_year():
    assert len(list(resample(numbered([3e7]), GAP))) == MAX_REPEAT_SECONDS / GAP
