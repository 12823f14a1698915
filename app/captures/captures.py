"""Joins the parts that record, correct and teach, and hands each the frames that it needs."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from handcue.app.captures.corrections import Corrections, Question
from handcue.app.captures.doubts import Doubts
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
from handcue.inference.captures.capture import HAND_SIZE, Files, Moment
from handcue.inference.captures.shown import EarlierFrames, HandPicker, Shown
from handcue.inference.captures.store import CaptureStore
from handcue.inference.geometry import cut
from handcue.inference.ring import FRAMES

LIVE_CONTEXT = 1.3  # hand sizes
PAUSED = "Paused: nothing is captured until you resume."


class Captures(QObject):
    """GUI thread. Call `library.use_model` first: `library.personalization_changed` always answers it."""

    caption = Signal(str)  # to show large over the picture; empty to clear it
    spoken = Signal(str)
    asked = Signal(Question)
    hand_shown = Signal(object)  # a picture of the hand that a capture would be of now, or None
    judged = Signal(object, str)  # the files of the capture that was just stored, and what the models make of it

    def __init__(self, state: State, messages: Messages, settings: SettingsStore, mask_model: Path | None) -> None:
        super().__init__()
        self._state, self._settings, self._verdicts = state, settings, Verdicts(mask_model)
        self._mode = state.mode
        self._picker: Callable[..., HandPicker] = lru_cache(1)(HandPicker)  # by model
        self._earlier = EarlierFrames()  # of this spell of capturing or teaching
        self._blind = 0  # looks to come whose four frames reach back into a pause
        self.library = library = CaptureLibrary(CaptureStore(home.captures_folder()), messages)
        self.doubts = Doubts(library)
        self.recorder = recorder = Recorder(library, state, self.doubts)
        self.round = GuidedRound(recorder, messages, home.settings_path().with_name("prompts.txt"))
        self.teaching = Teaching(library, state, recorder.origin)
        self.corrections = Corrections(library, recorder.origin)
        self.camera_offers = CameraOffers(library, recorder.origin)
        self.recording_offers = RecordingOffers(library, lambda: settings.current.options)
        self.hand_shown.connect(self.teaching.hand_shown)
        recorder.caption.connect(self.caption)
        recorder.stored.connect(self._judge)
        self.round.caption.connect(self.caption)
        self.round.spoken.connect(self.spoken)
        self.corrections.asked.connect(self.asked)
        library.model_chosen.connect(lambda folder: settings.change(model=folder))
        state.changed.connect(self._follow_state)

    def see(self, result: Result, moment: Moment, seconds: float) -> None:
        """Each frame that the recognizer looked at."""
        if self._state.paused:
            self._follow_state()  # a round that starts during a pause shows it too
            return
        if self._blind:
            self._blind -= 1
            self.caption.emit("")
            return
        if self._state.mode is Mode.TEACHING:
            self.teaching.see(self._pick(result, moment, seconds), seconds)
            return
        own = self._pick(result, moment, seconds).moment if self._state.mode is Mode.CAPTURING else moment
        self.recorder.see(own, seconds)
        self.round.see(own, seconds)
        self.corrections.see(result, moment)
        self.camera_offers.see(result, moment, self._settings.current.options.threshold, seconds)

    def trigger(self) -> None:
        """Space: captures, or stops whatever is capturing."""
        if self.round.is_running:
            self.round.stop()
        elif self._state.paused:
            self.library.messages.status.emit(PAUSED)
        else:
            self.recorder.trigger()

    def close(self) -> None:
        self.camera_offers.close()
        self.recording_offers.close()
        self.library.close()

    def _pick(self, result: Result, moment: Moment, seconds: float) -> Shown:
        frame = moment.frames[-1]
        shown = self._picker(self.library.model).pick(moment, result.people, self._earlier.update(frame, seconds))
        if self._state.mode is Mode.TEACHING:
            hand = shown.moment.hand if shown.raised else None
        else:
            hand = shown.moment.best_first(self.round.label or self.recorder.label).hand
        self.hand_shown.emit(cut(frame, hand.box.square(LIVE_CONTEXT), HAND_SIZE) if hand else None)
        return shown

    def _follow_state(self) -> None:
        before, self._mode = self._mode, self._state.mode
        if self._mode is not before:
            self._earlier = EarlierFrames()
        if before is Mode.CAPTURING and self._mode is not Mode.CAPTURING:
            self.round.stop()
            self.recorder.clear()
        elif self.recorder.moment and (self._state.fault or not self._state.camera_open):
            self.recorder.clear()
        if self._state.paused and self._mode in (Mode.CAPTURING, Mode.TEACHING):
            self._blind = FRAMES - 1
            if self.recorder.moment:
                self.recorder.forget_picture()
            self.round.hold()
            self.teaching.tell(PAUSED)
            self.hand_shown.emit(None)
            self.caption.emit(PAUSED)
        elif self._blind and self._mode is not before:
            self.caption.emit("")

    def _judge(self, files: Files, label: str) -> None:
        lines = self._verdicts.describe(files, label, self._state.gestures)
        self.judged.emit(files, "\n".join(lines))
        if not self.round.is_running:
            self.spoken.emit(". ".join(lines).replace("→", ""))
