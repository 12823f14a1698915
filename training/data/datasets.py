"""Decodes a data set into the items that training draws from."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io import media
from handcue.training.data.catalog import LabelledFile, read_catalog, still_pose
from handcue.training.data.files import Entry, Warn, entries
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.labels import DEFAULT_RULES, LabelRules

__all__ = ["Entry", "Warn", "entries", "read_items"]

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


def read_items(sources: list[Path], warn: Warn, rules: LabelRules = DEFAULT_RULES, by_label: bool = True) -> list[Item]:
    """Every picture, decoded. A file that cannot be read is reported and left out."""
    items: list[Item] = []
    rules = rules if by_label else replace(rules, rest_is_none=True)
    for file in tqdm(read_catalog(sources, warn, rules), "reading", unit="file", disable=None):
        try:
            items += list(items_of(file))
        except HandcueError as error:
            warn(str(error))
    if sources and not items:
        raise HandcueError(f"{', '.join(map(str, sources))}: no picture or clip that can be read")
    return items
