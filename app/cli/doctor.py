"""`handcue doctor`: what works on this machine, and how to mend what does not."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event

from handcue.app.outputs import virtual_camera
from handcue.app.sources.camera import SIZE_WH, Camera, list_cameras
from handcue.app.sources.source import DEMO
from handcue.app.support import home, qt_support
from handcue.inference import HandcueError, Recognizer
from handcue.inference.io import media
from handcue.inference.io.files import existing_parent
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.ring import GAP_SECONDS

SLOW_SHARE = 0.25  # of one core


def _window() -> str:
    qt_support.check_libraries()
    qt_support.check_display()
    return "Qt's libraries and a display are there"


def _font() -> str:
    _window()
    from PySide6.QtWidgets import QApplication

    from handcue.app.reactions import sprites

    _application = QApplication.instance() or QApplication(["handcue"])
    if not sprites.has_colour_font():
        raise HandcueError("no colour font, so drawn hands stand in. Install Noto Color Emoji (fonts-noto-color-emoji)")
    return "a colour font is there"


def _models(model: Path | None) -> str:
    MaskReader()
    return f"version {Recognizer(model).model_version} loads"


def _speed(model: Path | None) -> str:
    recognizer, spent = Recognizer(model), []
    for frame, seconds in islice(media.read_video(DEMO.path, GAP_SECONDS), 40):
        before = time.thread_time()
        recognizer.feed(frame, seconds)
        spent.append(time.thread_time() - before)
    share = sum(spent) / len(spent) / GAP_SECONDS
    if share > SLOW_SHARE:
        raise HandcueError(f"recognition takes {share:.0%} of one core. Plug in the charger, or turn off power saving")
    return f"recognition takes {share:.1%} of one core"


def _camera(camera: Camera) -> str:
    with closing(camera.frames(Event())) as frames:
        height, width = next(frames).shape[:2]
    return f"{camera.name} (--source {camera.index}) sends {width}×{height}"


def _virtual_camera() -> str:
    with closing(virtual_camera.VirtualCamera(SIZE_WH)) as camera:
        return f"{camera.device} opens"


def _storage() -> str:
    folder = home.captures_folder()
    try:
        tempfile.TemporaryFile(dir=existing_parent(folder)).close()
    except OSError as error:
        raise HandcueError(f"{folder}: {error.strerror}. Set HANDCUE_HOME to a folder that you can write") from error
    return f"captures go to {folder}"


def examine(model: Path | None) -> bool:
    """Prints a line for each check. False if the app cannot run."""
    checks: list[tuple[str, Callable[[], str], bool]] = [
        ("System libraries", _window, True),
        ("Models", partial(_models, model), True),
        ("Speed", partial(_speed, model), False),
        *(("Camera", partial(_camera, camera), False) for camera in list_cameras() or [Camera()]),
        ("Virtual camera", _virtual_camera, False),
        ("Emoji font", _font, False),
        ("Storage", _storage, False),
    ]
    can_run = True
    for name, check, essential in checks:
        try:
            print(f"ok    {name}: {check()}")
        except HandcueError as error:
            print(f"{'FAIL' if essential else 'warn'}  {name}: {error}")
            can_run &= not essential
    return can_run
