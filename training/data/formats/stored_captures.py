"""Handcue's own captures, in their folder or in an exported zip."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from handcue.inference.captures import capture as captures
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import EMOJI, NO_HAND, NONE
from handcue.training.data.files import Entry, Warn
from handcue.training.data.items import Annotation
from handcue.training.data.labelled_file import LabelledFile, still_pose
from handcue.training.data.labels import SKIP, LabelReader
from handcue.training.data.poses import UNKNOWN


def _frames(files: dict[str, Entry], labels: LabelReader) -> Iterator[LabelledFile]:
    """The label is the first hand's. An early frame in which that hand was not found keeps the label alone."""
    first = next(iter(files.values()))
    folder, capture = first.path.parent, first.capture
    if (missing := {captures.RECORD, *captures.FRAME_FILES} - files.keys()) or capture is None:
        raise HandcueError(f"{folder}: the capture lacks {', '.join(sorted(missing))}")
    record = captures.Record.decode(files[captures.RECORD].read(), folder)
    is_own = capture.role == captures.Role.TAUGHT and capture.label not in EMOJI and not labels.mapped(capture.label)
    if record.looks_like:
        labels.count("captures marked ? in the gallery", SKIP)
        return
    pose = labels.count(f"taught {capture.label!r}", NONE) if is_own else labels.read(capture.label, folder, True)
    if record.box is None and (is_own or pose in EMOJI):
        pose = labels.count("captures of a gesture without a hand", SKIP)
    if pose == SKIP:
        return
    person, minute = record.person, capture.id[:13]
    columns = {"sitting": record.sitting, "prompt": record.prompt, "label": capture.label}
    own = (capture.label, record.emoji) if is_own else ("", "")
    trust, shows_no_hand = (0.5 if record.edited else 0.1), record.not_hands and not record.candidates
    frames = list(zip(captures.FRAME_FILES, record.boxes, strict=True))
    for name, boxes in frames[-1:] if record.edited else frames:  # the user saw to the last frame alone
        poses = [still_pose(pose), *[UNKNOWN] * len(boxes)]
        hands = tuple(Annotation.from_box(one, box, trust) for one, box in zip(poses, boxes, strict=False))
        is_boxed = hands or (pose == NONE and not record.passed_over and not shows_no_hand)
        yield LabelledFile(
            files[name],
            NO_HAND if shows_no_hand else pose,
            hands if is_boxed else None,
            person=person,
            group=person or minute,
            columns=columns,
            taught=own[0],
            emoji=own[1],
            has_checked_boxes=record.edited,
        )


def read(found: list[Entry], labels: LabelReader, warn: Warn) -> Iterator[LabelledFile]:
    """Each once, though it be in the captures folder and in a backup too."""
    by_folder: dict[PurePosixPath, dict[str, Entry]] = defaultdict(dict)
    for entry in found:
        by_folder[entry.path.parent][entry.path.name] = entry
    seen = set()
    for folder, files in by_folder.items():
        try:
            if folder.name not in seen:
                yield from _frames(files, labels)
                seen.add(folder.name)
        except HandcueError as error:
            warn(str(error))
