import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.state import Mode
from handcue.app.ui.stage.hints import LINGER_SECONDS, MAX_SECONDS, WAIT_SECONDS, SteadyHint, is_dark, reason
from handcue.inference import Box, Hand
from handcue.inference.results import Ignored


def hand(gesture="none", emoji="", ignored=None):
    return Hand(Box(0, 0, 9, 9), gesture, emoji, 0.9, {}, ignored=ignored)


@pytest.mark.parametrize(
    ("hands", "expected"),
    [
        ([hand(ignored=Ignored.SMALL)], "Come closer"),
        ([hand(ignored=Ignored.MOVING)], "Hold still"),
        ([hand(ignored=Ignored.CORRECTED)], "you marked this pose as wrong"),
        ([hand("fist", ignored=Ignored.OFF), hand()], "Fist is switched off"),
        ([hand("peace", "✌️", Ignored.FAR)], "Everyone in the room"),
        ([], "More light"),
    ],
)
def test_it_says_why_nothing_fires(hands, expected):
    assert expected in reason(hands, Mode.REACTING, quiet=False, dark=True)


@pytest.mark.parametrize("ignored", Ignored)
def test_every_cause_has_words_unless_another_hand_fires(ignored):
    assert reason([hand(ignored=ignored)], Mode.REACTING, quiet=False, dark=False)
    assert not reason([hand(ignored=ignored), hand("ok", "👌")], Mode.REACTING, quiet=False, dark=True)


def test_a_lit_face_in_a_dark_room_needs_no_more_light():
    room = np.full((360, 640, 4), (25, 25, 25, 255), np.uint8)
    assert is_dark(room)
    room[80:240, 260:380] = 150
    assert not is_dark(room)


@given(st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.integers(1, 25)), max_size=8))
def test_a_hint_shows_only_for_a_reason_that_lasted_and_not_long_after(runs):
    steady, reasons, wait = (
        SteadyHint(),
        [why for why, frames in runs for _ in range(frames)],
        int(WAIT_SECONDS * 8) + 2,
    )
    for frame, why in enumerate(reasons):
        shown = steady.update(why, frame / 8)
        so_far = "".join(one or "-" for one in reasons[: frame + 1])
        if shown:
            assert shown * wait in so_far[-wait - int(LINGER_SECONDS * 8) :]
        if why and so_far.endswith(why * wait) and not so_far.endswith(why * MAX_SECONDS * 8):
            assert shown == why


def test_a_cause_that_stays_is_named_once():
    steady = SteadyHint()
    shown = [steady.update("poster", seconds) for seconds in range(60)]
    assert shown[2] == "poster" and not any(shown[12:])
