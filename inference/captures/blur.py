"""Hides the faces in a capture.

A face that a detector misses would be a leak. So everything is blurred, and only the shapes of hands are put back.
"""

import cv2
import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.captures.boxes import Look
from handcue.inference.captures.capture import Entry, Files, Record
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import GREY, Box, Image, fitted
from handcue.inference.io.pictures import decode_picture
from handcue.inference.results import Hand

BLUR_CELLS = 8  # along the picture's longer side; a face that fills its height gets about four across
FINGER_WIDTH = 0.2  # hand sizes, with a margin for the error of the joints
MAX_ON_HEAD = 0.6  # overlap with a head; with more, the hand may be a face that was taken for one
MARGINS = (0, 0.25)  # of the picture's width, around each mirror image in which a hand must be found again,
SAME_JOINTS = 0.12  # and with its joints within this many hand sizes, on average
SAME_HAND = 0.5  # overlap of the stored box with one that is found again
_PALM = [0, 1, 2, 5, 9, 13, 17]
_FINGERS = [[0, *range(first, first + 4)] for first in range(1, 21, 4)]


def _joints_in_mirror(look: Look, picture_bgr: Image, margin_share: float) -> list[np.ndarray]:
    """Of each hand in the mirror image, at their places in the picture."""
    width = picture_bgr.shape[1]
    margin = round(margin_share * width)
    framed = cv2.copyMakeBorder(picture_bgr, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=(GREY,) * 3)
    return [np.array(hand.joints) * (-1, 1) + (width + margin, -margin) for hand in look(cv2.flip(framed, 1)).hands]


def _has_joints(hand: Hand, joints: np.ndarray) -> bool:
    return np.linalg.norm(joints - hand.joints, axis=1).mean() < SAME_JOINTS * hand.box.side


def sure_hands(look: Look, picture_bgr: Image) -> list[Hand]:
    """Those that cannot well be part of a face. A nose that passes for a hand seldom does so twice in the same way."""
    result = look(picture_bgr)
    hands = [hand for hand in result.hands if all(hand.box.overlap(one.head) < MAX_ON_HEAD for one in result.people)]
    for margin in MARGINS:
        again = _joints_in_mirror(look, picture_bgr, margin) if hands else []
        hands = [hand for hand in hands if any(_has_joints(hand, joints) for joints in again)]
    return hands


def outlines(picture_bgr: Image, hands: list[Hand]) -> Image:
    """A mask that is 255 on the hands, drawn from their joints."""
    mask = np.zeros(picture_bgr.shape[:2], np.uint8)
    for hand in hands:
        joints, width = np.round(hand.joints).astype(np.int32), max(round(FINGER_WIDTH * hand.box.side), 1)
        cv2.fillConvexPoly(mask, palm := cv2.convexHull(joints[_PALM]), (255,))
        cv2.polylines(mask, [palm], True, (255,), width)
        cv2.polylines(mask, [joints[finger] for finger in _FINGERS], False, (255,), width)
    return mask


def _blurred(picture_bgr: Image, hands: list[Hand]) -> Image:
    size_wh = picture_bgr.shape[1], picture_bgr.shape[0]
    cells = cv2.resize(picture_bgr, fitted(size_wh, (BLUR_CELLS, BLUR_CELLS)), interpolation=cv2.INTER_AREA)
    smooth = cv2.resize(cells, size_wh, interpolation=cv2.INTER_CUBIC)
    return cv2.copyTo(picture_bgr, outlines(picture_bgr, hands), smooth)


def _kept(boxes: list[Box], hands: list[Hand]) -> list[Box]:
    """The boxes of the hands that stay sharp. Without the first, none: another would take its label."""
    kept = [box for box in boxes if any(box.overlap(hand.box) >= SAME_HAND for hand in hands)]
    return kept if kept[:1] == boxes[:1] else []


def blur_faces(look: Look, entry: Entry, files: Files) -> Files:
    """A capture whose labelled hand would be blurred too is refused, as it would mislead training."""
    record = Record.decode(files[captures.RECORD], entry.path)
    if record.blurred:
        return files
    pictures = [decode_picture(files[file], f"{entry.path}/{file}") for file in captures.FRAME_FILES]
    hands, box = [sure_hands(look, picture) for picture in pictures], record.box
    boxes = list(map(_kept, record.boxes, hands))
    if box and not boxes[-1]:
        raise HandcueError(f"{entry.path}: left out, as its hand cannot be kept sharp without risking a face")
    frames = captures.encode_frames(list(map(_blurred, pictures, hands)), box)
    return files | frames | {captures.RECORD: captures.amended(files[captures.RECORD], blurred=True, boxes=boxes)}
