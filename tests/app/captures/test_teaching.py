import pytest
from capturing import EMPTY_ROOM, moment

from handcue.app.captures.teaching import Stage
from handcue.app.state import Mode


@pytest.fixture
def teaching(captures):
    captures.teaching.begin()
    return captures.teaching


def test_ten_captures_are_one_step_to_undo_and_redo(captures, teaching, play, settled, parts):
    captures.library.personalization_changed.connect((enrolled := []).append)
    teaching.record("Rocks", "🎉")
    play(EMPTY_ROOM, 5)
    assert parts.state.mode is Mode.TEACHING and "Show your hand" in teaching.advice
    play(moment(), 5)
    assert settled() == [] and teaching.stage is Stage.CONFIRMING and len(teaching.taken) == 10
    teaching.keep()
    assert len(settled()) == 10 and parts.state.mode is Mode.CAPTURING
    captures.library.undo()
    assert settled() == [] and "teaching “Rocks”, with its 10 captures" in parts.statuses[-1]
    captures.library.redo()
    assert len(settled()) == 10 and [one.emoji for one in enrolled] == [{"rocks": "🎉"}, {}, {"rocks": "🎉"}]


def test_a_pose_that_passes_for_another_is_not_stored_unasked(teaching, play, settled):
    teaching.record("victory", "🎉")
    play(moment("peace"), 9)
    assert teaching.stage is Stage.CONFIRMING and "very like “Peace”" in teaching.advice
    teaching.end()
    assert settled() == []


@pytest.mark.parametrize(("name", "emoji"), [("Thumb Up", "🎉"), (" ", "🎉"), ("three", "")])
def test_it_needs_a_name_of_its_own_and_an_emoji(teaching, name, emoji):
    teaching.record(name, emoji)
    assert teaching.stage is Stage.NAMING and teaching.advice.startswith("Not yet")


def test_a_pause_takes_no_capture(teaching, play, parts):
    teaching.record("Rocks", "🎉")
    parts.state.enter(Mode.PAUSED)
    play(moment(), 9)
    assert teaching.taken == [] and teaching.advice.startswith("Paused")
