"""Decodes a data set into the items that training draws from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.training.data.catalog import read_catalog
from handcue.training.data.files import Entry, Warn
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.labelled_file import LabelledFile, still_pose
from handcue.training.data.labels import DEFAULT_RULES, LabelRules
from handcue.training.data.poses import UNKNOWN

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


def _partly_boxed(files: list[LabelledFile]) -> set[PurePosixPath]:
    """The folders whose boxes name no pose. Nobody posed for such pictures, and a second hand is often unboxed."""
    poses = defaultdict(set)
    for file in files:
        for hand in file.hands or ():
            poses[file.entry.path.parent].add(hand.pose)
    return {folder for folder, named in poses.items() if named <= {NONE, UNKNOWN}}


def decoded(files: list[LabelledFile], warn: Warn) -> Iterator[Item]:
    """What cannot be read is reported. If nothing can be, that is an error."""
    is_empty, partly_boxed = True, _partly_boxed(files)
    for file in tqdm(files, "reading", unit="file", disable=None):
        may_hide_hands = file.hands is not None and file.entry.path.parent in partly_boxed
        try:
            for item in items_of(file):
                is_empty = False
                yield replace(item, labelled=replace(item.labelled, may_hide_hands=True)) if may_hide_hands else item
        except HandcueError as error:
            warn(str(error))
    if files and is_empty:
        sources = dict.fromkeys(str(file.entry.root) for file in files)
        raise HandcueError(f"{', '.join(sources)}: no picture or clip that can be read")


def read_items(sources: list[Path], warn: Warn, rules: LabelRules = DEFAULT_RULES) -> list[Item]:
    """Every picture, decoded into memory."""
    return list(decoded(read_catalog(sources, warn, rules), warn))
