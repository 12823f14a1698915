"""One run of the app, without its widgets: joins the pipeline, the settings, the reactions and the captures."""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from handcue.app.captures.library import CaptureLibrary
from handcue.app.captures.near_misses import NearMisses
from handcue.app.commands import Commands
from handcue.app.outputs.meeting.shortcuts import MeetingKeys
from handcue.app.outputs.speech import Speech
from handcue.app.pipeline.pipeline import Pipeline
from handcue.app.pipeline.player import Player
from handcue.app.reactions.reactions import Reactions
from handcue.app.settings_store import SettingsStore
from handcue.app.sources.source import Source
from handcue.app.state import Messages, Mode, State
from handcue.app.support import home
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import HandcueError, Reaction, Recognizer, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Files, Moment, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import EMOJI, NONE, title
from handcue.inference.models.mask_reader import MaskReader

MAX_OFFERS = 100
CORRECTABLE_SECONDS = 30  # later, W is more likely a slip


class _Store(SettingsStore):
    def __getattr__(self, name: str) -> Any:
        return getattr(self.current, name)


class Session(QObject):
    """GUI thread."""

    told = Signal(str)  # something that the user should read
    noted = Signal(str)  # for the status bar
    changed = Signal()  # the settings, the gestures, the source or the mode
    offered = Signal()
    _warned = Signal(str)

    def __init__(self, recognizer: Recognizer, source: Source | None, mask_reader: MaskReader) -> None:
        super().__init__()
        self.mask_reader = mask_reader
        self._warned.connect(self.told, Qt.ConnectionType.QueuedConnection)  # the window is not there yet
        self.state, self.messages = State(), Messages()
        self.told.connect(self.messages.warning)
        self.noted.connect(self.messages.status)
        self.settings = _Store(home.settings_path(), self._warned.emit)
        self.commands = Commands(self.state, self.settings)
        self.recognizer = recognizer
        self.pipeline, self.reactions = Pipeline(recognizer), Reactions()
        self.player = Player(source, self.pipeline, self.state, self.settings)
        self.player.changed.connect(self.changed)
        self.settings.changed.connect(self._apply)
        self.state.changed.connect(self._apply)
        self.commands.take_back_asked.connect(self.reactions.take_back)
        self.commands.lower_hand_asked.connect(self.reactions.lower)
        self.commands.wrong_asked.connect(self.that_was_wrong)
        self.pipeline.broadcast_changed.connect(self._on_broadcast)
        self.library = CaptureLibrary(CaptureStore(home.captures_folder()), recognizer)
        self._has_learned = False
        self.moment: Moment | None = None
        self.last_fired: tuple[Reaction, Moment] | None = None
        self.near_misses: NearMisses | None = None
        self.offers: deque[Files] = deque(maxlen=MAX_OFFERS)  # in memory alone
        self._keys, self._key_tasks = MeetingKeys(), TaskQueue()
        self._speech: Speech | None = None
        self._key_tasks.failed.connect(self.told)
        self.library.told.connect(self.told)
        self.library.lessons_changed.connect(self._on_learned)
        self.pipeline.looked.connect(self._on_looked)
        self.pipeline.fault_changed.connect(self._on_fault)
        self.reactions.overlay_changed.connect(lambda show: self.control(show=show))
        self.reactions.sent.connect(self._on_sent)
        self.reactions.raised_changed.connect(self._on_raised)

    def start(self) -> None:
        """Once the window listens."""
        self.library.learn()
        self._apply()
        self.play(self.source)

    source = property(lambda self: self.player.source)
    paused = property(lambda self: self.state.paused)
    capturing = property(lambda self: self.state.mode >= Mode.CAPTURING)
    teaching = property(
        lambda self: self.state.mode is Mode.TEACHING,
        lambda self, on: (self.state.enter if on else self.state.leave)(Mode.TEACHING),
    )

    @property
    def gestures(self) -> dict[str, str]:
        """Each one's emoji."""
        known = EMOJI | self.recognizer.lessons.emoji
        return {gesture: self.settings.emoji.get(gesture) or emoji for gesture, emoji in known.items()}

    def change(self, **settings: Any) -> None:
        self.settings.change(**settings)

    def control(self, **controls: Any) -> None:
        self.pipeline.controls = replace(self.pipeline.controls, **controls)

    def play(self, source: Source) -> None:
        self.player.play(source)

    def set_paused(self, paused: bool) -> None:
        (self.commands.pause if paused else self.commands.resume)()

    def set_capturing(self, capturing: bool) -> None:
        """While capturing or teaching, no reaction reaches the meeting."""
        (self.state.enter if capturing else self.state.leave)(Mode.CAPTURING)
        self.control(background=None)
        self._apply()

    def that_was_wrong(self) -> None:
        if self.last_fired is None or time.monotonic() - self.last_fired[0].seconds > CORRECTABLE_SECONDS:
            self.noted.emit("No recent reaction to correct.")
            return
        (reaction, moment), self.last_fired = self.last_fired, None
        self.reactions.undo(reaction)
        done = f"That pose no longer fires {title(reaction.gesture)}. Ctrl+Z undoes this."
        draft = partial(captures.encode, moment, self.recognizer.model_version, misfired=reaction.gesture)
        self.library.add(Role.CORRECTION, NONE, lambda: [draft()], lambda _: self.noted.emit(done))

    def say(self, text: str) -> None:
        if self._speech:
            self._speech.say(text)

    def close(self) -> None:
        self.pipeline.close()
        self._key_tasks.close()
        self.library.close()
        self.commands.close()
        self.settings.close()

    def _apply(self) -> None:
        try:
            self._speech = (self._speech or Speech(self)) if self.settings.speak else None
        except HandcueError as error:
            self._warned.emit(str(error))
            self.settings.change(speak=False)
        self.state.gestures = self.gestures
        self.recognizer.options = self.settings.options
        current = self.settings.current
        self.reactions.configure(current.effects, current.two_hand_effects, current.reduce_motion)
        # A corrected pose must not fire while its lesson is still loading.
        self.control(
            recognizing=self._has_learned and self.state.mode is not Mode.PAUSED,
            broadcasting=self.settings.virtual_camera,
        )
        self.changed.emit()

    def _on_learned(self) -> None:
        self._has_learned = True
        self._apply()

    def _on_fault(self, message: str) -> None:
        self.moment, self.state.fault = None, message

    def _on_broadcast(self, text: str, works: bool) -> None:
        self.state.virtual_camera, self.state.virtual_camera_fault = (text, "") if works else ("", text)

    def _on_looked(self, result: Result, moment: Moment, seconds: float) -> None:
        self.moment = moment
        if self.paused or self.teaching:
            return
        for reaction in result.reactions:
            self.last_fired = reaction, moment.about(reaction.box)
        if not self.capturing:
            self.reactions.take(result, moment.frames[-1].shape[1::-1], seconds)
        threshold = self.recognizer.options.threshold
        if self.near_misses and (near := self.near_misses.update(result, moment, threshold, seconds)):
            self.library.tasks.run(partial(captures.encode, near, self.recognizer.model_version), self._offer)

    def _offer(self, files: Files) -> None:
        self.offers.append(files)
        self.offered.emit()

    def _on_sent(self, reaction: Reaction) -> None:
        self.say(title(reaction.gesture))
        self._key_tasks.run(partial(self._keys.react, self.settings.meeting, reaction.gesture))

    def _on_raised(self, raised: bool) -> None:
        self.state.hand_raised = raised
        self._key_tasks.run(partial(self._keys.set_raised, self.settings.meeting, raised))
        self.noted.emit("Your hand is raised. Raise it again, or press L, to lower it." if raised else "Hand lowered.")
