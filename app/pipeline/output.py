"""The pipeline's output thread: it sends each frame to the virtual camera as soon as it arrives."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from handcue.app.outputs.broadcast import Broadcast, OutputStatus
from handcue.app.pipeline.controls import Controls
from handcue.app.pipeline.layers import Layers
from handcue.app.pipeline.staging import Staging
from handcue.app.sources.frame import DamagedFrame, Frame

HOLD_SECONDS = 4  # the last picture stays while cameras are changed; it must not stay frozen in the meeting
# With no new frame, the picture is sent again after this long: while an effect plays, and otherwise.
ANIMATING_SECONDS, IDLE_SECONDS = 0.05, 0.25


class Output:
    def __init__(self, report: Callable[[OutputStatus], object], on_error: Callable[[str], object]) -> None:
        self._broadcast, self._layers, self._staging = Broadcast(report), Layers(on_error), Staging(on_error)
        self._held: Frame | None = None

    def send(self, frame: Frame | None, controls: Controls, is_black: bool) -> float | None:
        """Returns how soon to call it again without a frame."""
        if controls.output_device is None or controls.source is None:
            self._held = None
            self._broadcast.close()
            return None
        now, has_picture = time.monotonic(), controls.is_playing and not is_black and not controls.is_withheld
        held = frame or self._held
        shown = held if held and has_picture and now - held.seconds < HOLD_SECONDS else None
        if shown or not has_picture or self._broadcast.is_open:  # else it opens at the size of the first frame
            layer_for = partial(self._layers.newest, controls.overlay)
            try:
                staged = shown and self._staging.stage(shown, controls.overlay, controls.blur)
                self._broadcast.send(controls.output_device, staged, controls.source.expected_wh, layer_for)
                self._held = shown
            except DamagedFrame:
                pass
            self._layers.prepare(controls.overlay)
        return ANIMATING_SECONDS if controls.overlay.is_animating(now) else IDLE_SECONDS

    def stage_for_window(self, frame: Frame, controls: Controls) -> None:
        """Unless that was done as it was sent."""
        if controls.view_wh and frame.staged is None:
            with suppress(DamagedFrame):
                self._staging.stage(frame, controls.overlay, controls.blur)

    def close(self) -> None:
        self._broadcast.close()
        self._layers.close()
        self._staging.close()
