"""Lists the pictures and clips of a data set with their labels and people. No picture is decoded here."""

import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import EMOJI, NO_HAND, NONE, WAVE
from handcue.inference.io import media
from handcue.training.data.files import Entry, Warn, entries
from handcue.training.data.formats import folders
from handcue.training.data.formats.annotations import read_statements
from handcue.training.data.formats.statement import RELATIVE, StatedHand, Statement
from handcue.training.data.items import Annotation
from handcue.training.data.labels import DEFAULT_RULES, SKIP, LabelReader, LabelRules
from handcue.training.data.poses import UNKNOWN

NEIGHBOURS = 40  # files in a row are often near copies
SHAPE_TOLERANCE = 0.05  # between a picture's aspect ratio and the one that its annotations state
NO_LABEL = "(no label)"
NOT_HANDS = ("person", "face", "head")  # classes of boxes that are often marked beside hands


@dataclass(frozen=True)
class LabelledFile:
    """A picture, a clip, or one frame of a capture."""

    entry: Entry
    pose: str | None  # of the whole file; None if only its boxes have labels
    hands: tuple[Annotation, ...] | None = None  # None if no boxes came with it
    size: tuple[float, float] | None = None  # the width and height that `hands` assume, if stated
    person: str = ""
    group: str = ""  # its person, or else its near copies
    columns: Mapping[str, str] = field(default_factory=dict)  # of its row in a sheet, or a capture's sitting
    taught: str = ""  # the name of the user's own gesture that it shows; its pose is then `none`
    emoji: str = ""  # of that gesture

    @property
    def path(self) -> PurePosixPath:
        """Of the file, or of its capture."""
        return self.entry.path.parent if self.entry.capture else self.entry.path

    @property
    def stands_alone(self) -> bool:
        """False for the frames that lead up to a capture's last."""
        return not self.entry.capture or self.entry.path.name == captures.FRAME_FILES[-1]

    def hands_in(self, width: int, height: int) -> tuple[Annotation, ...]:
        """In the pixels of the decoded picture, which may have been resized since it was annotated."""
        if self.size is None or self.size == (width, height):
            return self.hands or ()
        x, y = width / self.size[0], height / self.size[1]
        if self.hands and self.size != RELATIVE and abs(x / y - 1) > SHAPE_TOLERANCE:
            stated = f"{self.size[0]:.0f} x {self.size[1]:.0f}"
            raise HandcueError(f"{self.path}: is {width} x {height} when upright, but its boxes are for {stated}")
        return tuple(hand.moved(np.array([[x, 0, 0], [0, y, 0]])) for hand in self.hands or ())


def still_pose(pose: str) -> str:
    """One frame of a wave shows a hand in no certain pose."""
    return UNKNOWN if pose == WAVE else pose


def _capture_frames(files: dict[str, Entry], labels: LabelReader) -> Iterator[LabelledFile]:
    """The label is the first hand's. An early frame in which that hand was not found keeps the label alone."""
    first = next(iter(files.values()))
    folder, capture = first.path.parent, first.capture
    if capture is None or captures.RECORD not in files:
        raise HandcueError(f"{folder}: the capture lacks {captures.RECORD}")
    record = captures.Record.decode(files[captures.RECORD].read(), folder)
    is_own = capture.role == captures.Role.TAUGHT and capture.label not in EMOJI and not labels.mapped(capture.label)
    pose = labels.count(f"taught {capture.label!r}", NONE) if is_own else labels.read(capture.label, folder, True)
    if record.box is None and (is_own or pose in EMOJI):
        pose = labels.count("captures of a gesture without a hand", SKIP)
    person, minute = record.person, capture.id[:13]
    columns = {"sitting": record.sitting, "prompt": record.prompt, "label": capture.label}
    for name, boxes in zip(captures.FRAME_FILES, record.boxes, strict=True):
        if name in files and pose != SKIP:
            poses = [still_pose(pose), *[UNKNOWN] * len(boxes)]
            hands = tuple(Annotation.from_box(one, box, box_trust=0.1) for one, box in zip(poses, boxes, strict=False))
            own = (capture.label, record.emoji) if is_own else ()
            boxed = hands if hands or pose == NONE else None
            yield LabelledFile(files[name], pose, boxed, None, person, person or minute, columns, *own)


def _captures(found: list[Entry], labels: LabelReader, warn: Warn) -> Iterator[LabelledFile]:
    """Each once, though it be in the captures folder and in a backup too."""
    by_folder: dict[PurePosixPath, dict[str, Entry]] = defaultdict(dict)
    for entry in found:
        by_folder[entry.path.parent][entry.path.name] = entry
    seen = set()
    for folder, files in by_folder.items():
        try:
            if folder.name not in seen:
                yield from _capture_frames(files, labels)
                seen.add(folder.name)
        except HandcueError as error:
            warn(str(error))


def _box_pose(hand: StatedHand, source: Entry, labels: LabelReader) -> str:
    if not hand.label:
        return labels.count("(no category)", UNKNOWN)
    if hand.label.casefold() in NOT_HANDS and not labels.mapped(hand.label):
        return labels.count(hand.label, NO_HAND)
    return still_pose(labels.read(hand.label, source.path))


def _boxed(entry: Entry, statements: list[Statement], labels: LabelReader) -> LabelledFile | None:
    """From the first annotation file that has boxes. A sheet gives each box a row."""
    own = [statement for statement in statements if statement.source is statements[0].source]
    stated = [(_box_pose(hand, one.source, labels), hand) for one in own for hand in one.hands or ()]
    if not stated:
        labels.count("(no box)", NO_HAND)
    hands = [
        Annotation.from_box(pose, hand.box, box_trust=0.5) if hand.joints is None else Annotation(pose, hand.joints)
        for pose, hand in stated
        if pose != NO_HAND
    ]
    if any(hand.pose == SKIP for hand in hands):
        return None
    return LabelledFile(entry, None, tuple(hand for hand in hands if hand.box.area > 0), own[0].size)


def _check_agreement(entry: Entry, statements: list[Statement], labels: LabelReader) -> None:
    """Refuse a picture that is given different gestures, or whose annotation is damaged."""
    gestures: dict[object, set[str]] = defaultdict(set)
    for number, one in enumerate(statements):
        if one.fault:
            raise HandcueError(f"{entry.path}: left out, as {one.source.path} {one.fault}")
        if len(statements) > 1 and one.has_label:
            names = [one.label] if one.hands is None else [hand.label for hand in one.hands]
            key = one.source, number if one.hands is None else None
            gestures[key] |= {pose for name in names if (pose := labels.known(name)) in EMOJI}
    if len(set(map(frozenset, gestures.values()))) > 1:
        sources = " and ".join(dict.fromkeys(one.source.path.name for one in statements))
        raise HandcueError(f"{entry.path}: left out, as it has different labels in {sources}")


def _labelled(
    entry: Entry, statements: list[Statement], folder: folders.Folder, labels: LabelReader
) -> LabelledFile | None:
    """Boxes count first, then a sheet's label, then the folder's. None for a file that is left out."""
    if labels.mapped(folder.label) == SKIP:
        labels.count(folder.label, SKIP)
        return None
    if boxes := [statement for statement in statements if statement.hands is not None]:
        return _boxed(entry, boxes, labels)
    if stated := next((statement for statement in statements if statement.label), None):
        pose = labels.read(stated.label, stated.source.path)
    elif folder.rival:
        raise HandcueError(
            f"{entry.path.parent}: is both {folder.label!r} and {folder.rival!r}. Rename one, or name the folder that "
            f'is the label, as in --map "{folder.rival}={labels.known(folder.rival)}"'
        )
    elif folder.label:
        pose = labels.read(folder.label, f"{entry.path.parent} (no annotation file labels these)")
    else:
        pose = labels.count(NO_LABEL, SKIP)
    return None if pose == SKIP else LabelledFile(entry, pose)


def _person(name: str) -> str:
    """One spelling, or the same person could be both trained on and held out."""
    return unicodedata.normalize("NFC", " ".join(name.lower().split()))


def _files(found: list[Entry], labels: LabelReader, warn: Warn) -> Iterator[LabelledFile]:
    pictures = [entry for entry in found if entry.is_media]
    statements = read_statements(pictures, [entry for entry in found if not entry.is_media], warn)
    by_root: dict[PurePosixPath, list[Entry]] = defaultdict(list)
    for entry in pictures:
        by_root[entry.root].append(entry)
    for root, own in by_root.items():
        annotated = {entry.path.parent for entry in own if any(one.has_label for one in statements.get(entry, ()))}
        by_folder = folders.read(root, own, annotated, labels)
        seen: Counter[PurePosixPath] = Counter()
        for entry in own:
            said, folder = statements.get(entry, []), by_folder[entry.path.parent]
            block = seen[entry.path.parent] // NEIGHBOURS if media.is_picture(entry.path) else entry.path.name
            seen[entry.path.parent] += 1
            try:
                _check_agreement(entry, said, labels)
            except HandcueError as error:
                warn(str(error))
                continue
            if file := _labelled(entry, said, folder, labels):
                person = _person(next((one.person for one in said if one.person), folder.person))
                columns = {key: value for one in said for key, value in one.columns.items()}
                yield replace(file, person=person, group=person or f"{entry.label}/{block}", columns=columns)


def read_catalog(sources: list[Path], warn: Warn, rules: LabelRules = DEFAULT_RULES) -> list[LabelledFile]:
    """Shows how the labels are read, and stops if any is not understood."""
    found = list({entry.path: entry for source in sources for entry in entries(source, warn)}.values())
    labels = LabelReader(rules)
    files = [
        *_files([entry for entry in found if not entry.capture], labels, warn),
        *_captures([entry for entry in found if entry.capture], labels, warn),
    ]
    if summary := labels.summary():
        print(f"Labels are read as:\n{summary}", file=sys.stderr, flush=True)
    labels.check()
    if sources and not files:
        raise HandcueError(f"{', '.join(map(str, sources))}: no labelled picture or clip")
    return files
