"""Decodes a webcam's JPEG frames. Harmless flaws are forgiven, and a frame that lost part of its picture is refused."""

import numpy as np
import simplejpeg

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image, fitted
from handcue.inference.io.limits import MAX_FRAME_PIXELS, check_pixels

MISSING_GREY = 128  # what libjpeg puts in place of lost data, up to the end of a row
_START_OF_SCAN = 0xDA


class DamagedFrame(HandcueError):
    """Webcams send one now and then. Skip it."""


def _without_stray_bytes(jpeg: bytes) -> bytes:
    """A Logitech C270 leaves some between the segments of the header, and the decoder gives up on those."""
    segments, at = [jpeg[:2]], 2
    while (start := jpeg.index(b"\xff", at)) and (marker := jpeg[start + 1]) != _START_OF_SCAN:
        at = start + 1
        if marker not in (0x00, 0xFF):
            at += 1 + int.from_bytes(jpeg[start + 2 : start + 4])
            segments.append(jpeg[start:at])
    return jpeg if sum(map(len, segments)) == start else b"".join([*segments, jpeg[start:]])


def _has_grey_end(pixels: Image, width: int) -> bool:
    """Whether a row of blocks ends in so many pixels of exactly that grey."""
    rows = pixels[::-8]
    suspects = np.flatnonzero(rows[:, -1, 1] == MISSING_GREY)
    return bool(suspects.size and (rows[suspects, -width:, :3] == MISSING_GREY).all((1, 2)).any())


def decode_frame(jpeg: bytes, channels: str, max_side: int) -> Image:
    """A large one comes out smaller, though not below `max_side`.

    libjpeg-turbo gives BGR sooner than FFmpeg gives YUV, and unlike OpenCV's it prints no warnings.
    """
    try:
        jpeg = _without_stray_bytes(jpeg.rstrip(b"\0"))  # padding after a cut would be decoded as picture
        height, width, *_ = simplejpeg.decode_jpeg_header(jpeg, strict=False)
        check_pixels("a frame", size_wh := (int(width), int(height)), MAX_FRAME_PIXELS)
        width, height = fitted(size_wh, (max_side, max_side)) if max(size_wh) > max_side else size_wh
        pixels = simplejpeg.decode_jpeg(jpeg, channels, True, True, height, width, min_factor=2, strict=False)
        if _has_grey_end(pixels, 4):
            _check_is_whole(jpeg, pixels)
    except (ValueError, LookupError, HandcueError) as error:
        raise DamagedFrame(f"a frame could not be decoded: {error}") from error
    return pixels


def _check_is_whole(jpeg: bytes, pixels: Image) -> None:
    """A strict decoder tells a grey wall from lost data. But it names only the first flaw, which may be harmless."""
    try:
        simplejpeg.decode_jpeg(jpeg, "gray", min_height=1, min_width=1)
    except ValueError as flaw:
        if "extraneous" not in str(flaw) or _has_grey_end(pixels, 64):
            raise
