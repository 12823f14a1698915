"""Tells a picture or a statue in the room from a living hand, which never keeps perfectly still."""

import math
from collections.abc import Collection, Iterable, Mapping

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image, cut

_TAPER = cv2.createHanningWindow((CONFIG.scenery.patch_px,) * 2, cv2.CV_32F)


def _patch(frame_bgr: Image, box: Box) -> np.ndarray:
    grey = cv2.cvtColor(cut(frame_bgr, box.square(), CONFIG.scenery.patch_px), cv2.COLOR_BGR2GRAY)
    return (grey - np.float32(grey.mean())) * _TAPER


def _sample(frame_bgr: Image) -> Image:
    return cv2.resize(frame_bgr, (32, 18), interpolation=cv2.INTER_NEAREST)


def _light(sample: Image) -> float:
    return sum(cv2.mean(sample)) + 1


class Scenery:
    """Compares hands with the stream's first frame, so a picture that someone walks past is still known afterwards."""

    def __init__(self, frame_bgr: Image) -> None:
        self._take(frame_bgr, ())
        self._pinned_since: dict[int, float] = {}  # by hand
        self._alive_at: dict[int, float] = {}
        self._sampled_at = -math.inf

    def _take(self, frame_bgr: Image, living: Iterable[Box]) -> None:
        """Where a living hand is, the earlier frame stays."""
        first = frame_bgr.copy()
        for box in living:
            x0, y0, x1, y1 = (max(int(edge), 0) for edge in box.square(1.2))
            first[y0:y1, x0:x1] = self._first[y0:y1, x0:x1]
        self._first: Image = first
        self._first_sample = _sample(frame_bgr)
        self._light = _light(self._first_sample)
        self._known: list[Box] = []

    def among(
        self, hands: Mapping[int, Box], frame_bgr: Image, seconds: float, watched: Collection[int] = ()
    ) -> set[int]:
        """Those of the hands that are scenery. None are, while the stream repeats one picture.

        A hand that is `watched`, as it may soon fire, is compared in every frame.
        """
        limits = CONFIG.scenery
        alive = {
            key: at for key, at in self._alive_at.items() if seconds - at < limits.alive_seconds and key not in watched
        }
        unsure = hands.keys() - alive
        if unsure or seconds - self._sampled_at >= limits.light_seconds:
            sample, self._sampled_at = _sample(frame_bgr), seconds
            if abs((gain := _light(sample) / self._light) - 1) > limits.light_change:
                self._take(frame_bgr, [box for key, box in hands.items() if self._lives(key, frame_bgr, box, gain)])
            if cv2.norm(sample, self._first_sample, cv2.NORM_L1) < limits.identical_levels * sample.size:
                hands, unsure = {}, set()
        pinned = {key for key in unsure if self._is_pinned(frame_bgr, hands[key])}
        self._alive_at = dict.fromkeys(hands.keys() - pinned, seconds) | alive
        self._pinned_since = {key: self._pinned_since.get(key, seconds) for key in pinned}
        for key, since in self._pinned_since.items():
            if seconds - since >= limits.certain_seconds and not self._is_known(hands[key]):
                self._known.append(hands[key])
        return pinned

    def _lives(self, key: int, frame_bgr: Image, box: Box, gain: float) -> bool:
        """Now that the light has changed by `gain`. A hand that is new may be a picture that was too dark to see."""
        if key in self._alive_at or key in self._pinned_since:
            return key in self._alive_at
        return gain < CONFIG.scenery.legible_gain and not self._is_pinned(frame_bgr, box)

    def _is_known(self, box: Box) -> bool:
        return any(box.overlap(known) > CONFIG.tracking.same_hand_overlap for known in self._known)

    def _is_pinned(self, frame_bgr: Image, box: Box) -> bool:
        limits = CONFIG.scenery
        shift, agreement = cv2.phaseCorrelate(_patch(self._first, box), _patch(frame_bgr, box))
        most = limits.wobble_px if self._is_known(box) else limits.max_shift_px
        return agreement >= limits.min_agreement and math.hypot(*shift) <= most
