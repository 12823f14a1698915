"""Lists the pictures and clips of a data set with their labels and people. No picture is decoded here."""

import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import EMOJI, NO_HAND
from handcue.inference.io import media
from handcue.training.data.files import Entry, Warn, entries
from handcue.training.data.formats import folders, frame_folders, stored_captures
from handcue.training.data.formats.annotations import not_understood, read_statements
from handcue.training.data.formats.statement import StatedHand, Statement
from handcue.training.data.items import Annotation
from handcue.training.data.labelled_file import LabelledFile, still_pose
from handcue.training.data.labels import DEFAULT_RULES, SKIP, LabelReader, LabelRules
from handcue.training.data.poses import UNKNOWN

NEIGHBOURS = 40  # files in a row are often near copies
NO_COLUMNS: Mapping[str, str] = {}  # shared, as is each group's name, to save memory
NO_LABEL = "(no label)"
NOT_HANDS = ("person", "face", "head")  # classes of boxes that are often marked beside hands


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
    boxes = [statement for statement in statements if statement.hands is not None]
    # In a gesture's folder, a picture without a box is one that nobody has marked yet.
    if boxes and (boxes[0].hands or labels.known(folder.label) not in EMOJI):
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


def _stated(found: list[Entry], others: list[Entry], warn: Warn) -> tuple[list[Entry], dict[Entry, list[Statement]]]:
    """The pictures and clips, and what is said of each. Folders of frames are clips if one beside them is labelled."""
    clips = frame_folders.as_clips(found) if others else {}
    statements = read_statements([*found, *clips.values()], others, warn)
    parents = {folder.parent for folder, clip in clips.items() if clip in statements}
    clips = {folder: clip for folder, clip in clips.items() if folder.parent in parents}
    return [*(entry for entry in found if entry.path.parent not in clips), *clips.values()], statements


def _check_understood(others: list[Entry], unlabelled: list[Entry]) -> None:
    """Or their folder's name would be blamed, or be taken for a negative's."""
    if unlabelled and (entry := not_understood(others, unlabelled)):
        raise HandcueError(
            f"{entry.path}: seems to label the pictures, but is not understood as annotations. Export them as COCO, "
            "YOLO or Pascal VOC, or as a sheet with the columns `file` and `label`. If it holds no labels, move it away"
        )


def _files(found: list[Entry], labels: LabelReader, warn: Warn) -> Iterator[LabelledFile]:
    others = [entry for entry in found if not entry.is_media]
    pictures, statements = _stated([entry for entry in found if entry.is_media], others, warn)
    understood = {one.source for said in statements.values() for one in said if one.has_label}
    by_root: dict[PurePosixPath, list[Entry]] = defaultdict(list)
    for entry in pictures:
        by_root[entry.root].append(entry)
    for root, own in by_root.items():
        annotated = {entry.path.parent for entry in own if any(one.has_label for one in statements.get(entry, ()))}
        by_folder = folders.read(root, own, annotated, labels)
        unlabelled = {path for path, one in by_folder.items() if path not in annotated and not labels.known(one.label)}
        _check_understood(
            [entry for entry in others if entry not in understood],
            [entry for entry in own if entry.path.parent in unlabelled and by_folder[entry.path.parent].label],
        )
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
                named = next((one.person for one in said if one.person), "")
                person = _person(named or folder.person)
                file = replace(file, is_person_a_guess=bool(person) and not named)
                columns = {key: value for one in said for key, value in one.columns.items()}
                group = sys.intern(person or f"{entry.label}/{block}")
                yield replace(file, person=person and group, group=group, columns=columns or NO_COLUMNS)


def read_catalog(sources: list[Path], warn: Warn, rules: LabelRules = DEFAULT_RULES) -> list[LabelledFile]:
    """Shows how the labels are read, and stops if any is not understood."""
    found = list({entry.path: entry for source in sources for entry in entries(source, warn)}.values())
    labels = LabelReader(rules)
    files = [
        *_files([entry for entry in found if not entry.capture], labels, warn),
        *stored_captures.read([entry for entry in found if entry.capture], labels, warn),
    ]
    if summary := labels.summary():
        print(f"Labels are read as:\n{summary}", file=sys.stderr, flush=True)
    labels.check()
    if sources and not files:
        raise HandcueError(f"{', '.join(map(str, sources))}: no labelled picture or clip")
    return files
