from dataclasses import replace

import numpy as np
import pytest
from capturing import seen
from scenery import scene

from handcue.inference import Box, Person
from handcue.inference.captures import capture as captures
from handcue.inference.captures.boxes import with_no_hand
from handcue.inference.captures.capture import Moment, Record
from handcue.inference.captures.shown import EarlierFrames, HandPicker


@pytest.fixture(scope="module")
def picker():
    return HandPicker()


def noisy(frame, seed):
    return (frame + np.random.default_rng(seed).normal(0, 3, frame.shape)).clip(0, 255).astype(np.uint8)


def test_what_the_networks_do_not_take_for_a_hand_gets_no_label(picker):
    hand = seen("peace").hand
    wall = replace(hand, box=Box(450, 50, 600, 200), score=1)
    shown = picker.pick(replace(seen("peace"), hands=((wall, hand),) * 4), ())
    assert (shown.moment.hands, shown.moment.passed_over, shown.raised) == (((hand,),) * 4, (wall,), 1)
    assert picker.pick(replace(seen("peace"), hands=((wall,),) * 4), ()).moment.hand is None


@pytest.mark.parametrize(
    ("head", "hands", "raised"),
    [(Box(300, 50, 400, 170), 1, 1), (Box(300, 0, 640, 360), 0, 0), (Box(300, 0, 340, 40), 1, 0)],
    ids=["shown", "too small to be this person's", "hanging"],
)
def test_a_hand_is_judged_by_the_nearest_head(picker, head, hands, raised):
    shown = picker.pick(seen("peace"), [Person(1, head)])
    assert (len(shown.moment.hands[-1]), shown.raised) == (hands, raised)


def test_a_picture_on_the_wall_is_passed_over_unless_the_source_is_one_picture(picker, recognizer):
    room, earlier = scene("hand_raise", x=480), EarlierFrames()
    frame = noisy(scene("peace", x=150, room=room), 1)
    moment = Moment((frame,) * 4, (recognizer.look(frame).hands,) * 4)
    assert len(moment.hands[-1]) == len(picker.pick(moment, (), [frame]).moment.hands[-1]) == 2
    assert earlier.update(noisy(room, 2), 0) == earlier.update(frame, 1) == []
    assert [hand.gesture for hand in picker.pick(moment, (), earlier.update(frame, 2)).moment.hands[-1]] == ["peace"]


def test_a_correction_stays_on_what_fired_when_that_is_marked_as_no_hand(recognizer):
    files = captures.encode(seen("peace"), "", misfired="peace")
    before, changed = Record.decode(files[captures.RECORD], ""), with_no_hand(files, recognizer.look, "")
    after = Record.decode(changed[captures.RECORD], "")
    assert after.box is None and (after.box_in_hand_picture, after.scores) == (
        before.box_in_hand_picture,
        before.scores,
    )
