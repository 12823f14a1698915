import pytest
from capturing import moment

from handcue.app.state import Mode
from handcue.inference import Box, Reaction


@pytest.fixture
def fire(play, parts):
    parts.state.leave(Mode.CAPTURING)

    def fired(gesture, score):
        shown = moment(gesture, score)
        play(shown, reactions=(reaction := Reaction(gesture, "", score, 0, shown.hand.box),))
        return reaction

    return fired


@pytest.mark.parametrize(("gesture", "score", "asks"), [("ok", 0.65, False), ("ok", 0.97, True), ("wave", 0.65, True)])
def test_a_confident_gesture_is_taken_back_and_stored_only_if_the_user_agrees(
    captures, fire, settled, store, gesture, score, asks
):
    captures.asked.connect((questions := []).append)
    captures.corrections.withdrawn.connect((withdrawn := []).append)
    captures.recorder.person = "someone who was captured earlier"
    reaction = fire(gesture, score)
    captures.corrections.that_was_wrong()
    assert withdrawn == [reaction] and (len(questions), len(settled())) == (asks, not asks)
    for question in questions:
        question.accept()
    (entry,) = settled()
    record = store.record(entry)
    assert (entry.role, entry.label, record.misfired, record.person) == ("correction", "none", gesture, "")


def test_a_reaction_can_be_corrected_once_and_not_long_after(captures, fire, settled, parts, qtbot):
    corrections = captures.corrections
    fire("ok", 0.65)
    corrections.that_was_wrong()
    corrections.that_was_wrong()
    corrections._expiry.setInterval(0)
    with qtbot.waitSignal(corrections._expiry.timeout):
        fire("ok", 0.65)
    corrections.that_was_wrong()
    assert len(settled()) == 1 and parts.statuses.count("No recent reaction to correct.") == 2


def test_a_reaction_with_no_hand_is_taken_back_and_blames_no_other_hand(captures, play, settled, parts):
    captures.corrections.withdrawn.connect((withdrawn := []).append)
    play(moment(), reactions=(Reaction("hand_raise", "", 0.7, 0, Box(250, 0, 300, 50)),))
    captures.corrections.that_was_wrong()
    assert len(withdrawn) == 1 and settled() == [] and "No hand was seen" in parts.statuses[-1]
