import pytest
from capturing import EMPTY_ROOM, moment

from handcue.app.state import Mode
from handcue.inference.captures.capture import MASK
from handcue.inference.captures.shown import HandPicker


def test_a_capture_has_its_label_person_sitting_and_silhouette(captures, play, settled, store):
    recorder = captures.recorder
    recorder.label, recorder.person, recorder.sitting = "Peace ", "Ana", "Monday"
    play(EMPTY_ROOM)
    recorder.take_background()
    recorder.label = "none"
    captures.trigger()
    recorder.reset_background()
    recorder.label = "Peace "
    play(moment())
    captures.trigger()
    found = {entry.label: (store.record(entry), MASK in store.files(entry)) for entry in settled()}
    assert {label: has_mask for label, (_, has_mask) in found.items()} == {"none": True, "peace": False}
    assert {(record.person, record.sitting) for record, _ in found.values()} == {("ana", "monday")}


@pytest.mark.parametrize(("label", "count"), [("peace", 0), ("Thumbs Up", 0), ("three", 0), ("none", 1), ("phone", 1)])
def test_with_no_hand_nothing_is_stored_as_a_gesture(captures, play, settled, parts, label, count):
    parts.state.gestures = {**parts.state.gestures, "three": "🎉"}
    captures.recorder.label = label
    play(EMPTY_ROOM)
    captures.trigger()
    assert len(settled()) == count and ["no hand was found" in text for text in parts.warnings] == [True] * (1 - count)


def test_countdown_and_burst(captures, play, settled):
    captures.caption.connect((captions := []).append)
    captures.recorder.countdown_seconds, captures.recorder.burst = 2, 3
    play(moment())
    captures.trigger()
    play(moment(), 1.8)
    assert settled() == []
    play(moment(), 3)
    assert len(settled()) == 3
    assert list(dict.fromkeys(captions)) == ["Capturing in 2", "Capturing in 1", "2 to go", "1 to go", ""]


@pytest.mark.parametrize("how", ["space", "leaving", "fault", "pause"])
def test_a_burst_can_be_stopped(captures, play, settled, parts, how):
    captures.recorder.burst = 9
    play(moment())
    captures.trigger()
    if how == "space":
        captures.trigger()
    elif how == "leaving":
        parts.state.leave(Mode.CAPTURING)
    elif how == "pause":
        parts.state.enter(Mode.PAUSED)
        captures.trigger()
    else:
        parts.state.fault = "It is unplugged."
    play(moment(), 2)
    assert len(settled()) == 1


def test_a_sure_gesture_that_was_passed_over_is_not_stored_as_none(captures, play, settled, parts, monkeypatch):
    monkeypatch.setattr(HandPicker, "is_hand", lambda *_: False)
    play(moment("peace"))
    captures.trigger()
    assert settled() == [] and "“Peace” is in view" in parts.warnings[0]
