"""The capture format: a folder of four frames, the hand, a mask and a record. See docs/stored-data.md."""

import json
import math
import re
import unicodedata
import uuid
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image, cut, shrink
from handcue.inference.gestures import EMOJI, NONE
from handcue.inference.io import media
from handcue.inference.results import Hand
from handcue.inference.ring import FRAMES

FORMAT_VERSION = 1
RECORD, HAND, MASK = "capture.json", "hand.jpg", "mask.png"
FRAME_FILES = tuple(f"{number}.jpg" for number in range(FRAMES))
FILES = (RECORD, *FRAME_FILES, HAND, MASK)
HAND_SIZE, HAND_CONTEXT = 192, 2
MAX_LABEL = 60

Files = dict[str, bytes]  # one capture's files, by name

_UNSAFE = re.compile(r'[\x00-\x1f\x7f%<>:"/\\|?*]|^\.|\.$|^(?=(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)).')
_NAME = re.compile(r"(\d{8}-\d{9}-[0-9a-f]{8})-(sample|correction|taught)")


class Role(StrEnum):
    SAMPLE = "sample"
    CORRECTION = "correction"
    TAUGHT = "taught"


class Entry(NamedTuple):
    """What a capture's path says. Entries sort by the time they were taken."""

    id: str
    role: Role
    label: str

    @classmethod
    def new(cls, role: Role, label: str) -> "Entry":
        stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S%f")[:-3]
        return cls(f"{stamp}-{uuid.uuid4().hex[:8]}", role, clean_label(label))

    @classmethod
    def parse(cls, label_folder: str, name: str) -> "Entry | None":
        match = _NAME.fullmatch(name)
        return cls(match[1], Role(match[2]), clean_label(unquote(label_folder))) if match else None

    @property
    def path(self) -> str:
        """Safe on every system: what is special in a file name is percent-encoded."""
        folder = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", self.label)
        return f"{folder}/{self.id}-{self.role}"


def clean_label(text: str) -> str:
    """One spelling for labels that differ in letter case, spacing or the encoding of accents."""
    label = unicodedata.normalize("NFC", " ".join(text.lower().split()))
    if len(label) > MAX_LABEL:
        raise HandcueError(f"the label {label[:20]!r}… is longer than the limit of {MAX_LABEL} characters")
    built_in = re.sub("[ -]", "_", label)
    return built_in if built_in in EMOJI else label or NONE


@dataclass(frozen=True)
class Moment:
    """The ring's four frames, oldest first, and the hands in each. The hand that matters comes first."""

    frames: tuple[Image, ...]
    hands: tuple[tuple[Hand, ...], ...]
    mask: Image | None = None

    @property
    def hand(self) -> Hand | None:
        return next(iter(self.hands[-1]), None)

    def about(self, box: Box) -> "Moment":
        """With the hand nearest to a box first."""
        ordered = (sorted(hands, key=lambda hand: math.dist(hand.box.centre, box.centre)) for hands in self.hands)
        return Moment(self.frames, tuple(map(tuple, ordered)), self.mask)

    def best_first(self) -> "Moment":
        """With the hand that is most like a gesture first."""
        return self.about(max(self.hands[-1], key=lambda hand: hand.score).box) if self.hand else self


@dataclass(frozen=True)
class Record:
    boxes: list[list[Box]]  # for each frame
    scores: dict[str, float]
    model_version: str
    misfired: str = ""  # of a correction: the gesture that fired
    emoji: str = ""  # of a taught gesture

    @classmethod
    def decode(cls, data: bytes, name: object) -> "Record":
        try:
            stored = json.loads(data)
            if stored["version"] > FORMAT_VERSION:
                raise HandcueError(f"{name}: made by a newer Handcue (capture format {stored['version']})")
            boxes = [[Box(*map(float, box)) for box in frame] for frame in stored["boxes"]]
            if len(boxes) != FRAMES or not all(0 < box.area < 1e9 for frame in boxes for box in frame):
                raise ValueError("bad boxes")
            scores = {gesture: float(score) for gesture, score in stored["scores"].items()}
            return cls(boxes, scores, *(str(stored[key]) for key in ("model_version", "misfired", "emoji")))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise HandcueError(f"{name}: the capture's record is damaged") from error

    @property
    def prediction(self) -> tuple[str, float]:
        """The likeliest class, `none` included, and its probability."""
        scores = {**self.scores, NONE: max(1 - sum(self.scores.values()), 0)}
        return max(scores.items(), key=lambda item: item[1])

    @property
    def box(self) -> Box | None:
        """Of the labelled hand, in the last frame."""
        return next(iter(self.boxes[-1]), None)

    @property
    def box_in_hand_picture(self) -> Box | None:
        if (box := self.box) is None:
            return None
        scale = HAND_SIZE / HAND_CONTEXT / box.side
        return Box.around(HAND_SIZE / 2, HAND_SIZE / 2, box.width * scale, box.height * scale)


def encode(moment: Moment, model_version: str, misfired: str = "", emoji: str = "") -> Files:
    hand, newest = moment.hand, moment.frames[-1]
    boxes = [[Box(*np.round(hand.box, 1).tolist()) for hand in hands] for hands in moment.hands]
    scores = {gesture: round(score, 4) for gesture, score in hand.scores.items()} if hand else {}
    record = {"version": FORMAT_VERSION, **asdict(Record(boxes, scores, model_version, misfired, emoji))}
    window = hand.box.square(HAND_CONTEXT) if hand else Box(0, 0, *newest.shape[1::-1]).square()
    pictures = {**dict(zip(FRAME_FILES, moment.frames, strict=True)), HAND: cut(newest, window, HAND_SIZE)}
    if moment.mask is not None:
        pictures[MASK] = (shrink(moment.mask, newest.shape[1::-1]) > 127).astype(np.uint8) * 255
    files = {name: media.encode_picture(image, name) for name, image in pictures.items()}
    return {RECORD: json.dumps(record, ensure_ascii=False).encode(), **files}


def check(files: Files, name: object) -> None:
    """Refuse a capture that is damaged, incomplete or from a newer version."""
    if RECORD in files:
        Record.decode(files[RECORD], name)
    if missing := set(FILES) - {MASK} - files.keys():
        raise HandcueError(f"{name}: the capture lacks {', '.join(sorted(missing))}")
    for file in files.keys() - {RECORD}:
        media.decode_picture(files[file], f"{name}/{file}")
