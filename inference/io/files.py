"""Reading and writing whole files."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from handcue.inference.errors import HandcueError
from handcue.inference.io.limits import MAX_FILE_BYTES, check_size


def check_file(path: Path, max_bytes: int | None = None) -> None:
    """Refuse a path that is missing, unreadable, empty, too large or no plain file."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise HandcueError(f"{path}: not a file")
        path.open("rb").close()
    except OSError as error:
        raise HandcueError(f"{path}: {os.strerror(error.errno or errno.EIO)}") from error  # in one wording everywhere
    if size == 0:
        raise HandcueError(f"{path}: the file is empty")
    check_size(path, size, max_bytes or size)


def read_file(path: Path) -> bytes:
    check_file(path, MAX_FILE_BYTES)
    return path.read_bytes()


def decode_text(data: bytes, name: object) -> str:
    """In whatever encoding an editor or a spreadsheet saved it."""
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)
    if found["encoding"] is None:
        raise HandcueError(f"{name}: not a text file")
    return data.decode(found["encoding"], errors="replace")


def read_text(path: Path) -> str:
    return decode_text(read_file(path), path)


def refuse_overwrite(path: Path, force: bool) -> None:
    """Call it before any work, on each file or folder that a command will write. An empty one may be replaced."""
    if not force and path.exists() and (any(path.iterdir()) if path.is_dir() else path.stat().st_size):
        raise HandcueError(f"{path}: already exists. Choose another name, or add --force to overwrite it")


def existing_parent(path: Path) -> Path:
    """The nearest folder above a path that may not have been made yet."""
    return next(parent for parent in path.absolute().parents if parent.exists())


def can_write_in(folder: Path) -> bool:
    """The folder may not have been made yet."""
    name = f".{uuid.uuid4().hex}.part"
    try:
        (probe := existing_parent(folder / name) / name).touch()
        probe.unlink()
    except OSError:
        return False
    return True


def write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. It takes the place of `path` only once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        yield aside
        with aside.open("r+b") as file:
            os.fsync(file.fileno())
        aside.replace(path)
    finally:
        aside.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as aside:
        aside.write_bytes(data)
