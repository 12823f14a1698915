"""The segmenter's data: people with their masks, rooms with no one in them, and cut-out hands."""

import csv
import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

import cv2
import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.io import media
from handcue.training.data import skeleton
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded
from handcue.training.data.disk_list import DiskList
from handcue.training.data.files import Entry, Warn, entries
from handcue.training.data.items import Annotation, Item, LabelledImage
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.labels import LabelRules
from handcue.training.engine.run import Setup
from handcue.training.labelling.cut_outs import matte, with_cut_outs
from handcue.training.labelling.joints import with_mediapipe
from handcue.training.segmenter import teachers

FRAMES, HANDLESS, CROPS = 5600, 8000, 2500  # at most, of each kind of file
MIN_SIDE, MAX_SIDE = 180, 448  # a smaller picture is a crop of a hand or a face; a larger one is shrunk
LOOK_ALIKES = 8  # kept of pictures with the same thumbnail, such as one person's in one room
CHUNK = 500
VALIDATION_ONE_IN = 20
TRUST = (0.3, 0.2, 0.5)  # in each of the teachers
WEIGHT_ONE = 64  # a pixel's usual weight in the loss
HAND_WEIGHT = 3 * WEIGHT_ONE
MAX_DOUBT = 0.1  # share of a person on which the teachers may differ, if the person is to be cut out
MAX_FALSE_PERSON = 0.3  # share of an empty room that the selfie segmenters may take for a person


@dataclass(frozen=True)
class Scene:
    image: Image
    target: Image  # two channels: how much of each pixel is a person, and its weight in the loss


@dataclass
class Corpus:
    """One side of the split. The lists hold places in `scenes`."""

    scenes: DiskList[Scene]
    given: list[int] = field(default_factory=list)  # came with a mask
    taught: list[int] = field(default_factory=list)  # masked by MediaPipe
    clean: list[int] = field(default_factory=list)  # of those, with a mask good enough to cut the person out
    rooms: list[int] = field(default_factory=list)
    hands: list[LabelledImage] = field(default_factory=list)


def _mask_pairs(files: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Pictures, each with the .png of the same name. None unless most pictures have one."""
    masks = {entry.path.with_suffix(""): entry for entry in files if entry.suffix == ".png"}
    pictures = [entry for entry in files if entry.is_media and entry.suffix != ".png"]
    pairs = [(entry, mask) for entry in pictures if (mask := masks.get(entry.path.with_suffix("")))]
    return pairs if 2 * len(pairs) > len(pictures) else []


def _originals(files: Iterable[Entry]) -> dict[PurePosixPath, str]:
    """What each picture is a copy of, where a credits.csv says so."""
    return {
        entry.path.parent / row["file"]: row["original"]
        for entry in files
        if entry.path.name == "credits.csv"
        for row in csv.DictReader(entry.text().splitlines())
        if row.get("file") and row.get("original")
    }


def _small(image: Image) -> tuple[Image, float]:
    scale = min(MAX_SIDE / max(image.shape[:2]), 1)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale


def _given_scene(picture: Entry, mask: Entry) -> Scene:
    image, person = picture.still(), mask.still()
    if image is None or person is None or image.shape != person.shape:
        raise HandcueError(f"{mask.path}: not a still picture of the size of {picture.path.name}")
    person = _small(np.where(person.max(2) > person.max() // 2, 255, 0).astype(np.uint8))[0]
    return Scene(_small(image)[0], np.dstack([person, np.full_like(person, WEIGHT_ONE)]))


def _add_hand(image: Image, person: Image, weight: Image, hand: Annotation) -> None:
    """The teachers often miss a hand and its forearm, so their "no person" counts for nothing there."""
    unknown = np.zeros_like(person)
    x0, y0, x1, y1 = (max(edge, 0) for edge in map(int, hand.box.square(1.3)))
    if hand.has_joints:
        wrist, unit = hand.points[0], skeleton.unit(hand.points)
        for along in (-skeleton.direction(hand.points), np.array([0, 1])):
            skeleton.line(unknown, np.array([wrist, wrist + 2.5 * unit * along]), (255,), 1.1 * unit)
    else:
        unknown[y0 : round(y1 + hand.box.side), x0:x1] = 255
    weight[(unknown > 0) & (person < 128)] = 0
    if hand.has_joints and (crop := image[y0:y1, x0:x1]).size:
        covered = matte(crop, hand.points - (x0, y0))
        np.maximum(person[y0:y1, x0:x1], covered, out=person[y0:y1, x0:x1])
        weight[y0:y1, x0:x1][covered > 200] = HAND_WEIGHT


def taught_scene(labelled: LabelledImage, opinions: Image) -> tuple[Scene, str] | None:
    """A scene and the name of its list in a corpus, or None if it cannot be told whether anyone is there."""
    selfie, has_pose = opinions[..., :2].mean(2) / 255, opinions[..., 2].any()
    if not has_pose and not labelled.annotations:
        empty = np.full((*selfie.shape, 2), (0, WEIGHT_ONE), np.uint8)
        return (Scene(labelled.image, empty), "rooms") if selfie.mean() < MAX_FALSE_PERSON else None
    belief = opinions @ np.array(TRUST) / 255 if has_pose else selfie
    person = (((belief - 0.5) * 3 + 0.5).clip(0, 1) * 255).astype(np.uint8)
    doubted = cv2.morphologyEx((abs(belief - 0.5) < 0.3).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
    weight = np.where(doubted, WEIGHT_ONE // 8, WEIGHT_ONE).astype(np.uint8)  # a thin line of doubt is just the edge
    for hand in labelled.annotations:
        _add_hand(labelled.image, person, weight, hand)
    is_clean = has_pose and doubted.sum() < MAX_DOUBT * belief.sum() and belief.mean() > 0.08
    return Scene(labelled.image, np.dstack([person, weight])), "clean" if is_clean else "taught"


def _some(files: list[LabelledFile], count: int) -> list[LabelledFile]:
    """The same ones in every run, so that the teachers' cached answers serve again."""
    return sorted(files, key=lambda file: zlib.crc32("/".join(file.path.parts[-2:]).encode()))[:count]


def _whole_frames(items: Iterable[Item]) -> Iterator[Item]:
    seen: Counter[bytes] = Counter()
    for item in items:
        if min(item.labelled.image.shape[:2]) >= MIN_SIDE:
            image, scale = _small(item.labelled.image)
            key = (cv2.resize(image[::8, ::8], (2, 2), interpolation=cv2.INTER_AREA) // 48).tobytes()
            seen[key] += 1
            if seen[key] <= LOOK_ALIKES:
                hands = tuple(hand.moved(np.eye(2, 3) * scale) for hand in item.labelled.annotations)
                yield Item(LabelledImage(image, hands), item.pose, item.group, item.name)


def read_split(
    sources: list[Path], setup: Setup, cache_folder: Path, warn: Warn, rules: LabelRules
) -> tuple[tuple[Corpus, Corpus], str]:
    """Training and validation data, and their digest. Copies of one original stay on one side."""
    found = {source: list(entries(source, warn)) for source in sources}
    pairs = {source: _mask_pairs(files) for source, files in found.items()}
    originals = _originals(entry for files in found.values() for entry in files)
    files = read_catalog([source for source in sources if not pairs[source]], warn, rules)
    scenes, digest = DiskList[Scene](setup.out), hashlib.sha256()
    training, validation = Corpus(scenes), Corpus(scenes)

    def side(group: str) -> Corpus:
        return training if zlib.crc32(group.encode()) % VALIDATION_ONE_IN else validation

    def add(scene: Scene, kind: str, group: str) -> None:
        for name in {kind, "taught" if kind == "clean" else kind}:
            getattr(side(group), name).append(len(scenes))
        scenes.append(scene)
        digest.update(scene.image[::16, ::16].tobytes() + scene.target[::16, ::16].tobytes())

    masked = set()
    for picture, mask in (pair for some in pairs.values() for pair in some):
        masked.add(original := originals.get(picture.path, picture.path.name))
        try:
            add(_given_scene(picture, mask), "given", original)
        except HandcueError as error:
            warn(str(error))

    files = [file for file in files if originals.get(file.path) not in masked]
    boxed, handless = [file for file in files if file.hands], [file for file in files if file.pose == NO_HAND]
    chosen = _some(boxed, setup.count(FRAMES, 20)) + _some(handless, setup.count(HANDLESS, 20))
    frames = _whole_frames(decoded(chosen, warn))
    while chunk := list(islice(frames, CHUNK)):
        answers = teachers.opinions([item.labelled.image for item in chunk], cache_folder)
        for item, opinions in zip(chunk, answers, strict=True):
            if taught := taught_scene(item.labelled, opinions):
                add(*taught, originals.get(PurePosixPath(item.name), item.group))

    posed = [file for file in files if file.pose not in (None, NO_HAND) and media.is_picture(file.path)]
    for item in with_cut_outs(list(decoded(_some(posed, setup.count(CROPS, 20)), warn)), with_mediapipe(cache_folder)):
        if item.labelled.matte is not None and item.pose != "mute":
            side(item.group).hands.append(item.labelled)

    if not training.given + training.taught:
        raise HandcueError(
            "the segmenter needs pictures of people: whole frames with hand boxes, or pictures with masks"
        )
    return (training, validation if validation.given + validation.taught else training), digest.hexdigest()
