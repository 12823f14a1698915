"""Clips that are kept as folders of numbered frames, as Jester's are. A sheet gives each folder its label."""

from collections import defaultdict
from functools import partial
from pathlib import PurePosixPath

from handcue.inference.io import media
from handcue.training.data.files import Entry
from handcue.training.data.labels import canonical

MAX_FRAMES = 600
MJPEG_RATE, FRAME_RATE = 25, 12  # a second: at which a raw MJPEG stream is played, and at which Jester was cut
MIN_SECONDS = 2  # fewer frames are spread over this long, so that a pose can be held


def _as_mjpeg(frames: list[Entry]) -> bytes:
    repeats = max(round(MJPEG_RATE / FRAME_RATE), MIN_SECONDS * MJPEG_RATE // len(frames))
    pictures = (media.decode_picture(frame.read(), frame.path) for frame in frames)
    return b"".join(media.encode_picture(picture, ".jpg") * repeats for picture in pictures)


def _numbered(frames: list[Entry]) -> list[Entry]:
    """In order, if their names are 0 or 1 and the numbers after it. Or else none."""
    by_number = {int(frame.path.stem): frame for frame in frames if frame.path.stem.isdecimal()}
    first = min(by_number, default=0)
    is_run = first < 2 and sorted(by_number) == list(range(first, first + len(frames)))
    return [by_number[number] for number in sorted(by_number)] if is_run and 1 < len(frames) <= MAX_FRAMES else []


def as_clips(found: list[Entry]) -> dict[PurePosixPath, Entry]:
    """A stand-in clip for each folder that may be one. It counts only if an annotation names it."""
    by_folder = defaultdict(list)
    for entry in found:
        by_folder[entry.path.parent].append(entry)
    return {
        folder: Entry(folder.with_name(f"{folder.name}.mjpeg"), own[0].root, partial(_as_mjpeg, frames), is_folder=True)
        for folder, own in by_folder.items()
        if folder != own[0].root and media.is_picture(own[0].path) and not canonical(folder.name)
        if (frames := _numbered(own))
    }
