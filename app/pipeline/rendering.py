"""The way of a frame for a recording: the live steps, one after another, on the recording's own clock."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, NoReturn

import cv2
import numpy as np

from handcue.app.reactions.compositing.compositor import Compositor
from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.reactions import Reactions
from handcue.app.settings import Settings
from handcue.app.sources.frame import i420_planes
from handcue.inference import HandcueError, Recognizer, Result
from handcue.inference.geometry import Image
from handcue.inference.io.timeline import MAX_REPEAT_SECONDS, Frame

# A frame that stays for longer than this is repeated at that step, as a camera would see it, so that effects move.
LONG_FRAME_SECONDS, REPEAT_SECONDS = 0.21, 0.05


class Rendered(NamedTuple):
    i420: np.ndarray  # with one more row or column where a side is odd
    size_wh: tuple[int, int]
    seconds: float
    duration: float
    result: Result


def _fail(message: str) -> NoReturn:
    raise HandcueError(message)


def _timed(frames: Iterable[Frame]) -> Iterator[tuple[Image, float, float]]:
    """Pictures, each with its time and how long it stays."""

    def repeated(picture: Image, start: float, stays: float) -> Iterator[tuple[Image, float, float]]:
        count = round(min(stays, MAX_REPEAT_SECONDS) / REPEAT_SECONDS) if stays > LONG_FRAME_SECONDS else 1
        for number in range(count):
            passed = number * REPEAT_SECONDS
            yield picture, start + passed, REPEAT_SECONDS if number < count - 1 else stays - passed

    last, gap = None, 0.0
    for frame in frames:
        if last:
            yield from repeated(last[0], last[1].seconds, gap := frame.seconds - last[1].seconds)
        last = frame.to_bgr(), frame
    if last:
        yield from repeated(last[0], last[1].seconds, last[1].duration or gap)


class Painter:
    """Draws an overlay on whole frames, as the virtual camera has it. Nothing is drawn ahead or late."""

    def __init__(self, blur: bool = False) -> None:
        self._compositor, self._blur, self._is_loaded = Compositor(_fail), blur, False

    def paint(self, frame_bgr: Image, overlay: Overlay, seconds: float) -> np.ndarray:
        """In I420."""
        height, width = frame_bgr.shape[:2]
        even = cv2.copyMakeBorder(frame_bgr, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        planes, size_wh = i420_planes(i420 := cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)), even.shape[1::-1]
        behind = render_layer(overlay, size_wh, seconds, behind=True)
        if (behind or self._blur) and not self._is_loaded:
            self._compositor.load()
            self._is_loaded = True
        self._compositor.compose(planes, behind, self._blur, seconds)
        if front := render_layer(overlay, size_wh, seconds):
            front.lay_on_yuv(*planes)
        return i420


def rendered(frames: Iterable[Frame], recognizer: Recognizer, settings: Settings, blur: bool) -> Iterator[Rendered]:
    """What a meeting would see of each frame, at the size of the first."""
    seconds, size_wh, result = 0.0, None, Result()
    reactions, painter = Reactions(lambda: seconds), Painter(blur)
    reactions.configure(settings.effects, settings.two_hand_effects, settings.reduce_motion)
    for picture, seconds, duration in _timed(frames):
        size_wh = size_wh or picture.shape[1::-1]
        frame_bgr = picture if picture.shape[1::-1] == size_wh else cv2.resize(picture, size_wh)
        if recognizer.needs(seconds):
            reactions.take(result := recognizer.feed(frame_bgr, seconds), size_wh, seconds)
        yield Rendered(painter.paint(frame_bgr, reactions.overlay, seconds), size_wh, seconds, duration, result)
