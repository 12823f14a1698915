"""The black-and-white silhouette of what was not there when the background was taken."""

import math
from dataclasses import dataclass
from threading import Lock

import cv2
import numpy as np

from handcue.inference.geometry import Image, fitted, shrink

ROOM_WH = (400, 400)
SHADOW_DARKEST = 0.6  # a shadow keeps at least this share of the light
NOISE_TIMES, MIN_CHANGE = 3.4, 6.0  # a change counts from this many times the noise, and this many levels
SPECK, PINHOLE = 0.002, 0.0004  # a patch or a hole smaller than this share of the picture is noise
MOVED_PX, MOVED_COVER = 0.8, 0.75
_CLIPPED = 245
_TAPER = cv2.createHanningWindow((128, 96), cv2.CV_32F)
_NEAR = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Silhouette:
    mask: Image  # 0 or 255, of the frame's shape but smaller
    camera_moved: bool


def _without_specks(mask: Image) -> Image:
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    shares = [cv2.contourArea(outline, oriented=True) / mask.size for outline in outlines]  # a patch's is negative
    large = [outline for outline, share in zip(outlines, shares, strict=True) if not -SPECK <= share <= PINHOLE]
    return cv2.drawContours(np.zeros_like(mask), large, -1, (255,), cv2.FILLED)


def _tightened(mask: Image, change: Image) -> Image:
    """Blur spreads a strong edge. It truly lies where the change is half of that beside it."""
    rim = cv2.subtract(mask, cv2.erode(mask, _NEAR))
    return cv2.subtract(mask, cv2.bitwise_and(rim, cv2.compare(change, cv2.dilate(change, _NEAR) // 2, cv2.CMP_LT)))


def _tapered_grey(small: Image) -> np.ndarray:
    return cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), _TAPER.shape[::-1]) * _TAPER


class Background:
    """It never adapts, so a hand that is held still does not fade. Any thread may use it."""

    def __init__(self, frames_bgr: tuple[Image, ...]) -> None:
        self._size_wh = fitted(frames_bgr[0].shape[1::-1], ROOM_WH)
        self._room = np.mean([self._small(frame) for frame in frames_bgr], axis=0).round().astype(np.uint8)
        self._clipped = ((self._room >= _CLIPPED) * 255).astype(np.uint8)
        self._grey = _tapered_grey(self._room)
        self._lock = Lock()
        self._subtractor = cv2.createBackgroundSubtractorMOG2()
        self._subtractor.setNMixtures(1)
        self._subtractor.setVarInit(1)  # so that its threshold is in levels, squared
        self._subtractor.setShadowThreshold(SHADOW_DARKEST)
        self._subtractor.setShadowValue(0)
        self._subtractor.apply(self._room, learningRate=1)

    def subtract(self, frame_bgr: Image) -> Silhouette:
        small = self._small(frame_bgr)
        evened = self._at_the_rooms_exposure(small)
        difference = cv2.absdiff(evened, self._room)
        noise = 1.5 * float(np.percentile(difference[::9, ::9], 50) + 0.5)
        with self._lock:
            self._subtractor.setVarThreshold(max(NOISE_TIMES * noise, MIN_CHANGE) ** 2)
            changed = self._subtractor.apply(evened, learningRate=0)
        mask = cv2.medianBlur(_tightened(cv2.medianBlur(changed, 3), cv2.cvtColor(difference, cv2.COLOR_BGR2GRAY)), 3)
        mask = _without_specks(mask)
        return Silhouette(mask, cv2.countNonZero(mask) > MOVED_COVER * mask.size or self._has_shifted(small))

    def _small(self, frame_bgr: Image) -> Image:
        return cv2.GaussianBlur(shrink(frame_bgr, self._size_wh), (3, 3), 0.7)

    def _at_the_rooms_exposure(self, small: Image) -> Image:
        """Most of the picture is still the room, so the median ratio is the camera's gain."""
        now, then = (image[::8, ::8].reshape(-1, 3) + 0.5 for image in (small, self._room))
        usable = ((then > 20) & (then < _CLIPPED) & (now < _CLIPPED)).all(1)
        gains = np.median(now[usable] / then[usable], axis=0) if usable.any() else np.ones(3)
        expected = cv2.transform(self._room, np.diag(gains))
        expected = cv2.max(expected, cv2.bitwise_and(small, self._clipped))  # what was white may be any brighter
        return cv2.add(self._room, cv2.subtract(small, expected, dtype=cv2.CV_16S), dtype=cv2.CV_8U)

    def _has_shifted(self, small: Image) -> bool:
        shift, agreement = cv2.phaseCorrelate(self._grey, _tapered_grey(small))
        return math.hypot(*shift) > MOVED_PX or agreement < 0.12
