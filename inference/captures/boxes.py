"""A user's changes to a capture's boxes. Each returns the files to replace, the record last."""

import math
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image, cut
from handcue.inference.io.pictures import decode_picture, encode_picture
from handcue.inference.results import Result

MIN_SIDE_PX = 8
SAME_PLACE = 0.5  # overlap of two boxes

Look = Callable[[Image], Result]  # a Recognizer's


def _apart(boxes: list[Box], box: Box) -> list[Box]:
    return [other for other in boxes if other.overlap(box) < SAME_PLACE]


def _changed(files: Files, frame: Image, look: Look, **fields: Any) -> Files:
    """With the picture and the scores of whichever hand now has the label."""
    old = Record.decode(files[captures.RECORD], "the capture")
    box = msgspec.structs.replace(old, **fields).pictured_box
    if box != old.pictured_box:
        there = (hand.scores for hand in look(frame).hands if box and hand.box.overlap(box) >= SAME_PLACE)
        fields["scores"] = captures.rounded(next(there, {}))
    hand = encode_picture(cut(frame, captures.hand_window(box, frame), captures.HAND_SIZE), captures.HAND)
    return {captures.HAND: hand, captures.RECORD: captures.amended(files[captures.RECORD], edited=True, **fields)}


def _opened(files: Files, name: object) -> tuple[Record, Image]:
    captures.check(files, name)
    return Record.decode(files[captures.RECORD], name), decode_picture(files[captures.FRAME_FILES[-1]], name)


def with_label_on(files: Files, box: Box, look: Look, name: object) -> Files:
    """On one of the last frame's boxes, or on a drawn one, which replaces those in its place."""
    record, frame = _opened(files, name)
    if box in record.candidates:
        others, passed_over = ([one for one in some if one != box] for some in (record.boxes[-1], record.passed_over))
    else:
        box = Box(*np.round(box.intersection(Box(0, 0, *frame.shape[1::-1])), 1).tolist())
        if min(box.width, box.height) < MIN_SIDE_PX:
            raise HandcueError(f"{name}: not changed, as a hand's box needs {MIN_SIDE_PX} pixels a side")
        others, passed_over = _apart(record.boxes[-1], box), _apart(record.passed_over, box)
    earlier = [sorted(boxes, key=lambda one: math.dist(one.centre, box.centre)) for boxes in record.boxes[:-1]]
    boxes, not_hands = [*earlier, [box, *others]], _apart(record.not_hands, box)
    return _changed(files, frame, look, boxes=boxes, passed_over=passed_over, not_hands=not_hands)


def with_no_hand(files: Files, look: Look, name: object) -> Files:
    """The labelled box is no hand, and the next takes the label. If none has it, those passed over are no hands."""
    record, frame = _opened(files, name)
    if (box := record.box) is None:
        if not record.passed_over:
            raise HandcueError(f"{name}: has no box to mark")
        return _changed(files, frame, look, passed_over=[], not_hands=record.not_hands + record.passed_over)
    boxes = [*(_apart(boxes, box) for boxes in record.boxes[:-1]), record.boxes[-1][1:]]
    return _changed(files, frame, look, boxes=boxes, not_hands=[*record.not_hands, box])
