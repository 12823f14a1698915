"""One run of the app, without its widgets. It makes the parts and connects them; each widget gets only some."""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.near_misses import NearMisses
from handcue.app.commands import Commands
from handcue.app.desktop.desktop import Desktop
from handcue.app.outputs.meeting.link import MeetingLink
from handcue.app.outputs.speech import Speech
from handcue.app.pipeline.pipeline import Pipeline
from handcue.app.pipeline.player import Player
from handcue.app.reactions.reactions import Reactions
from handcue.app.settings_store import SettingsStore
from handcue.app.sources.source import Source
from handcue.app.state import Messages, Mode, State
from handcue.app.support import home
from handcue.inference import HandcueError, Reaction, Recognizer, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Moment, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import EMOJI, NONE, title
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.personalization.personalization import Personalization


class _Session(QObject):
    """GUI thread."""

    _warned_early = Signal(str)

    def __init__(self, recognizer: Recognizer, source: Source | None, mask_reader: MaskReader) -> None:
        super().__init__()
        self.state, self.messages = State(), Messages()
        self._warned_early.connect(self.messages.warning, Qt.ConnectionType.QueuedConnection)  # no window listens yet
        self.settings = SettingsStore(home.settings_path(), self._warned_early.emit)
        self.commands = Commands(self.state, self.settings)
        self.pipeline, self.reactions = Pipeline(), Reactions()
        self.player = Player(source, self.pipeline, self.state, self.settings, self.messages)
        self.meeting = MeetingLink(self.settings, self.state, self.messages)
        self.desktop = Desktop(self.commands, self.state, self.settings, self.messages)
        self._speech = Speech(self.settings, self._warned_early.emit)
        self._recognizer, self._taught = recognizer, dict[str, str]()
        self._model = self.settings.current.model if recognizer.model else ""  # --model wins over the stored one
        self._connect()

    def start(self, in_background: bool = False) -> None:
        """Once the window listens."""
        self._apply_settings()
        self.player.start(in_background)

    def close(self) -> None:
        for part in (self.desktop, self.meeting, self.player, self.pipeline, self.commands, self.settings):
            part.close()

    def _connect(self) -> None:
        commands, pipeline, reactions = self.commands, self.pipeline, self.reactions
        self.settings.changed.connect(self._apply_settings)
        self.state.changed.connect(self._set_recognizer)
        self.player.changed.connect(reactions.clear)
        self.player.demo_ending.connect(lambda: reactions.set_raised(False))
        commands.camera_switched.connect(self.player.end_standby)
        commands.take_back_asked.connect(reactions.take_back)
        commands.lower_hand_asked.connect(reactions.lower)
        commands.react_asked.connect(self._react)
        pipeline.looked.connect(self._on_looked)
        pipeline.fault_changed.connect(self._on_fault)
        pipeline.warning.connect(self.messages.warning)
        reactions.overlay_changed.connect(pipeline.set_overlay)
        reactions.sent.connect(self._on_sent)
        reactions.raised_changed.connect(self._on_raised)
        reactions.sent.connect(self.meeting.react)
        reactions.raised_changed.connect(self.meeting.set_raised)
        reactions.taken_back.connect(self.meeting.take_back)
        self.meeting.raised_changed.connect(reactions.set_raised)
        self.meeting.found_changed.connect(self.player.set_meeting_found)

    def _apply_settings(self) -> None:
        settings = self.settings.current
        if settings.model != self._model:
            self._load_model(settings.model)
        self.reactions.configure(settings.effects, settings.two_hand_effects, settings.reduce_motion)
        self.state.gestures = {name: settings.emoji.get(name) or own for name, own in (EMOJI | self._taught).items()}
        self._set_recognizer()

    def _load_model(self, model: str) -> None:
        try:
            self._recognizer, self._model = Recognizer(model or None), model
        except HandcueError as error:
            self._warned_early.emit(f"{error}. The {'earlier' if self._model else 'shipped'} model stays in use.")
            self.settings.change(model=self._model)

    def _set_recognizer(self) -> None:
        settings = self.settings.current
        options = replace(settings.options, disabled=settings.switched_off(self.state.gestures))
        self.pipeline.set_recognizer(None if self.state.mode is Mode.PAUSED else self._recognizer, options)

    def _on_personalization(self, personalization: Personalization) -> None:
        self._taught = dict(personalization.emoji)
        self._apply_settings()  # first, so that quiet mode covers a new gesture
        self.pipeline.set_personalization(personalization)

    def _on_fault(self, message: str) -> None:
        self.state.fault = message

    def _on_looked(self, result: Result, moment: Moment, seconds: float) -> None:
        if self.state.mode is Mode.REACTING and seconds >= self.pipeline.controls.started:
            self.reactions.take(result, moment.frames[-1].shape[1::-1], seconds)

    def _react(self, emoji: str) -> None:
        try:
            self.reactions.send(emoji)
        except HandcueError as error:
            self.messages.warning.emit(str(error))

    def _on_sent(self, reaction: Reaction) -> None:
        self._speech.say(title(reaction.gesture))

    def _on_raised(self, raised: bool) -> None:
        self.state.hand_raised = raised


class Session(_Session):
    """What the old widgets still use. Each part goes when its widget does."""

    told = Signal(str)
    noted = Signal(str)
    changed = Signal()
    offered = Signal()
    broadcast_changed = Signal(str, bool)

    def __init__(self, recognizer: Recognizer, source: Source | None, mask_reader: MaskReader) -> None:
        super().__init__(recognizer, source, mask_reader)
        SettingsStore.__getattr__ = lambda store, name: getattr(store.__dict__.get("current"), name)
        self.pipeline.broadcast_changed = self.broadcast_changed
        self.pipeline.output_changed.connect(lambda o: self.broadcast_changed.emit(o.device or o.fault, not o.fault))
        self.mask_reader, self.recognizer = mask_reader, recognizer
        self.messages.warning.connect(self.told)
        self.messages.status.connect(self.noted)
        for signal in (self.player.changed, self.settings.changed, self.state.changed):
            signal.connect(self.changed)
        self.commands.wrong_asked.connect(self.that_was_wrong)
        self.library = CaptureLibrary(CaptureStore(home.captures_folder()), recognizer)
        self.moment: Moment | None = None
        self.last_fired: tuple[Reaction, Moment] | None = None
        self.near_misses: NearMisses | None = None
        self.offers: deque[Files] = deque(maxlen=100)
        self.library.told.connect(self.messages.warning)
        self.library.lessons_changed.connect(lambda: self._on_personalization(recognizer.personalization))
        self.pipeline.looked.connect(self._see)

    def start(self, in_background: bool = False) -> None:
        self.library.learn()
        super().start(in_background)
        self.changed.emit()

    source = property(lambda self: self.player.source)
    gestures = property(lambda self: self.state.gestures)
    paused = property(lambda self: self.state.paused)
    capturing = property(lambda self: self.state.mode >= Mode.CAPTURING)
    teaching = property(
        lambda self: self.state.mode is Mode.TEACHING,
        lambda self, on: (self.state.enter if on else self.state.leave)(Mode.TEACHING),
    )

    def change(self, **settings: Any) -> None:
        self.settings.change(**settings)

    def control(self, **controls: Any) -> None:
        self.pipeline.controls = replace(self.pipeline.controls, **controls)
        self.pipeline.view_changed.emit()

    def play(self, source: Source) -> None:
        self.player.play(source)

    def set_paused(self, paused: bool) -> None:
        (self.commands.pause if paused else self.commands.resume)()

    def set_capturing(self, capturing: bool) -> None:
        (self.state.enter if capturing else self.state.leave)(Mode.CAPTURING)
        self.control(background=None)

    def that_was_wrong(self) -> None:
        if self.last_fired is None or time.monotonic() - self.last_fired[0].seconds > 30:
            self.noted.emit("No recent reaction to correct.")
            return
        (reaction, moment), self.last_fired = self.last_fired, None
        self.reactions.undo(reaction)
        done = f"That pose no longer fires {title(reaction.gesture)}. Ctrl+Z undoes this."
        draft = partial(captures.encode, moment, self.recognizer.model_version, misfired=reaction.gesture)
        self.library.add(Role.CORRECTION, NONE, lambda: [draft()], lambda _: self.noted.emit(done))

    def say(self, text: str) -> None:
        self._speech.say(text)

    def close(self) -> None:
        super().close()
        self.library.close()

    def _see(self, result: Result, moment: Moment, seconds: float) -> None:
        self.moment = moment
        if self.paused or self.teaching:
            return
        for reaction in result.reactions:
            self.last_fired = reaction, moment.about(reaction.box)
        threshold = self.recognizer.options.threshold
        if self.near_misses and (near := self.near_misses.update(result, moment, threshold, seconds)):
            self.library.tasks.run(partial(captures.encode, near, self.recognizer.model_version), self._offer)

    def _offer(self, files: Files) -> None:
        self.offers.append(files)
        self.offered.emit()
