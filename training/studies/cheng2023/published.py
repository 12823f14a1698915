"""The published layouts of Jester, NTU Hand Digit and Senz3D, and plain folders by label."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from handcue.inference import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.inference.io.files import read_file
from handcue.inference.ring import FRAMES
from handcue.training.data.datasets import Warn, entries
from handcue.training.data.labels import canonical

Clip = tuple[list[Image], str]  # four frames, and the pose

JESTER_POSES = {"stop sign": "hand_raise", "thumb up": "thumb_up", "no gesture": NONE, "doing other things": NONE}
JESTER_PER_LABEL = 3000
_NUMBERED = re.compile(r"g\d+", re.IGNORECASE)


def _pairs(path: Path) -> dict[str, str]:
    lines = str(from_bytes(read_file(path)).best() or "").replace(";", ",").replace("\t", ",").splitlines()
    return {row[0].strip().lower(): row[1].strip().lower() for row in csv.reader(lines) if len(row) > 1}


def read_jester(folder: Path, part: str) -> Iterator[Clip]:
    """`jester-v1-<part>.csv` with lines of `id;label`, and frames in `20bn-jester-v1/<id>/`. The central four count."""
    counts: dict[str, int] = defaultdict(int)
    for number, label in _pairs(folder / f"jester-v1-{part}.csv").items():
        counts[label] += 1
        if label in JESTER_POSES and counts[label] <= JESTER_PER_LABEL:
            frames = media.files_in(clip := folder / "20bn-jester-v1" / number)
            if len(frames) < FRAMES:
                raise HandcueError(f"{clip}: has fewer than {FRAMES} frames")
            yield list(map(media.read_picture, frames[len(frames) // 2 - FRAMES // 2 :][:FRAMES])), JESTER_POSES[label]


def read_test_set(source: Path, warn: Warn) -> Iterator[Clip]:
    """Jester, pictures by label, or NTU's `P1/G1/1.jpg` and Senz3D's `S1/G1/1-color.png` with a `poses.csv`."""
    if (source / "jester-v1-validation.csv").exists():
        yield from read_jester(source, "validation")
        return
    poses = _pairs(source / "poses.csv") if (source / "poses.csv").exists() else {}
    for entry in entries(source, warn):
        if media.is_picture(entry.path) and not entry.path.stem.lower().endswith(("-depth", "-conf")):
            if _NUMBERED.fullmatch(entry.label) and not poses:
                raise HandcueError(f"{source}: needs a poses.csv that names its gestures, with lines such as G2,peace")
            try:
                picture = media.decode_picture(entry.read(), entry.path)
                yield [picture] * FRAMES, canonical(poses.get(entry.label.lower(), entry.label)) or NONE
            except HandcueError as error:
                warn(str(error))
