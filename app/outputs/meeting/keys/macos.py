"""macOS: the key is posted to one process, which gives it to its front window."""

import Quartz

from handcue.app.outputs.meeting.keys.chord import Chord, Window
from handcue.inference import HandcueError

_FLAGS = {
    "ctrl": Quartz.kCGEventFlagMaskControl,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "shift": Quartz.kCGEventFlagMaskShift,
    "cmd": Quartz.kCGEventFlagMaskCommand,
}
# Virtual key codes, which are places on an ANSI keyboard.
_CODES = {key: code for code, key in enumerate("asdfhgzxcv_bqweryt123465=97-80]ou[ip_lj'k;_,/nm")} | {"space": 49}
_CODES |= {f"f{n}": code for n, code in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)}


def windows() -> list[Window]:
    """Each program's front window, the only one that a key can reach."""
    if not Quartz.CGPreflightScreenCaptureAccess():
        Quartz.CGRequestScreenCaptureAccess()
        raise HandcueError("No key was sent: to read window titles, allow Screen Recording in Privacy & Security.")
    front: dict[int, Window] = {}
    for info in Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID):
        if info["kCGWindowLayer"] == 0 and info.get("kCGWindowName"):
            process = info["kCGWindowOwnerPID"]
            front.setdefault(process, Window(process, info["kCGWindowName"], info.get("kCGWindowOwnerName", "")))
    return list(front.values())


def send(target: Window, chord: Chord) -> None:
    if not Quartz.CGRequestPostEventAccess():
        raise HandcueError("No key was sent: allow Accessibility in System Settings > Privacy & Security.")
    for down in (True, False):
        event = Quartz.CGEventCreateKeyboardEvent(None, _CODES[chord.key], down)
        Quartz.CGEventSetFlags(event, sum(_FLAGS[name] for name in chord.modifiers))
        Quartz.CGEventPostToPid(target.handle, event)
