"""Decodes stills and animations. A file's content says what it is, not its name."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import PIL.ImageSequence

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.limits import MAX_FRAME_PIXELS, MAX_PICTURE_PIXELS, check_pixels, too_many_pixels
from handcue.inference.io.timeline import Frame

FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF")
ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")  # the further pictures in a JPEG, TIFF or HEIC are no frames
PILLOW_FORMATS = ("AVIF", "HEIF", "JPEG", "MPO")  # OpenCV is faster at the others, but prints JPEG's warnings
HEIF_BRANDS = (b"ftyphe", b"ftypmi", b"ftypms")
JPEG_END = b"\xff\xd9"

PIL.Image.MAX_IMAGE_PIXELS = MAX_PICTURE_PIXELS // 2  # Pillow refuses twice its setting, and warns below that
warnings.filterwarnings("ignore", module=r"PIL\.")


@contextmanager
def _named_errors(name: object) -> Iterator[None]:
    try:
        yield
    except PIL.Image.DecompressionBombError as error:
        raise too_many_pixels(name, MAX_PICTURE_PIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError, cv2.error) as error:
        raise HandcueError(f"{name}: the picture is damaged or cut off") from error


def read_header(file: BinaryIO, name: object) -> PIL.Image.Image | None:
    """The picture, not yet decoded, or None for a file of another kind."""
    formats: tuple[str, ...] = FORMATS
    if file.read(10)[4:] in HEIF_BRANDS:
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    with _named_errors(name):
        try:
            return PIL.Image.open(file, formats=formats)
        except PIL.UnidentifiedImageError:
            return None


def is_animation(picture: PIL.Image.Image, name: object) -> bool:
    with _named_errors(name):
        return picture.format in ANIMATED_FORMATS and getattr(picture, "is_animated", False)


def _to_bgr(picture: PIL.Image.Image) -> Image:
    picture.load()
    picture.getexif()  # it stays cached. Without its source, Pillow does not write it back, which odd tags would fail
    picture.info.pop("exif", None)
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def decode_picture(data: bytes, name: object, max_pixels: int = MAX_PICTURE_PIXELS) -> Image:
    """Upright 8-bit BGR, whatever the file's depth, channels and EXIF rotation. Of an animation, the first frame."""
    if (picture := read_header(io.BytesIO(data), name)) is None:
        raise HandcueError(f"{name}: not a picture that can be decoded (damaged, cut off, or another format)")
    is_frame = picture.format == "GIF" or is_animation(picture, name)
    check_pixels(name, picture.size, MAX_FRAME_PIXELS if is_frame else max_pixels)
    with _named_errors(name):
        may_be_rotated = picture.format == "WEBP" and "exif" in picture.info  # which OpenCV 4.11 ignores
        if is_frame or may_be_rotated or picture.format in PILLOW_FORMATS:
            return _to_bgr(picture)
        bgr = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        if bgr is None:
            raise ValueError("OpenCV gave no picture")
        return bgr


def check_picture(data: bytes, name: object) -> None:
    """Refuses, as cheaply as it can, a stored camera frame that is damaged or larger than any camera's."""
    from simplejpeg import decode_jpeg_header

    if data.endswith(JPEG_END):  # its header is enough, since a JPEG decoder forgives any damage but a cut
        with suppress(ValueError):
            height, width, *_ = decode_jpeg_header(data)
            check_pixels(name, (width, height), MAX_FRAME_PIXELS)
            return
    decode_picture(data, name, MAX_FRAME_PIXELS)


def encode_picture(image: Image, name: str = ".png") -> bytes:
    """In the format of the name's suffix."""
    return cv2.imencode(name, image)[1].tobytes()


def animation_frames(animation: PIL.Image.Image, name: object) -> Iterator[Frame]:
    milliseconds = 0
    with _named_errors(name):
        for picture in PIL.ImageSequence.Iterator(animation):
            check_pixels(name, picture.size, MAX_FRAME_PIXELS)  # a GIF's frames may grow
            picture.load()
            stated = picture.info.get("duration") or 0
            duration = stated if stated > 10 else 100  # as browsers show it
            yield Frame(milliseconds / 1000, duration / 1000, partial(_to_bgr, picture.copy()))
            milliseconds += duration
