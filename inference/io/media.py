"""Pictures and videos on disk."""

import math
from collections.abc import Iterator
from pathlib import Path, PurePath

import cv2
import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.files import check_file, read_file

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif", ".ppm", ".pgm"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mpeg", ".mts", ".3gp", ".flv", ".ogv", ".gif"}
)


def is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_video(path: PurePath) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_litter(relative: PurePath) -> bool:
    """Hidden files, and what macOS adds to archives."""
    return any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if not path.is_dir() and not is_litter(path.relative_to(folder)))


def decode_picture(data: bytes, name: object) -> Image:
    """Upright 8-bit BGR, whatever the file's depth, channels and EXIF rotation."""
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
    except cv2.error as error:
        cause = "more pixels than the limit" if "CV_IO_MAX_IMAGE" in str(error) else "damaged"
        raise HandcueError(f"{name}: the picture cannot be decoded: {cause}") from error
    if picture is None:
        raise HandcueError(f"{name}: not a picture that can be decoded (damaged, cut off, or another format)")
    return picture


def encode_picture(image: Image, name: str = ".png") -> bytes:
    """In the format of the name's suffix."""
    return cv2.imencode(name, image)[1].tobytes()


def read_picture(path: Path) -> Image:
    return decode_picture(read_file(path), path)


def read_video(path: Path, min_gap_seconds: float = 0) -> Iterator[tuple[Image, float]]:
    """Frames and their times. With a gap, one frame for each span of that length; the rest are not converted."""
    check_file(path)
    with path.open("rb") as file:  # a stream, so that FFmpeg takes no name for a URL or a pattern
        video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # its default differs between versions
            rate = video.get(cv2.CAP_PROP_FPS)
            period = 1 / rate if 0 < rate < 1000 else 1 / 30
            seconds, span = -period, -1
            while video.grab():
                stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
                seconds = stamp if stamp > seconds else seconds + period
                last_span, span = span, math.floor(seconds / min_gap_seconds + 0.01) if min_gap_seconds else span + 1
                if span > last_span and (frame := video.retrieve()[1]) is not None:
                    yield frame, seconds
            if seconds < 0:
                raise HandcueError(f"{path}: not a video that can be decoded (damaged, cut off, or another format)")
            stated = video.get(cv2.CAP_PROP_FRAME_COUNT) / rate if rate > 0 else 0
            if seconds < 0.8 * stated - 1 and stated < 10**6:  # a container may state no length, or only a rough one
                raise HandcueError(f"{path}: the video is cut off after {seconds:.1f} of {stated:.1f} seconds")
        finally:
            video.release()
