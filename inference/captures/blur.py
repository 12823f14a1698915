"""Hides the faces in a capture.

A face that a detector misses would be a leak. So everything is blurred, and only the shapes of hands are put back.
"""

from collections.abc import Callable

import cv2
import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image, fitted
from handcue.inference.gestures import NONE
from handcue.inference.io.pictures import decode_picture
from handcue.inference.results import Hand, Result

BLUR_CELLS = 12  # along the picture's longer side; a face that fills its height gets about five across
FINGER_WIDTH = 0.2  # of the hand's size, with a margin for the error of the joints
MAX_ON_HEAD = 0.6  # overlap with a head; with more, the hand may be a face that was taken for one
SAME_HAND = 0.5  # overlap of the stored box with one that is found again
_PALM = [0, 1, 2, 5, 9, 13, 17]
_FINGERS = [[0, *range(first, first + 4)] for first in range(1, 21, 4)]


def _hands_clear_of_heads(result: Result) -> list[Hand]:
    heads = [person.head for person in result.people]
    return [hand for hand in result.hands if hand.joints and all(hand.box.overlap(h) < MAX_ON_HEAD for h in heads)]


def sharp_mask(picture_bgr: Image, result: Result) -> Image:
    """255 within the outlines of the hands, which are drawn from their joints."""
    mask = np.zeros(picture_bgr.shape[:2], np.uint8)
    for hand in _hands_clear_of_heads(result):
        joints, width = np.round(hand.joints).astype(np.int32), max(round(FINGER_WIDTH * hand.box.side), 1)
        cv2.fillConvexPoly(mask, palm := cv2.convexHull(joints[_PALM]), (255,))
        cv2.polylines(mask, [palm], True, (255,), width)
        cv2.polylines(mask, [joints[finger] for finger in _FINGERS], False, (255,), width)
    return mask


def _blurred(picture_bgr: Image, result: Result) -> Image:
    size_wh = picture_bgr.shape[1], picture_bgr.shape[0]
    cells = cv2.resize(picture_bgr, fitted(size_wh, (BLUR_CELLS, BLUR_CELLS)), interpolation=cv2.INTER_AREA)
    smooth = cv2.resize(cells, size_wh, interpolation=cv2.INTER_CUBIC)
    return cv2.copyTo(picture_bgr, sharp_mask(picture_bgr, result), smooth)


def blur_faces(look: Callable[[Image], Result], entry: Entry, files: Files) -> Files:
    """`look` is a Recognizer's. A gesture whose hand would be blurred too is refused: it would mislead training."""
    record = Record.decode(files[captures.RECORD], entry.path)
    if record.blurred:
        return files
    pictures = [decode_picture(files[file], f"{entry.path}/{file}") for file in captures.FRAME_FILES]
    results, box = list(map(look, pictures)), record.box
    if entry.label != NONE and box and all(box.overlap(h.box) < SAME_HAND for h in _hands_clear_of_heads(results[-1])):
        raise HandcueError(f"{entry.path}: left out, as its hand cannot be kept sharp without risking a face")
    frames = captures.encode_frames(list(map(_blurred, pictures, results)), box)
    return files | frames | {captures.RECORD: captures.amended(files[captures.RECORD], blurred=True)}
