"""Finds out, before Qt aborts, whether it can start on this Linux."""

import ctypes
import os
import shutil
import sys

from handcue.inference import HandcueError

# Each library's package for apt and for pacman. dnf installs by the library's name.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _install_line(missing: dict[str, tuple[str, str]]) -> str:
    if shutil.which("dnf"):
        return "sudo dnf install " + " ".join(f"'{library}()(64bit)'" for library in missing)
    command, column = ("sudo pacman -S", 1) if shutil.which("pacman") else ("sudo apt install", 0)
    return " ".join([command, *dict.fromkeys(packages[column] for packages in missing.values())])


def check_libraries() -> None:
    if sys.platform == "linux":
        platform = os.environ.get("QT_QPA_PLATFORM") or "xcb"
        needed = _ALWAYS | (_FOR_X11 if "xcb" in platform else {})
        if missing := {library: packages for library, packages in needed.items() if not _loads(library)}:
            raise HandcueError(f"the window needs system libraries. Install them with: {_install_line(missing)}")


def check_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise HandcueError("there is no display (DISPLAY is not set). `handcue detect` works without one")
