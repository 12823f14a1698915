"""Draws the virtual camera's effects one frame ahead, on a thread of their own, so that no picture waits for them."""

import time
from collections.abc import Callable
from typing import NamedTuple

from handcue.app.pipeline.worker import Worker
from handcue.app.reactions.layer import Layer, render_layer
from handcue.app.reactions.overlay import Overlay
from handcue.app.sources.camera import RATE


class _Order(NamedTuple):
    overlay: Overlay
    size_wh: tuple[int, int]
    seconds: float


class Layers:
    """Its methods are for the output thread."""

    def __init__(self, on_error: Callable[[str], object], behind: bool = False) -> None:
        """It draws what is in front of people, or else what is behind them."""
        self._behind = behind
        self._worker: Worker[_Order] = Worker("effects", self._draw, on_error)
        self._drawn: tuple[_Order, Layer | None] | None = None
        self._ordered: _Order | None = None
        self._size_wh: tuple[int, int] | None = None

    def newest(self, overlay: Overlay, size_wh: tuple[int, int]) -> Layer | None:
        """The last one drawn, if it fits. Later ones are drawn at this size."""
        self._size_wh = size_wh
        if not overlay.is_visible(time.monotonic()):
            self.forget()
        drawn = self._drawn
        return drawn[1] if drawn and drawn[0].size_wh == size_wh else None

    def forget(self) -> None:
        self._drawn = self._ordered = None

    def prepare(self, overlay: Overlay) -> None:
        """Starts on the layer for the next frame. One that stands still is drawn once."""
        seconds, last = time.monotonic() + 1 / RATE, self._ordered
        if self._size_wh is None or not (last or overlay.is_visible(seconds)):
            return
        if not last or last[:2] != (overlay, self._size_wh) or overlay.is_animating(last.seconds):
            self._ordered = _Order(overlay, self._size_wh, seconds)
            self._worker.put(self._ordered)

    def close(self) -> None:
        self._worker.close()

    def _draw(self, order: _Order | None) -> None:
        if order:
            layer = render_layer(*order, self._behind)
            self._drawn = (order, layer) if self._ordered else None
