"""What the user typed for a source."""

import re
from pathlib import Path

from handcue.app.sources.camera import Camera
from handcue.app.sources.file import FileSource
from handcue.inference.errors import HandcueError


def parse_source(text: str) -> Camera | FileSource:
    """A camera's number or device path, or a file. A file that has such a name wins."""
    if address := re.match(r"([a-z][a-z0-9+.-]+)://", text, re.IGNORECASE):
        # Only the scheme is repeated, since an address may hold a password.
        raise HandcueError(f"{address[1]}://…: streams and addresses are not supported. Give a camera or a file")
    path = Path(text)
    if text.isdecimal() and not path.exists():
        number = text
    elif device := re.fullmatch(r"/dev/video(\d+)", path.resolve().as_posix()):  # /dev/v4l/by-id/ holds links
        number = device[1]
    else:
        return FileSource(path)
    if len(number) > 3:
        raise HandcueError(f"{text}: no such file, and too large for a camera's number")
    return Camera(int(number))
