"""Every limit on what is read from disk. Each is checked before the memory is taken."""

from handcue.inference.errors import HandcueError

MAX_FILE_BYTES = 500 * 10**6  # of a file that is read whole
MAX_PICTURE_PIXELS = 220 * 10**6  # phones take up to 200 million
MAX_FRAME_PIXELS = 40 * 10**6  # of a video or an animation; 8K has 33 million
MAX_FOLDER_DEPTH = 100


def check_size(name: object, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise HandcueError(f"{name}: larger than the limit of {max_bytes // 10**6:,} MB")


def too_many_pixels(name: object, max_pixels: int) -> HandcueError:
    return HandcueError(f"{name}: more pixels than the limit of {max_pixels / 10**6:g} million")


def check_pixels(name: object, size_wh: tuple[int, int], max_pixels: int) -> None:
    if size_wh[0] * size_wh[1] > max_pixels:
        raise too_many_pixels(name, max_pixels)
