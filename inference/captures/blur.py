"""Hides the faces in a capture.

A face that a detector misses would be a leak. So everything is blurred, and only the shapes of hands are put back.
"""

from collections.abc import Callable

import cv2
import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image, fitted
from handcue.inference.gestures import NONE
from handcue.inference.io.pictures import decode_picture
from handcue.inference.results import Hand, Result

BLUR_CELLS = 12  # along the picture's longer side; a face that fills its height gets about five across
FINGER_WIDTH = 0.2  # of the hand's size, with a margin for the error of the joints
MAX_ON_HEAD = 0.6  # of a hand's box; with more, it may be a face that was taken for a hand
_PALM = [0, 1, 2, 5, 9, 13, 17]
_FINGERS = [[0, *range(first, first + 4)] for first in range(1, 21, 4)]


def _hands_clear_of_heads(result: Result) -> list[Hand]:
    heads = [person.head for person in result.people]
    return [hand for hand in result.hands if hand.joints and all(hand.box.overlap(h) < MAX_ON_HEAD for h in heads)]


def _all_but(hands: list[Hand], picture_bgr: Image) -> Image:
    size_wh = picture_bgr.shape[1], picture_bgr.shape[0]
    cells = cv2.resize(picture_bgr, fitted(size_wh, (BLUR_CELLS, BLUR_CELLS)), interpolation=cv2.INTER_AREA)
    sharp = np.zeros(picture_bgr.shape[:2], np.uint8)
    for hand in hands:
        joints, width = np.round(hand.joints).astype(np.int32), max(round(FINGER_WIDTH * hand.box.side), 1)
        cv2.fillConvexPoly(sharp, palm := cv2.convexHull(joints[_PALM]), (255,))
        cv2.polylines(sharp, [palm, *(joints[finger] for finger in _FINGERS)], False, (255,), width)
    return cv2.copyTo(picture_bgr, sharp, cv2.resize(cells, size_wh, interpolation=cv2.INTER_CUBIC))


def blur_faces(look: Callable[[Image], Result], entry: Entry, files: Files) -> Files:
    """`look` is a Recognizer's. A gesture whose hand would be blurred too is refused: it would mislead training."""
    record = Record.decode(files[captures.RECORD], entry.path)
    if record.blurred:
        return files
    frames = []
    for file in captures.FRAME_FILES:
        hands = _hands_clear_of_heads(look(picture := decode_picture(files[file], f"{entry.path}/{file}")))
        frames.append(_all_but(hands, picture))
    if entry.label != NONE and record.box and not any(_is_same(hand.box, record.box) for hand in hands):
        raise HandcueError(f"{entry.path}: left out, as its hand cannot be kept sharp without risking a face")
    amended = captures.amended(files[captures.RECORD], blurred=True)
    return files | captures.encode_frames(frames, record.box) | {captures.RECORD: amended}


def _is_same(first: Box, second: Box) -> bool:
    return first.overlap(second) > 0.5
