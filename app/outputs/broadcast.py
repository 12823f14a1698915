"""Keeps the virtual camera open while it is wanted, and sends it the picture with the reactions. Worker thread."""

import time
from collections.abc import Callable

from handcue.app.outputs.virtual_camera import VirtualCamera
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.renderer import paint_on_frame
from handcue.app.sources.camera import SIZE_WH
from handcue.inference import HandcueError
from handcue.inference.geometry import Image

RETRY_SECONDS = 3.0


class Broadcast:
    def __init__(self, report: Callable[[str, bool], None]) -> None:
        self._report = report
        self._camera: VirtualCamera | None = None
        self._next_try = 0.0

    def send(self, frame_bgr: Image | None, show: Overlay, wanted: bool) -> None:
        """Without a frame, black goes out: a last picture must not stay frozen in the meeting."""
        now = time.monotonic()
        if not wanted:
            self.close()
        elif now >= self._next_try:
            try:
                if self._camera is None:
                    self._camera = VirtualCamera(SIZE_WH if frame_bgr is None else frame_bgr.shape[1::-1])
                    self._report(self._camera.device, True)
                canvas = self._camera.canvas(frame_bgr)
                paint_on_frame(canvas, show, now)
                self._camera.send(canvas)
            except HandcueError as error:
                self.close()
                self._next_try = now + RETRY_SECONDS
                self._report(str(error), False)

    def close(self) -> None:
        if self._camera:
            self._camera.close()
        self._camera, self._next_try = None, 0
