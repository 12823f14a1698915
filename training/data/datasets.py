"""Reads the data that the user names: folders or zips, of pictures and clips by label, or with COCO boxes."""

import json
import posixpath
import tempfile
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

from handcue.inference.captures import capture as captures
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.inference.io.files import MAX_FILE_BYTES, check_file, read_file
from handcue.inference.io.zips import member_path, open_zip, read_member
from handcue.training.data.items import JOINTS, Annotation, Item, LabelledImage
from handcue.training.data.labels import UNKNOWN, canonical

MAX_SIDE = 640  # larger pictures are kept at this size
CLIP_GAP_SECONDS = 0.2
NEIGHBOURS = 40  # files in a row are often near copies

Warn = Callable[[str], None]
Boxed = dict[PurePosixPath, tuple[list[Annotation], str | None]]  # the hands in each picture, and its group if known


@dataclass(frozen=True)
class Entry:
    """A file on disk or in a zip."""

    path: PurePosixPath
    read: Callable[[], bytes]
    on_disk: Path | None = None

    @property
    def capture(self) -> captures.Entry | None:
        """The capture that this file is part of."""
        return captures.Entry.parse(self.path.parent.parent.name, self.path.parent.name)

    @property
    def label(self) -> str:
        return self.capture.label if self.capture else self.path.parent.name.removesuffix(".zip")

    @property
    def is_sample(self) -> bool:
        if self.capture:
            return self.path.name in captures.FRAME_FILES
        return media.is_picture(self.path) or media.is_video(self.path)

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


def entries(source: Path, warn: Warn) -> Iterator[Entry]:
    """Every file of a folder or a zip, and of the zips in a folder."""
    if not source.is_dir():
        check_file(source)
    for path in media.files_in(source) if source.is_dir() else [source]:
        name = PurePosixPath(path.absolute().as_posix())
        if path.suffix.lower() != ".zip":
            yield Entry(name, partial(read_file, path), path)
            continue
        try:
            archive = open_zip(path)
        except HandcueError as error:
            warn(str(error))
            continue
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = member_path(member)
            if not member.is_dir() and not media.is_litter(inner):
                yield Entry(
                    name / inner.relative_to(inner.anchor), partial(read_member, archive, member, MAX_FILE_BYTES)
                )


def _coco_mark(stated: dict[str, Any], pose: str) -> Annotation:
    joints = np.array(stated.get("keypoints") or [], float).reshape(-1, 3)
    if len(joints) == JOINTS and joints[:, 2].all():
        return Annotation(pose, joints[:, :2])
    x, y, width, height = map(float, stated["bbox"])
    return Annotation.from_box(pose, Box(x, y, x + width, y + height), box_trust=0.5)


def _read_coco(entry: Entry) -> Boxed:
    """Empty for JSON of another kind."""
    try:
        coco = json.loads(entry.read())
        if not isinstance(coco, dict) or "annotations" not in coco:
            return {}
        poses = {category["id"]: canonical(category["name"]) or NONE for category in coco["categories"]}
        annotations = defaultdict(list)
        for stated in coco["annotations"]:
            annotation = _coco_mark(stated, poses[stated["category_id"]])
            if annotation.box.area > 0:
                annotations[stated["image_id"]].append(annotation)
        return {
            PurePosixPath(posixpath.normpath(entry.path.parent / image["file_name"].replace("\\", "/"))): (
                annotations[image["id"]],
                image.get("person"),
            )
            for image in coco["images"]
        }
    except (ValueError, KeyError, TypeError) as error:
        raise HandcueError(f"{entry.path}: not valid COCO annotations ({error!r})") from error


def _read_capture(entry: Entry) -> Boxed:
    """A gesture whose hand was not found keeps its label alone."""
    record, pose = captures.Record.decode(entry.read(), entry.path.parent), canonical(entry.label) or NONE
    return {
        entry.path.with_name(name): (
            [Annotation.from_box(UNKNOWN if other else pose, box, box_trust=0.1) for other, box in enumerate(boxes)],
            entry.path.parent.name[:13],  # the minute in which it was taken
        )
        for name, boxes in zip(captures.FRAME_FILES, record.boxes, strict=True)
        if boxes or pose == NONE
    }


def read_boxes(found: list[Entry], warn: Warn) -> tuple[Boxed, list[Entry]]:
    """What COCO files and captures' records say, and the pictures and clips to learn from."""
    boxed: Boxed = {}
    refused = set()
    for entry in found:
        if entry.capture and entry.path.name == captures.RECORD:
            try:
                boxed.update(_read_capture(entry))
            except HandcueError as error:
                warn(str(error))
                refused.add(entry.path.parent)
        elif entry.path.suffix.lower() == ".json":
            boxed.update(_read_coco(entry))
    return boxed, [entry for entry in found if entry.is_sample and entry.path.parent not in refused]


def _still(image: Image, annotations: list[Annotation]) -> LabelledImage:
    scale = MAX_SIDE / max(image.shape[:2])
    if scale >= 1:
        return LabelledImage(image, tuple(annotations))
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return LabelledImage(small, tuple(annotation.moved(np.eye(2, 3) * scale) for annotation in annotations))


def _frames(entry: Entry) -> Iterator[Image]:
    if media.is_picture(entry.path):
        yield media.decode_picture(entry.read(), entry.path)
        return
    with entry.as_file() as path:
        yield from (frame for frame, _ in media.read_video(path, CLIP_GAP_SECONDS))


def read_items(sources: list[Path], warn: Warn, by_label: bool = True) -> list[Item]:
    """Every picture, decoded. A file that cannot be read is reported and left out."""
    boxed, found = read_boxes([entry for source in sources for entry in entries(source, warn)], warn)
    if missing := sorted(boxed.keys() - {entry.path for entry in found}):
        warn(f"{missing[0]}: named in the annotations but not there ({len(missing)} in all)")
    for label in sorted({entry.label for entry in found if by_label and entry.path not in boxed}):
        if canonical(label) is None:
            tqdm.write(f"The label {label!r} is none of the gestures, so it is learned as {NONE!r}.")

    items: list[Item] = []
    seen: Counter[PurePosixPath] = Counter()
    for entry in tqdm(found, "reading", unit="file", disable=None):
        annotations, person = boxed.get(entry.path, ([], None))
        pose = None if entry.path in boxed or not by_label else canonical(entry.label) or NONE
        block = seen[entry.path.parent] // NEIGHBOURS if media.is_picture(entry.path) else entry.path.name
        seen[entry.path.parent] += 1
        group = str(person or f"{entry.label}/{block}")
        try:
            name = str(entry.path.parent if entry.capture else entry.path)
            items += [Item(_still(frame, annotations), pose, group, name) for frame in _frames(entry)]
        except HandcueError as error:
            warn(str(error))
    if sources and not items:
        raise HandcueError(f"{', '.join(map(str, sources))}: no picture or clip to train on")
    return items
