"""Kills the app and each training command at random moments, and checks that nothing is lost.

A training command must go on, and end with the same weights as a run that was left alone.
"""

import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import psutil

from handcue.app.settings import SettingsFile
from handcue.inference.captures import capture as captures
from handcue.inference.captures.store import CaptureStore

KILLS = 5
# The demo, storing a capture and a setting as often as it can. It prints a line for each capture that it confirms.
BUSY_APP = """
from PySide6.QtWidgets import QApplication
from handcue.app.session import Session
from handcue.app.sources.source import DEMO
from handcue.app.ui.window import Window
from handcue.inference import Recognizer

application = QApplication([])
window = Window(session := Session(Recognizer(), DEMO))
def store(result, moment, seconds):
    session.settings.change(reduce_motion=not session.settings.current.reduce_motion)
    session.captures.recorder.store(moment, "none", then=lambda: print("stored", flush=True))
session.pipeline.looked.connect(store)
window.show()
session.start()
application.exec()
"""


def run_until(seconds: float | None, *arguments: str, once_printing: bool = False, **environment: str) -> str:
    """What Python printed before it ended, or was killed with its children."""
    with psutil.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, env=os.environ | environment) as process:
        if once_printing:
            process.stdout.raw.read(1)  # unbuffered, as `communicate` reads past the buffer
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            for one in (process, *process.children(recursive=True)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    one.kill()
            return process.communicate()[0].decode()
        if process.returncode:
            sys.exit(f"{shlex.join(arguments)} failed")
        return output.decode()


def kill_app(home: Path, rng: np.random.Generator) -> None:
    confirmed = 0
    environment = {"HANDCUE_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    for number, seconds in enumerate(rng.uniform(0.1, 2, 4 * KILLS)):  # one kill in four comes as it starts
        confirmed += run_until(seconds, "-c", BUSY_APP, once_printing=number % 4 > 0, **environment).count("\n")
        SettingsFile(home / "settings.json", sys.exit)
    store = CaptureStore(home / "captures")
    if left := [path for path in home.rglob("*.jpg") if store.folder not in path.parents]:
        sys.exit(f"{left[0]} outlived the kills and the next start")
    for entry in (entries := store.entries()):
        captures.check(store.files(entry), entry.path)
    if not 0 < confirmed <= len(entries):
        sys.exit(f"the app confirmed {confirmed} captures, and {len(entries)} are there")
    print(f"the app, killed {4 * KILLS} times: {confirmed} captures confirmed, {len(entries)} whole", flush=True)


def kill_command(line: str, folder: Path, rng: np.random.Generator) -> None:
    command, started = ["-m", "handcue.app", *shlex.split(line), "--quick", "--out"], time.monotonic()
    run_until(None, *command, str(folder / "alone"))
    usual = time.monotonic() - started
    for seconds in (*rng.uniform(0.1, 0.5, KILLS) * usual, None):
        run_until(seconds, *command, str(folder / "killed"))
    alone, killed = (
        {path.relative_to(out): onnx.load(path).graph for path in out.rglob("[!.]*.onnx")}
        for out in (folder / "alone", folder / "killed")
    )
    if not alone or alone != killed:
        sys.exit(f"{line}: the models differ after the kills")
    print(f"{line}, killed up to {KILLS} times: the same {len(alone)} model(s)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help='in quotes, such as "harden four --anyway"')
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        kill_app(Path(folder, "home"), rng)
        for number, line in enumerate(args.commands):
            kill_command(line, Path(folder, str(number)), rng)


if __name__ == "__main__":
    main()
