"""The two dependable ways to send a key. Each returns False, with nothing sent, if the meeting is not there."""

import sys
from collections.abc import Callable

from handcue.app.outputs.meeting.keys.chord import Chord
from handcue.inference.errors import HandcueError

CAN_ADDRESS_WINDOWS = sys.platform == "linux"  # Windows drops such keys, and macOS takes them for places on a keyboard
_ZOOM_IN_MEETING = {"cpthost", "cpthost.exe"}  # a process that Zoom runs only during a meeting


def to_window(key: str, fits: Callable[[str, str], bool]) -> bool:
    """`fits` is given each window's title and program."""
    if not CAN_ADDRESS_WINDOWS:
        return False
    from handcue.app.outputs.meeting.keys import x11

    return x11.press_in_window(Chord.parse(key), fits)


def to_zoom(key: str) -> bool:
    """System-wide, for a shortcut that the user has made global in Zoom."""
    chord = Chord.parse(key)
    if sys.platform == "linux":
        from handcue.app.outputs.meeting.keys import x11

        return x11.press_hotkey(chord)
    import psutil
    import xa11y

    if not any((one.info["name"] or "").lower() in _ZOOM_IN_MEETING for one in psutil.process_iter(["name"])):
        return False
    try:
        held = [name.capitalize() for name in chord.modifiers]
        xa11y.input_sim().chord(chord.key if len(chord.key) == 1 else chord.key.capitalize(), held)
    except xa11y.XA11yError as error:
        raise HandcueError(f"the key could not be sent ({error})") from error
    return True
