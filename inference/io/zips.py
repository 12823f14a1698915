"""Reading zips, with errors that name the file."""

import lzma
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from handcue.inference.errors import HandcueError
from handcue.inference.io.limits import check_size


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise HandcueError(f"{path}: cannot be opened as a zip ({error})") from error


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> bytes:
    name = f"{archive.filename}/{member.filename}"
    check_size(name, member.file_size, max_bytes)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, OSError, EOFError, ValueError) as error:
        raise HandcueError(f"{name}: cannot be unpacked ({error})") from error
