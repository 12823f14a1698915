"""Raises and lowers the hand by gesture in the call that is open, and prints what Handcue says each time.

Join a call in a browser first, with a second participant who watches. The whole app runs, with no window and a home
of its own, and its camera shows a drawn palm.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from handcue.app.reactions.raised_hands import LOWER_AFTER_SECONDS
from handcue.app.session import Session
from handcue.app.settings import Meeting
from handcue.app.sources.frame import Frame
from handcue.inference import Recognizer
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand
from handcue.training.synthesis.pasting import overlaid

ROOM = np.full((360, 640, 3), (190, 160, 150), np.uint8)
PATIENCE_SECONDS = 30


def room_with_palm() -> np.ndarray:
    shape = replace(SHAPES["hand_raise"][0], yaw=(0, 0))
    palm = draw_hand("hand_raise", np.random.default_rng(4), 140, shape, ((110, 145, 205), (120, 80, 50))).image
    layer, shown = np.zeros((*ROOM.shape[:2], 4), palm.dtype), palm[30:390]
    layer[: len(shown), 60 : 60 + shown.shape[1]] = shown
    return overlaid(ROOM, layer)


def wait_until(is_true: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> None:
    end, loop = time.monotonic() + seconds, QEventLoop()
    while not is_true() and time.monotonic() < end:
        QTimer.singleShot(100, loop.quit)
        loop.exec()


class Participant:
    """Also the session's camera."""

    name, can_freeze = "Drawn palm", False

    def __init__(self) -> None:
        self._frame, self._palm = ROOM, room_with_palm()
        self.said: list[str] = []
        self.session = Session(Recognizer(), self)
        self.session.messages.status.connect(self.said.append)
        self.session.messages.warning.connect(lambda text: self.said.append(f"Warning: {text}"))
        self.session.settings.change(meeting=Meeting())
        self.session.pipeline.set_view((160, 90))
        self.session.start()

    def expected_wh(self) -> tuple[int, int]:
        return ROOM.shape[1], ROOM.shape[0]

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        while not stop.wait(0.1):
            yield Frame(self._frame)

    def gesture(self) -> bool:
        """Shows the palm until the badge changes, and waits for what Handcue says. Returns whether the badge is up."""
        state, was_raised = self.session.state, self.session.state.hand_raised
        self.said.clear()
        self._frame = self._palm
        wait_until(lambda: state.hand_raised != was_raised)
        self._frame = ROOM
        wait_until(lambda: False, LOWER_AFTER_SECONDS + 1)
        wait_until(lambda: self.said)
        return state.hand_raised


@contextmanager
def participant() -> Iterator[Participant]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["HANDCUE_HOME"] = home
        application = QApplication(["handcue", "-platform", "offscreen"])
        made = Participant()
        try:
            yield made
        finally:
            made.session.close()
            application.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=20, help="how often to raise the hand and lower it")
    times = parser.parse_args().times
    with participant() as one:
        for _ in range(2 * times):
            print("up  " if one.gesture() else "down", *one.said, flush=True)


if __name__ == "__main__":
    main()
