"""The capture format: a folder of four frames, the hand, a mask and a record. See docs/stored-data.md."""

import codecs
import math
import re
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

import msgspec
import numpy as np
import simplejpeg

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image, cut, shrink
from handcue.inference.gestures import EMOJI, NONE
from handcue.inference.io.pictures import check_picture, encode_picture
from handcue.inference.results import Hand
from handcue.inference.ring import FRAMES

FORMAT_VERSION = 1
RECORD, HAND, MASK = "capture.json", "hand.jpg", "mask.png"
FRAME_FILES = tuple(f"{number}.jpg" for number in range(FRAMES))
FILES = (RECORD, *FRAME_FILES, HAND, MASK)
INACTIVE = "inactive"  # an empty file, in a correction or taught capture that has no effect
CACHE = "embedding.npz"  # in the capture's own folder, so that it is deleted with it
HAND_SIZE, HAND_CONTEXT = 192, 2  # pixels, and hand sizes
MAX_LABEL, MAX_TEXT = 60, 200  # characters
FAINT = 0.1  # lower scores do not tell which hand is more like a gesture

Files = dict[str, bytes]  # one capture's files, by name
Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]

_UNSAFE = re.compile(r'[\x00-\x1f\x7f%<>:"/\\|?*]|^\.|\.$|^(?=(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)).')
_NAME = re.compile(r"(\d{8}-\d{9}-[0-9a-f]{8})-(sample|correction|taught)")


class NewerCaptureError(HandcueError):
    """The capture is not damaged, and must be left as it is."""


class Role(StrEnum):
    SAMPLE = "sample"
    CORRECTION = "correction"
    TAUGHT = "taught"


class Entry(NamedTuple):
    """What the names of a capture's folders and files say. Entries sort by the time they were taken."""

    id: str
    role: Role
    label: str
    active: bool = True  # whether a correction or taught capture takes effect

    @classmethod
    def new(cls, role: Role, label: str) -> "Entry":
        stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S%f")[:-3]
        return cls(f"{stamp}-{uuid.uuid4().hex[:8]}", role, clean_label(label))

    @classmethod
    def parse(cls, label_folder: str, name: str) -> "Entry | None":
        match = _NAME.fullmatch(name)
        return cls(match[1], Role[match[2].upper()], _label_of(label_folder)) if match else None

    @property
    def path(self) -> str:
        return f"{_folder_of(self.label)}/{self.id}-{self.role}"

    @property
    def taken(self) -> str:
        """The UTC time in the basic form of ISO 8601."""
        return f"{self.id[:8]}T{self.id[9:15]}Z"


def clean_name(text: str) -> str:
    """One spelling for names that differ in letter case, spacing or the encoding of accents."""
    name = unicodedata.normalize("NFC", " ".join(text.lower().split()))
    if len(name) > MAX_LABEL:
        raise HandcueError(f"the name {name[:20]!r}… is longer than the limit of {MAX_LABEL} characters")
    return name


def clean_label(text: str) -> str:
    label = clean_name(text)
    built_in = re.sub("[ -]", "_", label)
    return built_in if built_in in EMOJI else label or NONE


@lru_cache(1024)
def _folder_of(label: str) -> str:
    """Safe on every system: what is special in a file name is percent-encoded."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", label)


@lru_cache(1024)
def _label_of(folder: str) -> str:
    return clean_label(unquote(folder))


@dataclass(frozen=True)
class Moment:
    """The last four frames, oldest first, and the hands in each. The hand that matters comes first."""

    frames: tuple[Image, ...]
    hands: tuple[tuple[Hand, ...], ...]
    mask: Image | None = None
    passed_over: tuple[Hand, ...] = ()  # what was found in the last frame, but is not this person's hand

    @property
    def hand(self) -> Hand | None:
        return next(iter(self.hands[-1]), None)

    def about(self, box: Box) -> "Moment":
        """With the hand nearest to a box first."""
        ordered = (sorted(hands, key=lambda hand: math.dist(hand.box.centre, box.centre)) for hands in self.hands)
        return replace(self, hands=tuple(map(tuple, ordered)))

    def best_first(self, label: str = NONE) -> "Moment":
        """With the hand first that is most like the label's gesture, or else like any gesture, if one is at all."""
        best = max(self.hands[-1], key=lambda hand: max(hand.scores.get(label, hand.score), FAINT), default=None)
        return self.about(best.box) if best else self


class _Versioned(msgspec.Struct):
    version: int


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """The contents of capture.json. Keys may be added without a new version, if they have a default."""

    version: int = FORMAT_VERSION
    boxes: list[list[Box]] = []  # for each frame
    scores: dict[Text, Annotated[float, msgspec.Meta(ge=0, le=1)]] = {}
    model_version: Text = ""
    misfired: Text = ""  # of a correction: the gesture that fired
    emoji: Text = ""  # of a taught gesture
    person: Text = ""
    sitting: Text = ""
    prompt: Text = ""  # what a guided round asked for
    blurred: bool = False  # all but the hands
    passed_over: list[Box] = []  # in the last frame: found, but not taken for the person's hands
    not_hands: list[Box] = []  # in the last frame: what the user marked as no hand
    edited: bool = False  # the user has set the last frame's boxes
    looks_like: Text = ""  # what the model saw instead of the label, until the user says which is right

    @classmethod
    def decode(cls, data: bytes, name: object) -> "Record":
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            if (version := msgspec.json.decode(data, type=_Versioned).version) > FORMAT_VERSION:
                raise NewerCaptureError(f"{name}: made by a newer Handcue (capture format {version})")
            record = msgspec.json.decode(data, type=cls)
            boxes = chain(*record.boxes, record.passed_over, record.not_hands)
            if len(record.boxes) != FRAMES or not all(map(_is_sound, boxes)):
                raise ValueError("impossible boxes")
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise HandcueError(f"{name}: the capture's record is damaged ({error})") from error
        return record

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @property
    def probabilities(self) -> dict[str, float]:
        """The scores, and what they leave for `none`."""
        return {**self.scores, NONE: max(1 - sum(self.scores.values()), 0)}

    @property
    def prediction(self) -> tuple[str, float]:
        """The likeliest class, `none` included, and its probability."""
        return max(self.probabilities.items(), key=lambda item: item[1])

    @property
    def box(self) -> Box | None:
        """Of the labelled hand, in the last frame."""
        return next(iter(self.boxes[-1]), None)

    @property
    def candidates(self) -> list[Box]:
        """The boxes that the label can be moved to."""
        return self.boxes[-1] + self.passed_over

    @property
    def pictured_box(self) -> Box | None:
        """What the picture of the hand shows. A correction stays on what fired, even if that is no hand."""
        return self.not_hands[0] if self.misfired and self.not_hands else self.box

    @property
    def box_in_hand_picture(self) -> Box | None:
        if (box := self.pictured_box) is None:
            return None
        scale = HAND_SIZE / HAND_CONTEXT / box.side
        return Box.around(HAND_SIZE / 2, HAND_SIZE / 2, box.width * scale, box.height * scale)


def _is_sound(box: Box) -> bool:
    return -1e5 < box.x0 < box.x1 < 1e5 and -1e5 < box.y0 < box.y1 < 1e5


def hand_window(box: Box | None, frame: Image) -> Box:
    """What the picture of the hand shows. With no hand, that is the whole frame."""
    return box.square(HAND_CONTEXT) if box else Box(0, 0, *frame.shape[1::-1]).square()


def encode_frames(frames: Sequence[Image], box: Box | None) -> Files:
    """The four frames, and the picture of the hand in the last."""
    images = (*frames, cut(frames[-1], hand_window(box, frames[-1]), HAND_SIZE))
    return {name: encode_picture(image, name) for name, image in zip((*FRAME_FILES, HAND), images, strict=True)}


def rounded(scores: Mapping[str, float]) -> dict[str, float]:
    return {gesture: round(float(score), 4) for gesture, score in scores.items()}


def encode(moment: Moment, model_version: str, **details: Any) -> Files:
    """`details` are further fields of the record."""
    boxes = [[Box(*np.round(hand.box, 1).tolist()) for hand in hands] for hands in moment.hands]
    passed_over = [Box(*np.round(hand.box, 1).tolist()) for hand in moment.passed_over]
    scores = rounded(moment.hand.scores if moment.hand else {})
    record = Record(boxes=boxes, passed_over=passed_over, scores=scores, model_version=model_version, **details)
    files = {RECORD: record.encode(), **encode_frames(moment.frames, moment.hand.box if moment.hand else None)}
    if moment.mask is not None:
        mask = shrink(moment.mask, moment.frames[-1].shape[1::-1]) > 127
        files[MASK] = encode_picture(mask.astype(np.uint8) * 255, MASK)
    return files


def amended(record_data: bytes, **details: Any) -> bytes:
    """A sound record with some fields changed. Keys that a later release added are kept."""
    return msgspec.json.encode(msgspec.json.decode(record_data.removeprefix(codecs.BOM_UTF8)) | details)


def check_part(file: str, data: bytes, name: object, thoroughly: bool) -> None:
    """Refuse one file of a capture, if it is damaged, too large or from a newer version.

    `thoroughly` also finds damage in the middle of a JPEG, which a decoder would only smear.
    """
    if file == RECORD:
        Record.decode(data, name)
        return
    check_picture(data, f"{name}/{file}")
    if thoroughly and simplejpeg.is_jpeg(data):
        try:
            simplejpeg.decode_jpeg(data, "GRAY", min_height=1, min_width=1, strict=True)
        except ValueError as error:
            raise HandcueError(f"{name}/{file}: the picture is damaged") from error


def check(files: Files, name: object, thoroughly: bool = False) -> None:
    """Refuse a capture that is damaged, incomplete or from a newer version."""
    for file in FILES:
        if file in files:
            check_part(file, files[file], name, thoroughly)
        elif file != MASK:
            raise HandcueError(f"{name}: the capture lacks {file}")
