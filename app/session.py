"""One run of the app, without its widgets. It makes the parts and connects them; each widget gets only some."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from handcue.app.captures.captures import Captures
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
from handcue.app.support.garbage import GarbageCollector
from handcue.app.support.task_queue import TaskQueue
from handcue.app.switches import Switches
from handcue.inference import HandcueError, Reaction, Recognizer, Result
from handcue.inference.captures.capture import Moment
from handcue.inference.gestures import EMOJI, title
from handcue.inference.personalization.personalization import Personalization

CAMERA_WAITS = "The camera is off, because settings.json could not be read. Check its settings, and switch it on."


def _loaded(model: str) -> Recognizer | HandcueError:
    try:
        return Recognizer(model or None)
    except HandcueError as error:
        return error


class Session(QObject):
    """GUI thread."""

    _warned_early = Signal(str)

    def __init__(self, recognizer: Recognizer, source: Source | None, mask_model: Path | None = None) -> None:
        super().__init__()
        self._garbage = GarbageCollector()
        self.state, self.messages = State(), Messages()
        self._warned_early.connect(self.messages.warning, Qt.ConnectionType.QueuedConnection)  # no window listens yet
        self.settings = SettingsStore(home.settings_path(), self._warned_early.emit)
        self.switches = Switches(self.state, self._warned_early.emit)
        if not self.settings.is_camera_known:
            self.switches.set_camera(False)
            self._warned_early.emit(CAMERA_WAITS)
        self.captures = Captures(self.state, self.messages, self.settings, mask_model)
        self.commands = Commands(self.state, self.settings, self.switches)
        self.pipeline, self.reactions = Pipeline(self.switches.is_camera_off), Reactions()
        self.player = Player(source, self.pipeline, self.state, self.settings, self.messages)
        self.meeting = MeetingLink(self.settings, self.state, self.messages)
        self.desktop = Desktop(self.commands, self.state, self.settings, self.messages)
        self._speech = Speech(self.settings, self._warned_early.emit)
        self._recognizer, self._taught = recognizer, dict[str, str]()
        self._model = self.settings.current.model if recognizer.model else ""  # --model wins over the stored one
        self._wanted_model, self._tasks = self._model, TaskQueue()
        self._tasks.failed.connect(self.messages.warning)
        self._connect()

    def start(self, in_background: bool = False) -> None:
        """Once the window listens. The stored model is loaded at once, so that no other one reacts meanwhile."""
        if (model := self.settings.current.model) != self._wanted_model:
            self._wanted_model = model
            self._use_model(model, _loaded(model))
        self._apply_settings()
        self._enrol()
        self.player.start(in_background)

    def stop_picture(self) -> None:
        self.player.close()
        self.pipeline.close()

    def close(self) -> None:
        """The picture stops first, since the rest may take a while. The tray outlasts the meeting's last warning."""
        self.stop_picture()
        for part in (
            self.switches,
            self.meeting,
            self.desktop,
            self.captures,
            self._tasks,
            self.settings,
            self._garbage,
        ):
            part.close()

    def _connect(self) -> None:
        commands, pipeline, reactions, captures = self.commands, self.pipeline, self.reactions, self.captures
        self.settings.changed.connect(self._apply_settings)
        self.state.changed.connect(self._set_recognizer)
        self.player.changed.connect(reactions.clear)
        self.player.demo_ending.connect(lambda: reactions.set_raised(False))
        commands.camera_asked.connect(self.player.end_standby)
        commands.take_back_asked.connect(reactions.take_back)
        commands.lower_hand_asked.connect(reactions.lower)
        commands.react_asked.connect(self._react)
        pipeline.looked.connect(self._on_looked)
        pipeline.fault_changed.connect(self._on_fault)
        pipeline.warning.connect(self.messages.warning)
        reactions.overlay_changed.connect(pipeline.set_overlay)
        reactions.sent.connect(self._on_sent)
        reactions.sent.connect(self.desktop.tell_watchers)
        reactions.raised_changed.connect(self._on_raised)
        reactions.sent.connect(self.meeting.react)
        reactions.raised_changed.connect(self.meeting.set_raised)
        reactions.taken_back.connect(self.meeting.take_back)
        self.meeting.raised_changed.connect(reactions.set_raised)
        self.meeting.found_changed.connect(self.player.set_meeting_found)
        self.player.changed.connect(captures.recorder.clear)
        commands.wrong_asked.connect(captures.corrections.that_was_wrong)
        pipeline.looked.connect(captures.see)
        captures.library.personalization_changed.connect(self._on_personalization)
        captures.recorder.background_changed.connect(pipeline.set_background)
        captures.corrections.withdrawn.connect(reactions.undo)
        captures.spoken.connect(self._speech.say)

    def _apply_settings(self) -> None:
        settings = self.settings.current
        if settings.model != self._wanted_model:
            self._wanted_model = settings.model
            self._tasks.run(partial(_loaded, settings.model), partial(self._use_model, settings.model))
        self.reactions.configure(settings.effects, settings.two_hand_effects, settings.reduce_motion)
        self.pipeline.set_blur(settings.blur)
        known = EMOJI | self._recognizer.taught | self._taught
        self.state.gestures = {name: settings.emoji.get(name) or emoji for name, emoji in known.items()}
        self._set_recognizer()

    def _use_model(self, model: str, loaded: Recognizer | HandcueError) -> None:
        if model != self._wanted_model:  # another was picked meanwhile
            return
        if isinstance(loaded, HandcueError):
            self._warned_early.emit(f"{loaded}. The {'earlier' if self._model else 'shipped'} model stays in use.")
            self._wanted_model = self._model
            self.settings.change(model=self._model)
        else:
            self._recognizer, self._model = loaded, model
            self.pipeline.set_personalization(None)  # the old model's vectors do not compare with the new one's
            self._apply_settings()
            self._enrol()

    def _enrol(self) -> None:
        self.captures.library.use_model(self._recognizer.model, self._recognizer.model_version)

    def _set_recognizer(self) -> None:
        settings = self.settings.current
        options = replace(settings.options, disabled=settings.switched_off(self.state.gestures))
        recognizer = None if self.state.mode is Mode.PAUSED else self._recognizer
        keeps_history = self.state.is_explaining or self.state.mode is not Mode.REACTING
        self.pipeline.set_recognizer(recognizer, options, keeps_history)

    def _on_personalization(self, personalization: Personalization) -> None:
        self._taught = dict(personalization.emoji)
        self._apply_settings()  # first, so that quiet mode covers a new gesture
        self.pipeline.set_personalization(personalization)

    def _on_fault(self, message: str) -> None:
        self.state.fault = message

    def _on_looked(self, result: Result, moment: Moment, seconds: float) -> None:
        if self.state.mode is Mode.REACTING:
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
