"""Gives each live frame its blur and the effects that play behind people."""

import time
from collections.abc import Callable
from threading import Thread

import cv2
import numpy as np

from handcue.app.pipeline.layers import Layers
from handcue.app.reactions.compositing.compositor import Compositor
from handcue.app.reactions.overlay import Overlay
from handcue.app.sources.frame import Frame, i420_planes


class StagedFrame(Frame):
    """It stays in I420, unless the window wants it or the virtual camera has another size."""

    def __init__(self, i420: np.ndarray, plain: Frame) -> None:
        super().__init__(i420, position=plain.position_seconds)
        self._i420, self.seconds = i420, plain.seconds

    def size_wh(self) -> tuple[int, int]:
        return self._i420.shape[1], len(self._i420) * 2 // 3

    def write_i420(self, i420: np.ndarray) -> None:
        if i420.shape == self._i420.shape:
            i420[:] = self._i420
        else:
            super().write_i420(i420)

    def _made_upright(self) -> np.ndarray:
        return cv2.cvtColor(self._i420, cv2.COLOR_YUV2BGRA_I420)


def needs_staging(overlay: Overlay, blur: bool) -> bool:
    return blur or overlay.has_depth(time.monotonic())


class Staging:
    """Output thread. The segmenter is loaded when it is first needed, on a thread of its own."""

    def __init__(self, on_error: Callable[[str], object]) -> None:
        self._compositor, self._layers = Compositor(on_error), Layers(on_error, behind=True)
        self._loader = Thread(target=self._compositor.load, name="handcue-segmenter", daemon=True)

    def stage(self, frame: Frame, overlay: Overlay, blur: bool) -> Frame:
        """The frame as others see it, but for what is drawn in front. The given one keeps its plain picture."""
        if not needs_staging(overlay, blur):
            self._layers.forget()
            return frame
        if self._loader.ident is None:
            self._loader.start()
        width, height = (max(side // 2 * 2, 2) for side in frame.size_wh())
        frame.write_i420(i420 := np.empty((height * 3 // 2, width), np.uint8))
        now = time.monotonic()
        overlay = overlay if overlay.has_depth(now) else Overlay()
        self._compositor.compose(i420_planes(i420), self._layers.newest(overlay, (width, height)), blur, now)
        self._layers.prepare(overlay)
        frame.staged = StagedFrame(i420, frame)
        return frame.staged

    def close(self) -> None:
        self._layers.close()
        if self._loader.is_alive():
            self._loader.join()
