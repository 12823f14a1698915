"""Reads the data that the user names: folders or zips, of pictures and clips by label, or with COCO boxes."""

import json
import posixpath
import tempfile
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference import media
from handcue.inference.errors import HandcueError
from handcue.inference.files import check_file
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NONE
from handcue.training.labels import canonical
from handcue.training.stills import JOINTS, Item, Mark, Still

MAX_SIDE = 640  # larger pictures are kept at this size
CLIP_GAP_SECONDS = 0.2
NEIGHBOURS = 40  # files in a row are often near copies

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Entry:
    """A file on disk or in a zip."""

    path: PurePosixPath
    read: Callable[[], bytes]
    on_disk: Path | None = None

    @property
    def label(self) -> str:
        return self.path.parent.name.removesuffix(".zip")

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


def _read_file(path: Path) -> bytes:
    check_file(path, media.MAX_PICTURE_BYTES)
    return path.read_bytes()


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    name = f"{archive.filename}/{member.filename}"
    if member.file_size > media.MAX_PICTURE_BYTES:
        raise HandcueError(f"{name}: larger than the limit of {media.MAX_PICTURE_BYTES // 10**6} MB")
    try:
        return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise HandcueError(f"{name}: cannot be unpacked ({error})") from error


def entries(source: Path, warn: Warn) -> Iterator[Entry]:
    """Every file of a folder or a zip, and of the zips in a folder."""
    if not source.is_dir():
        check_file(source)
    for path in media.files_in(source) if source.is_dir() else [source]:
        name = PurePosixPath(path.absolute().as_posix())
        if path.suffix.lower() != ".zip":
            yield Entry(name, partial(_read_file, path), path)
            continue
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, OSError) as error:
            warn(f"{path}: cannot be opened as a zip ({error})")
            continue
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
            if not member.is_dir() and not media.is_litter(inner):
                yield Entry(name / inner, partial(_read_member, archive, member))


def _coco_mark(annotation: dict[str, Any], pose: str) -> Mark:
    joints = np.array(annotation.get("keypoints") or [], float).reshape(-1, 3)
    if len(joints) == JOINTS and joints[:, 2].all():
        return Mark(pose, joints[:, :2])
    x, y, width, height = map(float, annotation["bbox"])
    return Mark.from_box(pose, Box(x, y, x + width, y + height), box_trust=0.5)


def _read_coco(entry: Entry) -> dict[PurePosixPath, tuple[list[Mark], str | None]]:
    """The hands in each picture, and its person if named. Empty for JSON of another kind."""
    try:
        coco = json.loads(entry.read())
        if not isinstance(coco, dict) or "annotations" not in coco:
            return {}
        poses = {category["id"]: canonical(category["name"]) or NONE for category in coco["categories"]}
        marks = defaultdict(list)
        for annotation in coco["annotations"]:
            mark = _coco_mark(annotation, poses[annotation["category_id"]])
            if mark.box.area > 0:
                marks[annotation["image_id"]].append(mark)
        return {
            PurePosixPath(posixpath.normpath(entry.path.parent / image["file_name"].replace("\\", "/"))): (
                marks[image["id"]],
                image.get("person"),
            )
            for image in coco["images"]
        }
    except (ValueError, KeyError, TypeError) as error:
        raise HandcueError(f"{entry.path}: not valid COCO annotations ({error!r})") from error


def _still(image: Image, marks: list[Mark]) -> Still:
    scale = MAX_SIDE / max(image.shape[:2])
    if scale >= 1:
        return Still(image, tuple(marks))
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Still(small, tuple(mark.moved(np.eye(2, 3) * scale) for mark in marks))


def _frames(entry: Entry) -> Iterator[Image]:
    if media.is_picture(entry.path):
        yield media.decode_picture(entry.read(), entry.path)
        return
    with entry.as_file() as path:
        yield from (frame for frame, _ in media.read_video(path, CLIP_GAP_SECONDS))


def read_items(sources: list[Path], warn: Warn) -> list[Item]:
    """Every picture, decoded. A file that cannot be read is reported and left out."""
    found = [entry for source in sources for entry in entries(source, warn)]
    boxed = {}
    for entry in found:
        if entry.path.suffix.lower() == ".json":
            boxed.update(_read_coco(entry))
    found = [entry for entry in found if media.is_picture(entry.path) or media.is_video(entry.path)]
    if missing := sorted(boxed.keys() - {entry.path for entry in found}):
        raise HandcueError(f"{missing[0]}: named in the annotations but not there ({len(missing)} in all)")
    for label in sorted({entry.label for entry in found if entry.path not in boxed}):
        if canonical(label) is None:
            tqdm.write(f"The label {label!r} is none of the gestures, so it is learned as {NONE!r}.")

    items: list[Item] = []
    seen: Counter[PurePosixPath] = Counter()
    for entry in tqdm(found, "reading", unit="file", disable=None):
        marks, person = boxed.get(entry.path, ([], None))
        pose = None if entry.path in boxed else canonical(entry.label) or NONE
        block = seen[entry.path.parent] // NEIGHBOURS if media.is_picture(entry.path) else entry.path.name
        seen[entry.path.parent] += 1
        try:
            items += [Item(_still(frame, marks), pose, str(person or f"{entry.label}/{block}")) for frame in _frames(entry)]
        except HandcueError as error:
            warn(str(error))
    if sources and not items:
        raise HandcueError(f"{', '.join(map(str, sources))}: no picture or clip to train on")
    return items
