"""The way of a frame: from the source to the virtual camera, and then to the recognizer and the window.

Each step has a thread and takes only the newest frame, so a later step cannot hold up an earlier one.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Event, Thread

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from handcue.app.outputs.broadcast import OutputStatus
from handcue.app.pipeline.controls import Controls
from handcue.app.pipeline.output import Output
from handcue.app.pipeline.recognition import Preview, Recognition
from handcue.app.pipeline.staging import needs_staging
from handcue.app.pipeline.worker import JOIN_SECONDS, Latest, Worker
from handcue.app.reactions.overlay import Overlay
from handcue.app.sources.feed import Fault, feed
from handcue.app.sources.frame import DamagedFrame, Frame
from handcue.app.sources.source import Source
from handcue.inference import Options, Recognizer, Result
from handcue.inference.background import Background
from handcue.inference.captures.capture import Moment
from handcue.inference.personalization.personalization import Personalization

STUCK_SECONDS = 10  # a source that gives neither a frame nor a fault for so long hangs in its driver
MAX_WAITING_LOOKS = 5  # each holds frames, so they must not pile up while the GUI thread is stalled


class Pipeline(QObject):
    """Its methods are for the GUI thread, and its signals arrive there."""

    preview_ready = Signal()
    looked = Signal(Result, Moment, float)  # five to ten times a second, unless paused
    fault_changed = Signal(str)  # why there is no picture or no recognition; empty once both work
    output_changed = Signal(OutputStatus)
    view_changed = Signal()
    warning = Signal(str)
    _faults_changed = Signal()
    _look_done = Signal(Result, Moment, float)

    def __init__(self, is_camera_off: Callable[[], bool]) -> None:
        """`is_camera_off` is asked before each frame is sent: another copy may have switched it."""
        super().__init__()
        self.controls, self._is_camera_off = Controls(), is_camera_off
        self.previews: Latest[Preview] = Latest()
        self._faults = {"source": "", "recognition": ""}
        self._faults_changed.connect(self._report_fault, Qt.ConnectionType.QueuedConnection)
        self._look_done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._looks_sent = self._looks_delivered = 0  # each is written by one thread
        self._reader: Thread | None = None
        self._stop_source, self._heard = Event(), 0.0
        self._watchdog = QTimer(self, interval=2000)
        self._watchdog.timeout.connect(self._check_source)
        self._recognition = Recognition(self._hand_over, partial(self._set_fault, "recognition"))
        self._output = Output(self.output_changed.emit, self.warning.emit)
        self._looking: Worker[Frame] = Worker("recognition", self._look, self.warning.emit)
        self._sending: Worker[Frame] = Worker("output", self._send, self.warning.emit, self._output.close)

    def play(self, source: Source, is_playing: bool = True, is_withheld: bool = False) -> None:
        """If it is not playing, its device is released. If it is withheld, the virtual camera gets black."""
        self._stop_source.set()
        self._heard = now = time.monotonic()
        self.controls = replace(
            self.controls, source=source, is_playing=is_playing, is_withheld=is_withheld, started=now
        )
        self._watchdog.stop()
        self.previews.take()
        for part in self._faults:
            self._set_fault(part, "")
        if is_playing:
            self._stop_source = Event()
            arguments = (source, self._stop_source, self._reader)
            self._reader = Thread(target=self._read, args=arguments, name="handcue-source", daemon=True)
            self._reader.start()
            self._watchdog.start()
        self._sending.wake()

    def set_output(self, device: str | None) -> None:
        """The virtual camera's device: empty for the best, and None for none."""
        if device != self.controls.output_device:
            self.controls = replace(self.controls, output_device=device)
            self._sending.wake()

    def set_recognizer(self, recognizer: Recognizer | None, options: Options, keeps_history: bool) -> None:
        """From now on, only the pipeline may call it. None pauses recognition."""
        self.controls = replace(self.controls, recognizer=recognizer, options=options, keeps_history=keeps_history)

    def set_personalization(self, personalization: Personalization | None) -> None:
        """Recognition waits while there is none."""
        self.controls = replace(self.controls, personalization=personalization)

    def set_overlay(self, overlay: Overlay) -> None:
        self.controls = replace(self.controls, overlay=overlay)

    def set_blur(self, blur: bool) -> None:
        if blur != self.controls.blur:
            self.controls = replace(self.controls, blur=blur)
            self._sending.wake()

    def set_view(self, view_wh: tuple[int, int] | None, every_frame: bool = True) -> None:
        """The previews' size in device pixels, or None while nobody can see them.

        Without `every_frame`, they come at 15 a second unless an effect plays.
        """
        self.controls = replace(self.controls, view_wh=view_wh, previews_every_frame=every_frame)
        self.view_changed.emit()

    def set_background(self, background: Background | None) -> None:
        self.controls = replace(self.controls, background=background)

    def close(self) -> None:
        self.blockSignals(True)
        self._watchdog.stop()
        self._stop_source.set()
        self._sending.close()
        self._looking.close()
        if self._reader:
            self._reader.join(JOIN_SECONDS)

    def _check_source(self) -> None:
        if time.monotonic() - self._heard > STUCK_SECONDS:
            self._set_fault("source", "The camera does not answer. Unplug it, and plug it in again.")

    def _report_fault(self) -> None:
        self.fault_changed.emit(self._faults["source"] or self._faults["recognition"])

    def _set_fault(self, part: str, message: str) -> None:
        """Any thread."""
        if message != self._faults[part]:
            self._faults[part] = message
            self._faults_changed.emit()
            self._sending.wake()

    def _read(self, source: Source, stop: Event, earlier: Thread | None) -> None:
        """Source thread."""
        if earlier:
            earlier.join(JOIN_SECONDS)  # it may hold the same camera
        for event in feed(source, stop):
            if stop.is_set():
                continue
            self._heard = time.monotonic()
            self._set_fault("source", event.message if isinstance(event, Fault) else "")
            if isinstance(event, Frame):
                controls = self.controls
                event.is_for_window = controls.view_wh is not None
                is_staged = event.is_for_window and needs_staging(controls.overlay, controls.blur)
                (self._sending.put if is_staged or controls.output_device is not None else self._pass_on)(event)

    def _send(self, frame: Frame | None) -> float | None:
        """Output thread."""
        controls = self.controls
        frame = frame if frame and frame.seconds >= controls.started else None
        try:
            return self._output.send(frame, controls, bool(self._faults["source"]) or self._is_camera_off())
        finally:
            if frame:
                self._output.stage_for_window(frame, controls)
                self._pass_on(frame)

    def _pass_on(self, frame: Frame) -> None:
        if Recognition.wants(frame, self.controls):
            self._looking.put(frame)

    def _look(self, frame: Frame | None) -> None:
        """Recognition thread."""
        controls = self.controls
        if frame and frame.seconds >= controls.started:
            with suppress(DamagedFrame):
                self._recognition.look(frame, controls)
                preview = self._recognition.preview(frame, controls)
                if preview and controls.started == self.controls.started and self.previews.put(preview):
                    self.preview_ready.emit()

    def _hand_over(self, result: Result, moment: Moment, seconds: float) -> None:
        """Recognition thread."""
        if result.reactions or self._looks_sent - self._looks_delivered < MAX_WAITING_LOOKS:
            self._looks_sent += 1
            self._look_done.emit(result, moment, seconds)

    def _deliver(self, result: Result, moment: Moment, seconds: float) -> None:
        self._looks_delivered += 1
        if seconds >= self.controls.started:
            self.looked.emit(result, moment, seconds)
