"""Runs `handcue train --from` on the user's captures, in a process of its own."""

import importlib.util
import json
import os
import re
import sys
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

OUTCOME = "outcome.json"  # which that command writes beside the model
_PACKAGES = ("onnx", "scipy", "sklearn", "matplotlib")
_STEP = re.compile(r"^Step (\d+) of (\d+): (.*)", re.MULTILINE)
_STOP_MS = 3000


def is_installed() -> bool:
    return not getattr(sys, "frozen", False) and all(map(importlib.util.find_spec, _PACKAGES))


class Improving(QObject):
    """GUI thread."""

    progressed = Signal(int, int, str)  # the step under way, of how many, and what it does
    printed = Signal(str)  # all so far
    finished = Signal(str, str)  # the verdict, which is empty if there is no model, and the reason

    def __init__(self, captures: Path, model: str | os.PathLike[str] | None, parent: QObject) -> None:
        super().__init__(parent)
        self.folder = captures.with_name("models") / f"{datetime.now():%Y-%m-%d-%H%M%S}"
        self._arguments = ["train", str(captures), f"--from={model or 'shipped'}", f"--out={self.folder}"]
        self._output = b""
        self._process = process = QProcess(self)
        (environment := QProcessEnvironment.systemEnvironment()).insert("PYTHONIOENCODING", "utf-8")
        process.setProcessEnvironment(environment)
        process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        process.readyRead.connect(self._read)
        process.finished.connect(self._end)
        process.errorOccurred.connect(self._fail)

    def start(self) -> None:
        self._process.start(sys.executable, ["-u", "-m", "handcue.app", *self._arguments])

    def stop(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished(_STOP_MS)

    @property
    def _text(self) -> str:
        return self._output.decode(errors="replace").replace("\r\n", "\n")

    def _read(self) -> None:
        self._output += bytes(self._process.readAll().data())
        self.printed.emit(self._text)
        for step, steps, what in _STEP.findall(self._text)[-1:]:
            self.progressed.emit(int(step), int(steps), what)

    def _fail(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.finished.emit("", self._process.errorString())

    def _end(self) -> None:
        try:
            outcome = json.loads((self.folder / OUTCOME).read_bytes())
        except OSError:
            self.finished.emit("", self._text.rpartition("handcue: ")[2].strip()[-1000:])
        else:
            self.finished.emit(outcome["verdict"], outcome["summary"])
