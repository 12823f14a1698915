"""The two threads behind the window: one reads the source, one recognises and feeds the outputs."""

import time
from dataclasses import dataclass, replace
from threading import Event, Thread

import cv2
from PySide6.QtCore import QObject, Signal

from handcue.app.outputs.broadcast import Broadcast
from handcue.app.pipeline.latest import Latest
from handcue.app.reactions.overlay import Overlay
from handcue.app.sources.camera import SILENT_SECONDS
from handcue.app.sources.feed import Fault, Frame, feed
from handcue.app.sources.source import Source
from handcue.inference import Hand, Recognizer, Result
from handcue.inference.background import Background, Silhouette
from handcue.inference.captures.capture import Moment
from handcue.inference.geometry import Image, fitted, shrink
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import Person
from handcue.inference.ring import FRAMES, Pace, Ring

TICK_SECONDS = 0.25
JOIN_SECONDS = 2


@dataclass(frozen=True)
class Controls:
    """What the GUI thread asks of the worker."""

    recognizing: bool = False
    broadcasting: bool = False
    show: Overlay = Overlay()  # noqa: RUF009 - frozen
    view_wh: tuple[int, int] | None = None  # None while nobody can see the window
    background: Background | None = None


@dataclass(frozen=True)
class Preview:
    mirrored_bgra: Image  # at the view's size
    frame_wh: tuple[int, int]
    hands: tuple[Hand, ...]
    silhouette: Silhouette | None
    people: tuple[Person, ...] = ()
    position_seconds: float = 0  # in a file that loops


class Pipeline(QObject):
    """Its methods are for the GUI thread, and its signals arrive there."""

    preview_ready = Signal()
    looked = Signal(Result, Moment, float)  # ten times a second
    fault_changed = Signal(str)  # empty once frames flow again
    broadcast_changed = Signal(str, bool)  # the device's name and True, or why there is none

    def __init__(self, recognizer: Recognizer) -> None:
        super().__init__()
        self.controls = Controls()
        self.previews: Latest[Preview] = Latest()
        self._recognizer = recognizer
        self._frames: Latest[Frame | Fault] = Latest()
        self._closing, self._stop_source = Event(), Event()
        self._reader: Thread | None = None
        self._ring: Ring[tuple[Image, tuple[Hand, ...]]] = Ring()
        self._pace, self._fault = Pace(), ""
        self._worker = Thread(target=self._work, name="handcue-worker", daemon=True)
        self._worker.start()

    def set_view(self, view_wh: tuple[int, int] | None) -> None:
        """The size of the previews, in device pixels. None while nobody can see them."""
        self.controls = replace(self.controls, view_wh=view_wh)

    def set_background(self, background: Background | None) -> None:
        self.controls = replace(self.controls, background=background)

    def set_personalization(self, personalization: Personalization) -> None:
        self._recognizer.lessons = personalization

    def play(self, source: Source) -> None:
        self._stop_source.set()
        self._stop_source = Event()
        arguments = (source, self._stop_source, self._reader)
        self._reader = Thread(target=self._read, args=arguments, name="handcue-source", daemon=True)
        self._reader.start()

    def close(self) -> None:
        self._stop_source.set()
        self._closing.set()
        self._frames.close()
        for thread in filter(None, (self._worker, self._reader)):
            thread.join(JOIN_SECONDS)

    def _read(self, source: Source, stop: Event, earlier: Thread | None) -> None:
        if earlier:
            earlier.join(JOIN_SECONDS)  # it may hold the same camera
        for event in feed(source, stop):
            if not stop.is_set():
                self._frames.put(event)

    def _work(self) -> None:
        broadcast, heard = Broadcast(self.broadcast_changed.emit), time.monotonic()
        try:
            while not self._closing.is_set():
                event, controls, now = self._frames.take(TICK_SECONDS), self.controls, time.monotonic()
                if isinstance(event, Frame):
                    heard = now
                    self._set_fault("")
                    broadcast.send(event.bgr, controls.show, controls.broadcasting)
                    self._process(event, controls)
                    continue
                if event:
                    self._set_fault(event.message)
                elif not self._fault and now - heard > 2 * SILENT_SECONDS:  # stuck inside the driver
                    self._set_fault("The camera does not answer. Unplug it, and plug it in again.")
                if self._fault:
                    broadcast.send(None, controls.show, controls.broadcasting)
        finally:
            broadcast.close()

    def _set_fault(self, message: str) -> None:
        if message != self._fault:
            self._fault = message
            self.fault_changed.emit(message)

    def _look(self, frame: Frame, recognizing: bool) -> None:
        result = self._recognizer.feed(*frame) if recognizing else Result()
        newest = frame.bgr, result.hands
        earlier = self._ring.before(frame.seconds) if self._ring else [newest] * (FRAMES - 1)
        self._ring.push(newest, frame.seconds)
        alike = [old if old[0].shape == frame.bgr.shape else newest for old in earlier]
        frames, hands = zip(*alike, newest, strict=True)
        self.looked.emit(result, Moment(frames, hands), frame.seconds)

    def _process(self, frame: Frame, controls: Controls) -> None:
        if self._pace.is_due(frame.seconds):
            self._look(frame, controls.recognizing)
        if controls.view_wh:
            frame_wh = frame.bgr.shape[1], frame.bgr.shape[0]
            view = cv2.cvtColor(shrink(frame.bgr, fitted(frame_wh, controls.view_wh)), cv2.COLOR_BGR2BGRA)
            silhouette = controls.background.subtract(frame.bgr) if controls.background else None
            _, hands = self._ring.newest
            if self.previews.put(Preview(cv2.flip(view, 1, view), frame_wh, hands, silhouette)):
                self.preview_ready.emit()
