"""What a meeting needs of this machine, and how to mend what is missing. For the first-start guide and the doctor."""

import getpass
import os
import platform
import shutil
import subprocess
import sys
import webbrowser
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from handcue.app.outputs import loopback
from handcue.app.outputs.obs_camera import GET_OBS
from handcue.app.sources.camera import NO_CAMERA, PERMISSION, has_obs_camera, list_cameras
from handcue.app.support import v4l2
from handcue.inference.errors import HandcueError

if TYPE_CHECKING:  # the doctor must run where Qt cannot load
    from handcue.app.state import State

_OBS_DOWNLOAD = "https://obsproject.com/download"
_CAMERA_PRIVACY = {
    "win32": "ms-settings:privacy-webcam",
    "darwin": "x-apple.systempreferences:com.apple.preference.security?Privacy_Camera",
}


class Fix(NamedTuple):
    """`run` may wait for a password, so keep it off the GUI thread. It raises HandcueError if it fails."""

    label: str
    run: Callable[[], object]


class Check(NamedTuple):
    title: str
    ok: bool
    detail: str
    fix: Fix | None = None
    essential: bool = False  # the window cannot open without it
    topic: Literal["camera", "output", "other"] = "other"


def setup_checks(state: "State | None" = None) -> list[Check]:
    """Quick, and no camera lights up. A running app's state adds what it has found."""
    checks = [_camera(state.fault if state else ""), _output(state), _system_reactions()]
    return [check for check in checks if check]


def _camera(fault: str) -> Check:
    cameras, failed = list_cameras(), partial(Check, "Camera", False, topic="camera")
    if not cameras:
        return failed(fault or NO_CAMERA)
    if sys.platform == "linux" and not os.access(v4l2.path_of(cameras[0].index or 0), os.R_OK | os.W_OK):
        return failed(fault or f"Access to {cameras[0].name} was refused. {PERMISSION}", _permission_fix())
    if fault:  # the other systems do not tell a refused camera from a busy one
        return failed(fault, None if sys.platform == "linux" else _permission_fix())
    return Check("Camera", True, f"Found {', '.join(camera.name for camera in cameras)}.", topic="camera")


def _output(state: "State | None") -> Check:
    name, fault = (state.virtual_camera, state.virtual_camera_fault) if state else ("", "")
    fix = None
    try:
        name = name or _find_output()
    except HandcueError as error:
        fault, fix = fault or str(error), _output_fix(error)
    detail = fault or f"In the meeting app, pick the camera “{name}”."
    return Check("Virtual camera", not fault, detail, fix, topic="output")


def _output_fix(error: HandcueError) -> Fix | None:
    if sys.platform != "linux":
        return Fix("Get OBS Studio", partial(webbrowser.open, _OBS_DOWNLOAD))
    match error:
        case loopback.NotLoaded():
            return _as_root("Make the device", *loopback.MODPROBE)
        case loopback.NoSpareDevice():
            return _as_root(
                "Add it, for the next restart", "tee", str(loopback.OPTIONS_FILE), text=f"{error.options}\n"
            )
        case loopback.AccessRefused():
            return _permission_fix()
    return None


def _find_output() -> str:
    if sys.platform == "linux":
        return loopback.choose_loopback("").name
    if not has_obs_camera():
        raise HandcueError(f"There is no virtual camera device. {GET_OBS}")
    return "OBS Virtual Camera"


def _system_reactions() -> Check | None:
    """No program can read that switch, so this is advice."""
    if sys.platform != "darwin" or int(platform.mac_ver()[0].partition(".")[0]) < 14:
        return None
    advice = "macOS may draw its own reactions too. Click the green camera in the menu bar, and switch Reactions off."
    return Check("macOS's own reactions", True, advice, topic="camera")


def _permission_fix() -> Fix | None:
    if page := _CAMERA_PRIVACY.get(sys.platform):
        return Fix("Open the privacy settings", partial(webbrowser.open, page))
    return _as_root("Join the group", "usermod", "--append", "--groups", "video", getpass.getuser())


def _as_root(label: str, *command: str, text: str = "") -> Fix | None:
    def run() -> None:
        program = shutil.which(command[0], path="/usr/sbin:/sbin") or command[0]  # users' PATH often lacks these
        done = subprocess.run(["pkexec", program, *command[1:]], input=text, capture_output=True, text=True)
        if "Key was rejected" in done.stderr:
            raise HandcueError("Secure Boot refused the module. Enrol its key with `mokutil --import`, and restart.")
        if done.returncode:
            raise HandcueError(f"{command[0]} failed: {done.stderr.strip() or 'no password was given'}")

    return Fix(label, run) if shutil.which("pkexec") else None
