"""Real pictures and clips as the study's networks take them: four crops of each hand that the tracker finds."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from handcue.inference import HandcueError
from handcue.inference.geometry import Image, letterbox
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.inference.io.files import read_text
from handcue.inference.ring import FRAMES, GAP_SECONDS
from handcue.inference.tracking.tracks import Locator
from handcue.training.data.catalog import LabelledFile, read_catalog
from handcue.training.data.files import Warn
from handcue.training.data.labels import LabelRules
from handcue.training.data.poses import UNKNOWN
from handcue.training.samplers.samples import READER_SIZE

JESTER_POSES = {"stop sign": "hand_raise", "thumb up": "thumb_up", "no gesture": NONE, "doing other things": NONE}
JESTER_PER_LABEL = 3000
WINDOWS = 3  # of four frames, spread over each test clip


class Case(NamedTuple):
    pose: str
    hands: list[np.ndarray]  # each is FRAMES x READER_SIZE x READER_SIZE x 3


def _case(frames: list[Image], pose: str, locator: Locator) -> Case:
    """Each hand of the last frame is followed backwards. One frame is a picture, and is repeated."""
    hands = []
    for detection in locator.detections(frames[-1]):
        crops = [letterbox(frames[-1], box := detection.box, READER_SIZE)]
        for frame in frames[-2::-1]:
            box = (locator.tracker.follow(frame, box) or detection).box
            crops.insert(0, letterbox(frame, box, READER_SIZE))
        hands.append(np.stack(crops * (FRAMES // len(crops))))
    return Case(pose, hands)


def _pairs(path: Path) -> dict[str, str]:
    lines = read_text(path).replace(";", ",").replace("\t", ",").splitlines()
    return {row[0].strip(): row[1].strip().lower() for row in csv.reader(lines) if len(row) > 1}


def read_jester(folder: Path, part: str, locator: Locator) -> Iterator[Case]:
    """`jester-v1-<part>.csv` with lines of `id;label`, and frames in `20bn-jester-v1/<id>/`. The central four count."""
    counts: Counter[str] = Counter()
    for number, label in _pairs(folder / f"jester-v1-{part}.csv").items():
        counts[label] += 1
        if label in JESTER_POSES and counts[label] <= JESTER_PER_LABEL:
            paths = media.files_in(clip := folder / "20bn-jester-v1" / number)
            if len(paths) < FRAMES:
                raise HandcueError(f"{clip}: has fewer than {FRAMES} frames")
            central = paths[(len(paths) - FRAMES) // 2 :][:FRAMES]
            yield _case(list(map(media.read_picture, central)), JESTER_POSES[label], locator)


def _windows(file: LabelledFile) -> list[list[Image]]:
    if media.is_picture(file.entry.path):
        return [[media.decode_picture(file.entry.read(), file.entry.path)]]
    with file.entry.as_file() as path:
        last_start = sum(1 for _ in media.read_video(path, GAP_SECONDS)) - FRAMES
        starts = {round(last_start * (number + 1) / (WINDOWS + 1)) for number in range(WINDOWS)}
        frames = {
            number: frame
            for number, (frame, _) in enumerate(media.read_video(path, GAP_SECONDS))
            if any(start <= number < start + FRAMES for start in starts)
        }
    if last_start < 0:
        raise HandcueError(f"{file.path}: is shorter than {FRAMES} frames")
    return [[frames[start + step] for step in range(FRAMES)] for start in sorted(starts)]


def read_test_set(source: Path, rules: LabelRules, locator: Locator, warn: Warn) -> list[Case]:
    """Jester, files by label, or NTU's `P1/G1/1.jpg` and Senz3D's `S1/G1/1-color.png` with a `poses.csv`."""
    if (source / "jester-v1-validation.csv").exists():
        return list(read_jester(source, "validation", locator))
    if (source / "poses.csv").exists():
        named = LabelRules.parse(f"{label}={pose}" for label, pose in _pairs(source / "poses.csv").items())
        rules = replace(rules, mapping={**named.mapping, **rules.mapping})
    cases = []
    for file in read_catalog([source], warn, rules):
        is_depth_map = file.path.stem.lower().endswith(("-depth", "-conf"))
        if file.pose and file.pose != UNKNOWN and file.stands_alone and not is_depth_map:
            try:
                cases += [_case(frames, file.pose, locator) for frames in _windows(file)]
            except HandcueError as error:
                warn(str(error))
    if not cases:
        raise HandcueError(f"{source}: no labelled picture or clip to test on")
    return cases
