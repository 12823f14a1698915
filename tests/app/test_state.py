from hypothesis import given
from hypothesis import strategies as st

from handcue.app.state import Mode, State


def test_leaving_a_mode_returns_to_the_one_it_interrupted():
    state, modes = State(), []
    state.changed.connect(lambda: modes.append(state.mode))
    state.enter(Mode.PAUSED)
    state.enter(Mode.TEACHING)
    state.leave(Mode.TEACHING)
    state.leave(Mode.PAUSED)
    assert modes == [Mode.PAUSED, Mode.TEACHING, Mode.PAUSED, Mode.REACTING]


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(Mode))))
def test_it_reacts_only_once_every_other_mode_is_left(steps):
    state = State()
    for entering, mode in steps:
        (state.enter if entering else state.leave)(mode)
    last = {mode: entering for entering, mode in steps if mode is not Mode.REACTING}
    assert (state.mode is Mode.REACTING) == (not any(last.values()))
    assert state.paused == last.get(Mode.PAUSED, False)
