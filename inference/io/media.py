"""Pictures and videos on disk: finding them, telling them apart and reading them."""

import io
import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import BinaryIO

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.files import check_file, read_file
from handcue.inference.io.limits import MAX_FOLDER_DEPTH
from handcue.inference.io.pictures import (
    animation_frames,
    check_picture,
    decode_picture,
    encode_picture,
    is_animation,
    read_header,
)
from handcue.inference.io.timeline import Frame, resample

__all__ = ["check_picture", "decode_picture", "encode_picture"]

MJPEG_SUFFIXES = frozenset({".mjpeg", ".mjpg"})  # JPEGs end to end, which begin just as a still does
PICTURE_SUFFIXES = frozenset({
    ".jpg", ".jpeg", ".jfif", ".png", ".apng", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif", ".hif",
    ".ppm", ".pgm",
})  # fmt: skip
VIDEO_SUFFIXES = MJPEG_SUFFIXES | {
    ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mpeg", ".mts", ".m2ts", ".3gp", ".flv", ".ogv",
    ".gif",
}  # fmt: skip


def is_picture(path: PurePath) -> bool:
    """By its name. It may still be animated: see `is_still`."""
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_video(path: PurePath) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_litter(relative: PurePath) -> bool:
    """Hidden files, and what macOS adds to archives."""
    return any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, sorted. Links are followed, except those that lead back to a folder above them."""
    return list(_walk(folder, folder, ()))


def _walk(top: Path, folder: Path, above: tuple[str, ...]) -> Iterator[Path]:
    if (real := os.path.realpath(folder)) in above:
        return
    if len(above) > MAX_FOLDER_DEPTH:
        raise HandcueError(f"{top}: its folders lie deeper than the limit of {MAX_FOLDER_DEPTH}")
    try:
        paths = sorted(path for path in folder.iterdir() if not is_litter(PurePath(path.name)))
    except OSError as error:
        raise HandcueError(f"{folder}: {error.strerror}") from error
    for path in paths:
        if path.is_dir():
            yield from _walk(top, path, (*above, real))
        else:
            yield path


def _open(path: Path) -> BinaryIO:
    check_file(path)
    return path.open("rb")


def is_still(path: PurePath, data: bytes | None = None) -> bool:
    """Whether a file holds one picture, by its content. Give the `data` of a file that is not on disk."""
    with _open(Path(path)) if data is None else io.BytesIO(data) as file:
        if path.suffix.lower() in MJPEG_SUFFIXES:
            return False
        picture = read_header(file, path)
        return picture is not None and not is_animation(picture, path)


def read_picture(path: Path) -> Image:
    return decode_picture(read_file(path), path)


def read_frames(path: Path) -> Iterator[Frame]:
    """Of a video or an animation; a still is one frame. A file that is cut off raises after its last frame."""
    if is_still(path):
        yield Frame(0, 0, lambda: read_picture(path))
        return
    with _open(path) as file:
        if (picture := read_header(file, path)) and is_animation(picture, path):
            yield from animation_frames(picture, path)
            return
    from handcue.inference.io.videos import video_frames  # FFmpeg is slow to load

    yield from video_frames(path)


def read_video(path: Path, gap_seconds: float = 0) -> Iterator[tuple[Image, float]]:
    """Pictures and their times. With a gap, what is on screen once in each span of that length; else every frame."""
    frames = read_frames(path)
    return resample(frames, gap_seconds) if gap_seconds else ((frame.to_bgr(), frame.seconds) for frame in frames)
