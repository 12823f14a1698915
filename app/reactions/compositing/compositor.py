"""Blurs the room, and lays effects on it behind the people. The live picture and `handcue render` both use it."""

from collections.abc import Callable

import cv2
import numpy as np

from handcue.app.reactions.compositing.person_mask import Matte, PersonMask, mean_around
from handcue.app.reactions.compositing.yuv import Planes, enlarge, halved, thumbnail
from handcue.app.reactions.layer import Layer, blend
from handcue.app.support.errors import explain
from handcue.inference.models.segmenter import Segmenter

BLUR_SIDE = 5  # of 80 x 45 pixels: wide enough that no face or writing in the room can be made out
RIM_SIDE = 7  # of 160 x 90 pixels: how far an effect's light reaches in from a person's edge
RIM_STRENGTH = 1.5


def _blurred_room(small: np.ndarray, matte: Matte | None) -> np.ndarray:
    """The people are left out of it, or their colours would spread around them as a halo."""
    tiny = halved(halved(small))
    people = np.zeros(tiny.shape[:2], np.uint8) if matte is None else halved(cv2.dilate(matte.small, np.ones((3, 3))))
    room = mean_around(tiny, (255 - people) / np.float32(255), BLUR_SIDE)
    return cv2.pyrUp(cv2.convertScaleAbs(cv2.blur(room, (3, 3))))


def _light_edges(planes: Planes, matte: Matte, light: np.ndarray) -> None:
    near_room = cv2.blur(255 - matte.small, (RIM_SIDE, RIM_SIDE))
    rim = cv2.resize(light, near_room.shape[::-1]) * (near_room * np.float32(RIM_STRENGTH / 255))[..., None]
    y, u, v = (np.empty_like(plane) for plane in planes)
    enlarge(cv2.convertScaleAbs(rim.clip(-127, 127), beta=128), (y, u, v))
    for plane, shift in zip(planes, (y, u, v), strict=True):
        cv2.addWeighted(plane, 1, shift, 1, -128, plane)


class Compositor:
    """It fails closed: until the segmenter is loaded, and when it fails, everything counts as room to be blurred."""

    def __init__(self, on_error: Callable[[str], object]) -> None:
        self._on_error, self._told = on_error, ""
        self._mask: PersonMask | None = None

    def load(self) -> None:
        """Any thread. It takes longer than a frame lasts."""
        try:
            self._mask = PersonMask(Segmenter())
        except Exception as error:
            self._tell(error)

    def compose(self, planes: Planes, behind: Layer | None, blur: bool, seconds: float) -> None:
        """In place, on one thread. `behind` has the shapes that play behind people."""
        if not (behind or blur):
            return
        matte = self._matte(small := thumbnail(planes), planes[0].shape[::-1], seconds)
        if matte is None:
            if blur:
                enlarge(_blurred_room(small, None), planes)
            return
        x, y, width, height = cv2.boundingRect(matte.half)
        windows = [np.s_[step * y : step * (y + height), step * x : step * (x + width)] for step in (2, 1, 1)]
        alphas = [alpha[window] for alpha, window in zip((matte.full, matte.half, matte.half), windows, strict=True)]
        lit = planes
        if behind:
            _light_edges(lit := (planes[0].copy(), planes[1].copy(), planes[2].copy()), matte, behind.light)
        people = [cv2.multiply(p[w], a, scale=1 / 255) for p, w, a in zip(lit, windows, alphas, strict=True) if width]
        if blur:
            enlarge(_blurred_room(small, matte), planes)
        if behind:
            behind.lay_on_yuv(*planes)
        for person, plane, window, alpha in zip(people, planes, windows, alphas, strict=False):
            blend(plane[window], person, ~alpha)

    def _matte(self, small: np.ndarray, size_wh: tuple[int, int], seconds: float) -> Matte | None:
        try:
            return self._mask.of(small, size_wh, seconds) if self._mask else None
        except Exception as error:
            self._tell(error)
            return None

    def _tell(self, error: Exception) -> None:
        if (message := f"People cannot be told from their room. {explain(error)}") != self._told:
            self._told = message
            self._on_error(message)
