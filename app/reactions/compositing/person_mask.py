"""Keeps a mask of the people that fits the newest frame, and runs the segmenter only when it may no longer fit."""

from typing import NamedTuple

import cv2
import numpy as np

from handcue.app.reactions.compositing.yuv import halved, to_bgr
from handcue.inference.models.segmenter import Segmenter

CHANGED_LEVELS = 14  # of 255: a larger change of a pixel is movement, not noise
CHANGED_PIXELS = 12  # of 160 x 90, on the people's edge or outside them: with more, the mask is made anew
MAX_AGE_SECONDS = 0.3  # it is also made anew after this long, for changes too faint to count
MEMORY = 0.6  # the last mask's share in the new one where nothing moved, which keeps edges from flickering
SURE = 2.0  # a logit beyond this is surely a person, or surely the room
COLOUR_SAY = 4.0  # in logits: how far a pixel's own colour can move it to either side
FAINT_CONTRAST = 20.0  # in levels: where a person and the room differ by less, colour has little say
EDGE_SPAN = 3.0  # in logits, from all room to all person
CHOKE, STEEPNESS = 100.0, 2.2  # in levels of alpha: up to this is room, or a bright wall would show as a halo


class Matte(NamedTuple):
    """How much of each pixel is a person, from 0 to 255, at three sizes."""

    full: np.ndarray
    half: np.ndarray
    small: np.ndarray  # half the thumbnail's size


def mean_around(picture: np.ndarray, weights: np.ndarray, side: int) -> np.ndarray:
    """Each pixel's weighted mean of its neighbours. Where none has weight, their plain mean."""
    weights = weights + np.float32(1e-3)
    spread = cv2.merge([cv2.blur(weights, (side, side))] * 3)
    return cv2.divide(cv2.blur(cv2.multiply(picture, cv2.merge([weights] * 3), dtype=cv2.CV_32F), (side, side)), spread)


def _snapped(logits: np.ndarray, thumbnail: np.ndarray) -> np.ndarray:
    """Logits at the thumbnail's size, in which a doubtful pixel leans to the side whose nearby colour it has."""
    coarse = cv2.resize(halved(thumbnail), logits.shape[::-1])
    person, room = (mean_around(coarse, (side > SURE).astype(np.float32), 7) for side in (logits, -logits))
    fine = cv2.resize(logits, thumbnail.shape[1::-1])
    edge = np.flatnonzero(cv2.inRange(fine, np.array(-COLOUR_SAY), np.array(COLOUR_SAY)).view(bool))
    rows, columns = np.divmod(edge, fine.shape[1])
    cells = rows * logits.shape[0] // fine.shape[0] * logits.shape[1] + columns * logits.shape[1] // fine.shape[1]
    person, room = (colours.reshape(-1, 3).take(cells, 0) for colours in (person, room))
    contrast, offset = person - room, thumbnail.reshape(-1, 3).take(edge, 0) - (person + room) / 2
    lean = 2 * np.einsum("ij,ij->i", offset, contrast) / (np.einsum("ij,ij->i", contrast, contrast) + FAINT_CONTRAST**2)
    doubtful = fine.ravel()[edge]
    fine.ravel()[edge] = doubtful + lean.clip(-1, 1) * (COLOUR_SAY - abs(doubtful))
    return fine


def _matte(logits: np.ndarray, size_wh: tuple[int, int]) -> Matte:
    """Smoothing takes the steps out of the edge. It is then made steep again, a little inside the person."""
    small = cv2.addWeighted(logits, 255 / EDGE_SPAN, logits, 0, 127.5, dtype=cv2.CV_8U)
    half = cv2.resize(cv2.GaussianBlur(small, (3, 3), 0), (size_wh[0] // 2, size_wh[1] // 2))
    cv2.addWeighted(half, STEEPNESS, half, 0, -STEEPNESS * CHOKE, half)
    return Matte(cv2.pyrUp(half), half, halved(small))


class _Last(NamedTuple):
    seconds: float
    picture: np.ndarray  # half the thumbnail's size
    watched: np.ndarray  # all of it but the inside of people, where a change moves no edge
    logits: np.ndarray
    matte: Matte


class PersonMask:
    """One thread."""

    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._last: _Last | None = None

    def of(self, thumbnail: np.ndarray, size_wh: tuple[int, int], seconds: float) -> Matte:
        """For a frame of an even size."""
        picture, last, moved = halved(thumbnail), self._last, None
        if last and last.matte.full.shape[::-1] == size_wh and 0 <= seconds - last.seconds < 2 * MAX_AGE_SECONDS:
            moved = cv2.bitwise_not(
                cv2.inRange(cv2.absdiff(picture, last.picture), np.zeros(3, int), np.full(3, CHANGED_LEVELS))
            )
            if seconds - last.seconds < MAX_AGE_SECONDS and cv2.countNonZero(moved & last.watched) <= CHANGED_PIXELS:
                return last.matte
        self._last = None  # should the segmenter fail
        logits = self._segmenter.logits(to_bgr(thumbnail))
        if last and moved is not None:
            near_movement = cv2.resize(cv2.blur(moved, (5, 5)), logits.shape[::-1]) / np.float32(40)
            logits += MEMORY * (1 - near_movement).clip(0) * (last.logits - logits)
        matte = _matte(_snapped(logits, thumbnail), size_wh)
        watched = cv2.bitwise_not(cv2.erode(cv2.inRange(matte.small, np.array(255), np.array(255)), np.ones((5, 5))))
        self._last = _Last(seconds, picture, watched, logits, matte)
        return matte
