"""The files of a data set, alike whether they lie in folders or in zips."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from handcue.inference.captures import capture as captures
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io import media
from handcue.inference.io.files import check_file, decode_text, read_file
from handcue.inference.io.limits import MAX_FILE_BYTES
from handcue.inference.io.zips import member_path, open_zip, read_member

Warn = Callable[[str], None]


@dataclass(frozen=True, eq=False, slots=True)
class Entry:
    """A file on disk or in a zip. It caches nothing, as a data set may have millions."""

    path: PurePosixPath  # absolute; a zip counts as a folder
    root: PurePosixPath  # the folder or zip that the user named, or the folder of a single file
    read: Callable[[], bytes]
    on_disk: Path | None = None
    is_folder: bool = False  # of frames, which `read` joins into a clip; its path has that clip's suffix added

    @property
    def capture(self) -> captures.Entry | None:
        """The capture that this file is part of."""
        return captures.Entry.parse(*["", "", *self.path.parts][-3:-1])

    @property
    def label(self) -> str:
        """Its capture's label, or else its folder's name."""
        return self.capture.label if self.capture else self.path.parent.name.removesuffix(".zip")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_media(self) -> bool:
        return media.is_picture(self.path) or media.is_video(self.path)

    def text(self) -> str:
        """Decoded from whichever encoding it was saved in."""
        return decode_text(self.read(), self.path)

    def still(self) -> Image | None:
        """The picture, or None for a clip or an animation."""
        if media.is_picture(self.path) and media.is_still(self.path, data := self.read()):
            return media.decode_picture(data, self.path)
        return None

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        if self.on_disk:
            yield self.on_disk
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "entry" + self.path.suffix)
            copy.write_bytes(self.read())
            try:
                yield copy
            except HandcueError as error:
                raise HandcueError(str(error).replace(str(copy), str(self.path))) from error


def _absolute(path: Path) -> PurePosixPath:
    """Without `..`, and with a link's own name, which may be a label."""
    return PurePosixPath(Path(os.path.abspath(path)).as_posix())  # noqa: PTH100


def _read(path: Path) -> bytes:
    """An empty text is no fault: to YOLO, it says that a picture shows nothing."""
    is_media = media.is_picture(path) or media.is_video(path)
    return b"" if not is_media and path.is_file() and path.stat().st_size == 0 else read_file(path)


def entries(source: Path, warn: Warn) -> Iterator[Entry]:
    """Every file of a folder or a zip, and of the zips in a folder."""
    if not source.is_dir():
        check_file(source)
    root = _absolute(source if source.is_dir() or source.suffix.lower() == ".zip" else source.parent)
    for path in media.files_in(source) if source.is_dir() else [source]:
        name = _absolute(path)
        if path.suffix.lower() != ".zip":
            yield Entry(name, root, partial(_read, path), path)
            continue
        try:
            archive = open_zip(path)
        except HandcueError as error:
            warn(str(error))
            continue
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = member_path(member)
            if not member.is_dir() and not media.is_litter(inner):
                read = partial(read_member, archive, member, MAX_FILE_BYTES)
                yield Entry(name / inner.relative_to(inner.anchor), root, read)
