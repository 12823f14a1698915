"""Names the pose in a black-and-white silhouette, as in HaCk."""

from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.runtime import Model, model_path

GESTURE_OF = {"fist": "fist", "l_shape": "l_shape", "ok": "ok", "palm": "hand_raise", "peace": "peace"}
SIZE = 64
MIN_SHARE, MAX_SHARE = 0.004, 0.85  # of the mask, that a hand covers
MIN_OF_WHITE = 0.5  # a hand is the greater part of what is white
HAND_CONTEXT = 1.5


def near_hand(mask: Image, box: Box | None) -> Image:
    """Without the body, if the hand's box is known."""
    if box is None:
        return mask
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box.square(HAND_CONTEXT))
    return part if (part := mask[y0:y1, x0:x1]).size else mask


def centred_hand(mask: Image) -> Image | None:
    """The largest patch alone, filling a square of SIZE. None if the mask is empty, full or only specks."""
    count, patches, stats, _ = cv2.connectedComponentsWithStats((mask > 127).astype(np.uint8))
    if count < 2:
        return None
    largest = 1 + int(stats[1:, cv2.CC_STAT_AREA].argmax())
    x, y, width, height, area = stats[largest].tolist()
    if not MIN_SHARE < area / mask.size < MAX_SHARE or area < MIN_OF_WHITE * stats[1:, cv2.CC_STAT_AREA].sum():
        return None
    side = round(1.1 * max(width, height))
    square, top, left = np.zeros((side, side), np.uint8), (side - height) // 2, (side - width) // 2
    square[top : top + height, left : left + width] = (patches[y : y + height, x : x + width] == largest) * 255
    return cv2.resize(square, (SIZE, SIZE), interpolation=cv2.INTER_AREA)


def _is_shapeless(hand: Image) -> bool:
    """A hand and its wrist are never convex, and never full of holes."""
    outlines = cv2.findContours((hand > 100).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines or np.count_nonzero(hand > 240) < 0.3 * np.count_nonzero(hand):
        return True
    outline = max(outlines, key=cv2.contourArea)
    return cv2.contourArea(outline) >= 0.975 * cv2.contourArea(cv2.convexHull(outline))


class MaskReader:
    def __init__(self, path: Path | None = None) -> None:
        self._model = Model(path or model_path(None, "masks"), "mask")

    def read(self, mask: Image, box: Box | None = None) -> tuple[str, float]:
        """The class, or NO_HAND, and its probability."""
        hand = centred_hand(near_hand(mask, box))
        if hand is None or _is_shapeless(hand):
            return NO_HAND, 1.0
        scores = self._model.run(image=hand[None, :, :, None])[0][0]
        return self._model.labels[scores.argmax()], float(scores.max())
