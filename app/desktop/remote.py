"""Talks to the running copy of the app: one line of JSON each way, on a Unix socket or a Windows named pipe.

It loads neither Qt nor the recognizer, so that a key on a Stream Deck acts at once.
"""

import ctypes
import hashlib
import json
import os
import socket
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from handcue.app.support import home

ANSWER_SECONDS = 20  # a copy that is starting answers once its models are loaded
SHOW = "show"  # what a second launch sends
WATCH = "watch"  # its answer is a line for each reaction


def lock_path() -> Path:
    """Held by the copy that answers. Each HANDCUE_HOME has its own, in a folder that only this user can enter."""
    if sys.platform == "win32":
        folder = Path(tempfile.gettempdir())
    else:
        # Fixed places come first: cron and a terminal must agree, and a socket's path must be short.
        fixed = [place for place in (f"/run/user/{os.getuid()}", "/tmp") if os.access(place, os.W_OK)]
        folder = Path(fixed[0] if fixed else tempfile.gettempdir()) / f"handcue-{os.getuid()}"
        folder.mkdir(0o700, exist_ok=True)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise PermissionError(f"{folder} is not private to you, so `handcue remote` is off. Remove that folder")
    digest = hashlib.sha256(os.fsencode(os.path.normcase(home.settings_path().resolve()))).hexdigest()
    return folder / f"handcue-{digest[:16]}.lock"


def address() -> str:
    lock = lock_path()
    return rf"\\.\pipe\{lock.stem}" if sys.platform == "win32" else str(lock.with_suffix(".sock"))


def _lines(request: bytes) -> Iterator[bytes]:
    """The answers, until the app hangs up."""
    if sys.platform == "win32":
        with Path(address()).open("r+b", buffering=0) as pipe:
            pipe.write(request)
            yield from pipe
    else:
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as answer:
            connection.connect(address())
            connection.sendall(request)
            yield from answer


def _exchange(request: bytes) -> bytes:
    return next(_lines(request), b"")


def watch() -> Iterator[dict[str, Any]]:
    """Each reaction as it happens, until the app quits. Raises OSError as `send` does."""
    send("status")
    for line in _lines(json.dumps([WATCH]).encode() + b"\n"):
        yield _understood(line)


def _understood(line: bytes) -> dict[str, Any]:
    if "error" in (reply := json.loads(line)):
        raise OSError(reply["error"])
    return reply


def send(*words: str) -> dict[str, Any]:
    """Returns the app's status after the command. Raises OSError, with the cause, if it was not carried out."""
    answer: Future[bytes] = Future()

    def exchange() -> None:
        try:
            answer.set_result(_exchange(json.dumps(words).encode() + b"\n"))
        except OSError as error:
            answer.set_exception(error)

    if sys.platform == "win32" and words == (SHOW,):
        ctypes.windll.user32.AllowSetForegroundWindow(-1)  # or its window only blinks in the task bar
    threading.Thread(target=exchange, daemon=True).start()  # a read from a Windows pipe has no timeout
    try:
        return _understood(answer.result(ANSWER_SECONDS))
    except (FileNotFoundError, ConnectionRefusedError):
        raise ConnectionError("Handcue is not running. Start it with `handcue --background`") from None
    except (TimeoutError, ValueError):
        raise ConnectionError("Handcue is running, but did not answer") from None
