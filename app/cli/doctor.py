"""`handcue doctor`: what works on this machine, and how to mend what does not."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event

from handcue.app.checks import Check, setup_checks
from handcue.app.outputs.virtual_camera import open_virtual_camera
from handcue.app.settings import Settings, SettingsFile
from handcue.app.sources.camera import SIZES_WH, Camera, list_cameras
from handcue.app.sources.source import DEMO
from handcue.app.support import home, qt_support, v4l2
from handcue.inference import HandcueError, Recognizer
from handcue.inference.io import media
from handcue.inference.io.files import can_write_in
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.ring import GAP_SECONDS

SLOW_SHARE = 0.25  # of one core


def _window() -> str:
    qt_support.check_libraries()
    qt_support.check_display()
    return "Qt's libraries and a display are there"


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


def _storage() -> str:
    folder = home.captures_folder()
    if not can_write_in(folder):
        raise HandcueError(f"{folder} cannot be written. Set HANDCUE_HOME to a folder that you can write")
    return f"captures go to {folder}"


def _camera(camera: Camera) -> str:
    with closing(camera.frames(Event())) as frames:
        width, height = next(islice(frames, 3, None)).size_wh()  # the first ones are often damaged
    return f"{camera.name} (--source {camera.index}) sends {width}×{height}" + ", in infrared" * camera.is_infrared


def _virtual_camera(settings: Settings) -> str:
    if running := [device.name for device in v4l2.devices() if device.is_ours]:
        return f"{running[0]} is in use by Handcue"
    with closing(open_virtual_camera(settings.output_device, SIZES_WH[settings.resolution])) as camera:
        return f"{camera.name} opens"


def _tried(title: str, attempt: Callable[[], str], essential: bool = False) -> Check:
    try:
        return Check(title, True, attempt())
    except (HandcueError, OSError) as error:
        return Check(title, False, str(error), essential=essential)


def _checks(model: Path | None) -> Iterator[Check]:
    """The guide's checks, except that each device that is found is really opened."""
    settings = SettingsFile(home.settings_path(), lambda message: print(f"warn  Settings: {message}")).current
    yield _tried("System libraries", _window, essential=True)
    yield _tried("Models", partial(_models, model), essential=True)
    yield _tried("Speed", partial(_speed, model))
    for check in setup_checks():
        if check.title == "Camera" and check.ok:
            yield from (_tried(check.title, partial(_camera, camera.set_up(settings))) for camera in list_cameras())
        elif check.topic == "output":
            yield _tried(check.title, partial(_virtual_camera, settings))
        else:
            yield check
    yield _tried("Storage", _storage)


def examine(model: Path | None) -> bool:
    """Prints a line for each check. False if the app cannot run."""
    can_run = True
    for check in _checks(model):
        verdict = "ok" if check.ok else "FAIL" if check.essential else "warn"
        print(f"{verdict:6}{check.title}: {check.detail}", flush=True)
        can_run &= verdict != "FAIL"
    return can_run
