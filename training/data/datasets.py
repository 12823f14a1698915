"""Decodes a data set into the items that training draws from."""

import mmap
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io import media
from handcue.training.data.catalog import read_catalog
from handcue.training.data.files import Entry, Warn
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.labelled_file import LabelledFile, still_pose
from handcue.training.data.labels import DEFAULT_RULES, LabelRules

MAX_SIDE = 640  # larger pictures are kept at this size
CLIP_GAP_SECONDS = 0.2


def _frames(entry: Entry) -> Iterator[Image]:
    """A picture, or five frames from each second of a clip."""
    if (picture := entry.still()) is not None:
        yield picture
        return
    with entry.as_file() as path:
        yield from (frame for frame, _ in media.read_video(path, CLIP_GAP_SECONDS))


def _item(file: LabelledFile, image: Image) -> Item:
    hands, scale = file.hands_in(*image.shape[1::-1]), MAX_SIDE / max(image.shape[:2])
    if scale < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        hands = tuple(hand.moved(np.eye(2, 3) * scale) for hand in hands)
    pose = still_pose(file.pose) if file.pose and file.hands is None else None
    return Item(LabelledImage(image, hands), pose, file.group, str(file.path))


def items_of(file: LabelledFile) -> Iterator[Item]:
    return (_item(file, frame) for frame in _frames(file.entry))


def _decoded(files: list[LabelledFile], warn: Warn) -> Iterator[Item]:
    for file in tqdm(files, "reading", unit="file", disable=None):
        try:
            yield from items_of(file)
        except HandcueError as error:
            warn(str(error))


def _with_image(item: Item, image: Image) -> Item:
    return replace(item, labelled=replace(item.labelled, image=image))


def _on_disk(items: Iterator[Item], folder: Path) -> list[Item]:
    """With their pixels in one mapped file, which goes when they do. The system caches what it has room for."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as file:
        stored, nothing = [], np.empty(0, np.uint8)
        for item in items:
            stored.append((_with_image(item, nothing), item.labelled.image.shape, file.tell()))
            file.write(item.labelled.image.tobytes())
        file.flush()
        pixels = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if stored else b""
    return [_with_image(item, np.ndarray(shape, np.uint8, pixels, offset)) for item, shape, offset in stored]


def read_items(
    sources: list[Path], warn: Warn, rules: LabelRules = DEFAULT_RULES, scratch: Path | None = None
) -> list[Item]:
    """Every picture, decoded: into memory, or into a file in `scratch`. What cannot be read is reported."""
    decoded = _decoded(read_catalog(sources, warn, rules), warn)
    items = _on_disk(decoded, scratch) if scratch else list(decoded)
    if sources and not items:
        raise HandcueError(f"{', '.join(map(str, sources))}: no picture or clip that can be read")
    return items
