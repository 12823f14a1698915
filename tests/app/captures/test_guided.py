from collections import Counter

import pytest
from capturing import EMPTY_ROOM, moment

from handcue.app.captures.prompts import LISTS, Prompt, parse_prompts
from handcue.app.state import Mode
from handcue.inference import HandcueError
from handcue.inference.io.files import decode_text

LIST = "Drink from a cup\nMake a peace sign = Peace"


@pytest.fixture
def guided(captures):
    captures.recorder.person = "Ana"
    return captures.round


def test_a_round_reaches_its_target_near_and_far_with_no_key(guided, play, settled, store):
    guided.spoken.connect((spoken := []).append)
    guided.start(LIST, 8)
    play(lambda number: moment(degrees=number * 37 % 360), 3.5)
    assert settled() == []  # the prompt is still being read
    play(lambda number: moment(degrees=number * 37 % 360), 20)
    found = Counter((entry.label, store.record(entry).prompt, store.record(entry).person) for entry in settled())
    assert found == {("none", "Drink from a cup", "ana"): 4, ("peace", "Make a peace sign", "ana"): 4}
    assert (guided.is_running, guided.count, guided.last_list()) == (False, 8, LIST)
    assert ["Close" in text for text in spoken[:4]] == [True, True, False, False] and "8 captures" in spoken[4]


def test_a_target_too_small_for_the_list_is_still_near_and_far(guided, play):
    guided.spoken.connect((spoken := []).append)
    guided.start(LIST, 2)
    play(lambda number: moment(degrees=number * 37 % 360), 9)
    assert spoken[:2] == ["Drink from a cup. Close to the camera.", "Make a peace sign. Sitting well back."]


@pytest.mark.parametrize(("shown", "count"), [(moment(), 1), (EMPTY_ROOM, 0)])
def test_near_copies_and_empty_frames_are_skipped_until_it_gives_up(guided, play, settled, shown, count):
    guided.start(LIST, 50)
    play(shown, 55)
    assert len(settled()) == count and not guided.is_running


def test_space_stops_a_round_and_a_round_needs_a_name(captures, guided, play, settled):
    guided.start(LIST, 8)
    captures.trigger()
    play(moment(), 6)
    assert settled() == []
    captures.recorder.person = " "
    with pytest.raises(HandcueError, match="Name the person"):
        guided.start(LIST, 8)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_an_editor_saves_it(encoding):
    saved = "# mine\r\n\r\n Touch your café cup \r\nThumb-Up\r\nWave off a fly=NONE\r\n".encode(encoding)
    expected = [Prompt("Touch your café cup", "none"), Prompt("Thumb-Up", "thumb_up"), Prompt("Wave off a fly", "none")]
    assert parse_prompts(decode_text(saved, "")) == expected


@pytest.mark.parametrize("line", ["Give a thumbs up", "Raise your left hand", "Drink =", "= peace", "x" * 300])
def test_a_line_that_is_not_understood_is_never_a_negative(line):
    with pytest.raises(HandcueError, match="Line 2"):
        parse_prompts(f"Drink\n{line}")


def test_the_lists_that_come_with_it_have_the_right_labels():
    assert {prompt.label for prompt in parse_prompts(LISTS["Everyday acts"])} == {"none"}
    assert "none" not in {prompt.label for prompt in parse_prompts(LISTS["Gestures"])}


def varied(gesture, score):
    return lambda number: moment(gesture, score, degrees=number * 37 % 360)


def test_a_pause_stores_nothing_and_the_round_goes_on_after_it(captures, guided, play, settled, parts):
    guided.start(LIST, 8)
    captures.camera_offers.set_collecting(True)
    play(moment(score=0), 3.9)
    parts.state.enter(Mode.PAUSED)
    play(varied("peace", 0.5), 60)
    assert settled() == captures.camera_offers.waiting == [] and guided.is_running
    parts.state.leave(Mode.PAUSED)
    play(varied("peace", 0.5), 30)
    assert len(settled()) == 8


@pytest.mark.parametrize(
    ("line", "shown", "looks_like"),
    [
        ("Make a V sign", ("peace", 0.95), "peace"),
        ("Put up your hand", ("hand_raise", 0.95), "hand_raise"),
        ("Make a V sign", ("peace", 0.5), ""),
        ("Victory = peace", ("peace", 0.02), "none"),
        ("Victory = peace", ("rock", 0.95), "rock"),
        ("Victory = peace", ("peace", 0.3), ""),
        ("👍🏽", ("thumb_up", 0.95), ""),
    ],
)
def test_a_label_that_the_model_contradicts_is_marked_and_asked_about(
    captures, guided, play, settled, store, line, shown, looks_like
):
    guided.start(line, 2)
    play(varied(*shown), 10)
    assert [store.record(entry).looks_like for entry in settled()] == [looks_like] * 2
    assert [len(doubt.entries) for doubt in captures.doubts.waiting] == [2] * bool(looks_like)
    if looks_like:
        captures.doubts.answer(looks_like)
        assert [(entry.label, store.record(entry).looks_like) for entry in settled()] == [(looks_like, "")] * 2
        captures.library.undo()
        assert [store.record(entry).looks_like for entry in settled()] == [looks_like] * 2
