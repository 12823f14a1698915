"""MediaPipe, in an environment of its own: the last version that sends no metrics needs an older numpy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from handcue.inference.errors import HandcueError

REQUIREMENT = "mediapipe==0.10.21"


def run_checked(what: str, *command: str | Path) -> str:
    """The command's output."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise HandcueError(f"{what} failed: {' '.join(done.stderr.split())[-300:]}")
    return done.stdout


def python(cache: Path) -> Path:
    """Its interpreter. The first call downloads the packages."""
    folder = cache / REQUIREMENT.replace("==", "-")
    interpreter, ready = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "ready"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "mediapipe.lock"):  # several threads and processes may want it at once
        if not (ready.exists() and interpreter.exists()):
            print(f"Installing {REQUIREMENT} in {folder}, once.", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            import uv

            tool, base = uv.find_uv_bin(), sys.executable if sys.version_info < (3, 13) else "3.12"
            run_checked("setting up MediaPipe", tool, "venv", "--python", base, folder)
            run_checked("setting up MediaPipe", tool, "pip", "install", "--python", interpreter, REQUIREMENT)
            ready.touch()
    return interpreter
