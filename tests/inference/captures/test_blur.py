from dataclasses import replace

import cv2
import numpy as np
import pytest
from capturing import seen

from handcue.inference import Box, Hand, HandcueError, Person, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.blur import blur_faces
from handcue.inference.captures.capture import Entry, Moment, Record, Role
from handcue.inference.io.pictures import decode_picture

DETAIL = cv2.resize(np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8), (320, 240), interpolation=0)
FINGERS = [(60 + 15 * finger, 170 - 20 * joint) for finger in range(5) for joint in range(1, 5)]
HAND = Hand(Box(50, 80, 130, 200), "none", "", 0.5, {"peace": 0.5}, joints=((90, 190), *FINGERS))
HEAD = Person(0, Box(140, 20, 240, 140))
FILES = captures.encode(Moment((DETAIL,) * 4, ((HAND,),) * 4), "", person="ana")


def blurred(result, label="none", drift=0, files=FILES):
    """In a mirror image, the hands are found again with their joints off by `drift` pixels."""
    plain = decode_picture(FILES["0.jpg"], "")

    def look(picture):
        if np.array_equal(picture, plain):
            return result
        margin = (picture.shape[1] - plain.shape[1]) // 2
        joints = [(plain.shape[1] + margin - x, y + margin + drift) for x, y in HAND.joints]
        return Result((replace(HAND, joints=joints),))

    return blur_faces(look, Entry.new(Role.SAMPLE, label), files)


def is_sharp(files, name, part=np.s_[:]):
    return np.abs(np.diff(decode_picture(files[name], name)[part].astype(int), axis=1)).max() > 60


@pytest.mark.parametrize("people", [(HEAD,), ()], ids=["face found", "face missed"])
def test_only_the_hand_stays_sharp(people):
    files = blurred(Result((HAND,), people=people), "peace")
    for name in captures.FRAME_FILES:
        assert is_sharp(files, name, np.s_[120:160, 70:110]) and not is_sharp(files, name, np.s_[:, 150:])
    assert is_sharp(FILES, captures.HAND, np.s_[:20]) and not is_sharp(files, captures.HAND, np.s_[:20])
    record = Record.decode(files[captures.RECORD], "")
    assert record.blurred and (record.person, record.box) == ("ana", HAND.box)


@pytest.mark.parametrize(
    ("result", "drift"),
    [(Result(), 0), (Result((HAND,), people=(Person(0, Box(40, 70, 150, 210)),)), 0), (Result((HAND,)), 30)],
    ids=["hand not found again", "on a head", "another shape in the mirror"],
)
@pytest.mark.parametrize("label", ["peace", "none"])
def test_a_capture_whose_hand_is_in_doubt_is_named_and_left_out(result, drift, label):
    with pytest.raises(HandcueError, match=f"{label}/.*left out"):
        blurred(result, label, drift)


def test_a_second_hand_that_is_blurred_loses_its_box():
    files = captures.encode(Moment((DETAIL,) * 4, ((HAND, replace(HAND, box=HEAD.head)),) * 4), "")
    record = Record.decode(blurred(Result((HAND,)), files=files)[captures.RECORD], "")
    assert record.boxes == [[HAND.box]] * 4


def test_the_shipped_model_keeps_a_drawn_hand(recognizer):
    files = blur_faces(recognizer.look, Entry.new(Role.SAMPLE, "peace"), captures.encode(seen("peace"), ""))
    assert [one.gesture for one in recognizer.look(decode_picture(files["3.jpg"], "")).reactions] == ["peace"]
