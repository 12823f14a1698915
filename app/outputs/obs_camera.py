"""The virtual camera on Windows and macOS: OBS's, through pyvirtualcam.

pyvirtualcam is under the GPL 2.0, which does not go with Qt's LGPL 3.0. So it runs in a process that loads no Qt.
"""

import multiprocessing
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

GET_OBS = "Install OBS Studio, start its virtual camera once, then stop it and close OBS."
ANSWER_SECONDS = 30
STATED_RATE = 30
MAC_WIDTH_STEP = 32  # macOS pads other rows, and pyvirtualcam then sends green


def _serve(pipe: Connection, pixels: Any, device: str, size_wh: tuple[int, int]) -> None:
    """The other process. It answers with the device's name, then once for each frame; or with an OSError."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when the pipe closes
    with suppress(EOFError, ConnectionError):
        try:
            import pyvirtualcam

            with pyvirtualcam.Camera(
                *size_wh, STATED_RATE, fmt=pyvirtualcam.PixelFormat.I420, device=device or None
            ) as camera:
                while True:
                    pipe.send(camera.device)
                    pipe.recv()
                    camera.send(np.frombuffer(pixels, np.uint8))
        except RuntimeError:
            pipe.send(OSError(f"No virtual camera device is free. {GET_OBS}"))


class ObsCamera:
    def __init__(self, device: str, size_wh: tuple[int, int]) -> None:
        if sys.platform == "darwin":
            size_wh = size_wh[0] + -size_wh[0] % MAC_WIDTH_STEP, size_wh[1]
        context = multiprocessing.get_context("spawn")
        self._pixels = context.RawArray("B", size_wh[0] * size_wh[1] * 3 // 2)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._pixels, device, size_wh), daemon=True)
        self._process.start()
        theirs.close()
        try:
            self.name, self.size_wh = self._answer(), size_wh
        except OSError:
            self.close()
            raise

    def send(self, i420: np.ndarray) -> None:
        np.frombuffer(self._pixels, np.uint8)[:] = i420.ravel()
        with suppress(ConnectionError):
            self._pipe.send(None)
        self._answer()

    def count_readers(self) -> None:
        return None

    def close(self) -> None:
        self._pipe.close()
        self._process.join(1)
        self._process.kill()

    def _answer(self) -> str:
        answer: str | OSError = OSError("The virtual camera stopped answering.")
        with suppress(EOFError, ConnectionError):
            if self._pipe.poll(ANSWER_SECONDS):
                answer = self._pipe.recv()
        if isinstance(answer, OSError):
            raise answer
        return answer
