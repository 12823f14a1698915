"""Joins the parts that record, correct and teach, and hands each the frames that it needs."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.corrections import Corrections, Question
from handcue.app.captures.guided import GuidedRound
from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.offers import CameraOffers, RecordingOffers
from handcue.app.captures.recorder import Recorder
from handcue.app.captures.teaching import Teaching
from handcue.app.captures.verdicts import Verdicts
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Messages, Mode, State
from handcue.app.support import home
from handcue.inference import Result
from handcue.inference.captures.capture import Files, Moment
from handcue.inference.captures.store import CaptureStore


class Captures(QObject):
    """GUI thread. Call `library.use_model` first: `library.personalization_changed` always answers it."""

    caption = Signal(str)  # to show large over the picture; empty to clear it
    spoken = Signal(str)
    asked = Signal(Question)
    judged = Signal(object, str)  # the files of the capture that was just stored, and what the models make of it

    def __init__(self, state: State, messages: Messages, settings: SettingsStore, mask_model: Path | None) -> None:
        super().__init__()
        self._state, self._settings, self._verdicts = state, settings, Verdicts(mask_model)
        self._mode = state.mode
        self.library = library = CaptureLibrary(CaptureStore(home.captures_folder()), messages)
        self.recorder = recorder = Recorder(library, state)
        self.round = GuidedRound(recorder, messages, home.settings_path().with_name("prompts.txt"))
        self.teaching = Teaching(library, state, recorder.origin)
        self.corrections = Corrections(library, recorder.origin)
        self.camera_offers = CameraOffers(library, recorder.origin)
        self.recording_offers = RecordingOffers(library, lambda: settings.current.options)
        recorder.caption.connect(self.caption)
        recorder.stored.connect(self._judge)
        self.round.caption.connect(self.caption)
        self.round.spoken.connect(self.spoken)
        self.corrections.asked.connect(self.asked)
        state.changed.connect(self._follow_state)

    def see(self, result: Result, moment: Moment, seconds: float) -> None:
        """Each frame that the recognizer looked at."""
        self.recorder.see(moment, seconds)
        self.round.see(moment, seconds)
        if self._state.mode is Mode.TEACHING:
            self.teaching.see(moment, seconds)
        else:
            self.corrections.see(result, moment)
            self.camera_offers.see(result, moment, self._settings.current.options.threshold, seconds)

    def trigger(self) -> None:
        """Space: captures, or stops whatever is capturing."""
        self.round.stop() if self.round.is_running else self.recorder.trigger()

    def close(self) -> None:
        self.camera_offers.close()
        self.recording_offers.close()
        self.library.close()

    def _follow_state(self) -> None:
        before, self._mode = self._mode, self._state.mode
        if before is Mode.CAPTURING and self._mode is not Mode.CAPTURING:
            self.round.stop()
            self.recorder.clear()
        elif self.recorder.moment and (self._state.fault or not self._state.camera_open):
            self.recorder.clear()

    def _judge(self, files: Files, label: str) -> None:
        lines = self._verdicts.describe(files, label, self._state.gestures)
        self.judged.emit(files, "\n".join(lines))
        if not self.round.is_running:
            self.spoken.emit(". ".join(lines).replace("→", ""))
