"""A guided round: asks for one pose after another, near and far, and captures them with no key pressed."""

import math
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from handcue.app.captures.prompts import EVERYDAY, Prompt, parse_prompts
from handcue.app.captures.recorder import Recorder
from handcue.app.state import Messages
from handcue.inference import HandcueError
from handcue.inference.captures.archive import counted
from handcue.inference.captures.capture import Moment
from handcue.inference.captures.shown import thumbnail
from handcue.inference.gestures import NONE, title
from handcue.inference.io.files import read_text, write_atomically

NEAR, FAR = "Close to the camera", "Sitting well back"
READ_SECONDS = 4  # to read a prompt and take its pose; nothing is captured meanwhile
GAP_SECONDS = 0.6  # between captures
PATIENCE_SECONDS = 6  # with no new capture, before the next prompt
MAX_A_PROMPT = 10  # captures in a row; a large target goes through the list again
NEAR_COPY = 0.96  # correlation of two thumbnails; sensor noise alone seldom takes it lower


class GuidedRound(QObject):
    """GUI thread."""

    changed = Signal()  # `count` or `is_running`
    caption = Signal(str)
    spoken = Signal(str)

    def __init__(self, recorder: Recorder, messages: Messages, list_path: Path) -> None:
        super().__init__()
        self.count = self.target = self.near_copies = 0
        self._recorder, self._messages, self._list_path = recorder, messages, list_path
        self._steps: list[tuple[Prompt, str]] = []
        self._thumbnails: list[np.ndarray] = []  # of the captures that were asked to be stored
        self._step = self._quota = self._left = self._fruitless = 0
        self._starts: float | None = None
        self._due = 0.0

    @property
    def is_running(self) -> bool:
        return bool(self._steps)

    @property
    def label(self) -> str:
        """Of what is being asked for, if anything is."""
        return self._steps[self._step % len(self._steps)][0].label if self._steps else ""

    def last_list(self) -> str:
        return read_text(self._list_path) if self._list_path.exists() else EVERYDAY

    def start(self, prompt_list: str, target: int) -> None:
        """The list is kept for the next round."""
        prompts = parse_prompts(prompt_list)
        if not self._recorder.origin().get("person"):
            raise HandcueError("Name the person first, so that their captures can be told from other people's")
        try:
            write_atomically(self._list_path, prompt_list.encode())
        except OSError as error:
            raise HandcueError(f"{self._list_path}: {error.strerror}") from error
        self._recorder.stop()
        half = math.ceil(target / 2)  # a target too small for the whole list is still half near and half far
        self._steps = [(prompt, NEAR) for prompt in prompts[:half]] + [(prompt, FAR) for prompt in prompts[-half:]]
        self.count, self.near_copies, self.target, self._thumbnails = 0, 0, target, []
        self._step, self._fruitless = -1, 0
        self._next()
        self.changed.emit()

    def skip(self) -> None:
        if self.is_running:
            self._next()

    def hold(self) -> None:
        """The prompt starts anew with the next frame."""
        self._starts = None

    def stop(self) -> None:
        if self.is_running:
            self._steps = []
            self.caption.emit("")
            skipped = f", and {self.near_copies} near copies skipped" if self.near_copies else ""
            self._messages.status.emit(message := f"The round is over: {counted(len(self._thumbnails))}{skipped}.")
            self.spoken.emit(message)
            self.changed.emit()

    def see(self, moment: Moment, seconds: float) -> None:
        if not self.is_running:
            return
        if self._starts is None:
            self._starts = self._due = seconds + READ_SECONDS
        prompt, distance = self._steps[self._step % len(self._steps)]
        if seconds < self._starts:
            self.caption.emit(f"{prompt.text}\n{distance}, in {math.ceil(self._starts - seconds)}")
        elif seconds > self._starts + PATIENCE_SECONDS:
            self._fruitless += self._left == self._quota
            self._next()
        elif seconds >= self._due:
            advice = self._capture(moment, prompt, seconds)
            self.caption.emit(f"{prompt.text}\n{advice} · {len(self._thumbnails)} of {self.target}")
            if not self._left:
                self._next()

    def _capture(self, moment: Moment, prompt: Prompt, seconds: float) -> str:
        """Returns what to tell the person."""
        if (hand := moment.best_first(prompt.label).hand) is None:
            return "No hand in view"
        new, self._due = thumbnail(moment.frames[-1], hand.box), seconds + GAP_SECONDS
        if any(old @ new > NEAR_COPY for old in self._thumbnails):
            self.near_copies += 1
            return "Turn or move a little"
        self._thumbnails.append(new)
        self._left, self._starts, self._fruitless = self._left - 1, seconds, 0
        if looks_like := self._recorder.store(moment, prompt.label, prompt.text, self._on_stored):
            return f"That looks like {'no gesture' if looks_like == NONE else title(looks_like)}: marked to be checked"
        return "Keep varying it"

    def _on_stored(self) -> None:
        self.count += 1
        self.changed.emit()

    def _next(self) -> None:
        """Shares what is missing among the prompts that are left. Gives up after a whole list with no capture."""
        missing = self.target - len(self._thumbnails)
        if missing <= 0 or self._fruitless >= len(self._steps):
            self.stop()
            return
        self._step, self._starts = self._step + 1, None
        place = self._step % len(self._steps)
        self._quota = self._left = min(math.ceil(missing / (len(self._steps) - place)), MAX_A_PROMPT)
        prompt, distance = self._steps[place]
        self.spoken.emit(f"{prompt.text}. {distance}.")
