"""Recall and false reactions of Handcue, MediaPipe and dynamic_gestures in one run, on the five gestures all know."""

import argparse
import csv
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from peers import RATE, dynamic_gestures, run_mediapipe

from handcue.inference import Recognizer
from handcue.inference.io import media
from handcue.inference.recordings import reactions_in
from handcue.training.report import Table

MEDIAPIPE = {
    "Thumb_Up": "thumb_up", "Thumb_Down": "thumb_down", "Open_Palm": "hand_raise", "Pointing_Up": "finger_raise",
    "Victory": "peace",
}  # fmt: skip
DYNAMIC = {
    24: "thumb_down",
    27: "thumb_up",
    30: "finger_raise",
    31: "hand_raise",
    35: "hand_raise",
    32: "peace",
    33: "peace",
}
SHARED = set(MEDIAPIPE.values())
HOLD_FRAMES = RATE // 2 + 1  # a peer's reaction is one gesture seen for half a second
MOST_BYTES = 10**9  # of frames that are handed to MediaPipe at once


def reactions(frames: Iterable[list], names: dict) -> list[str]:
    seen = [{names[one] for one in frame if one in names} for frame in frames]
    least = 1 if len(seen) == 1 else HOLD_FRAMES
    runs = ((name, shown, run) for name in SHARED for shown, run in groupby([name in frame for frame in seen]))
    return [name for name, shown, run in runs if shown and len(list(run)) >= least]


def with_mediapipe(peers: Path, files: list[np.ndarray]) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "frames.npz"), *files)
        return [reactions(frames, MEDIAPIPE) for frames in json.loads(run_mediapipe(peers, "read", path))]


def fired(paths: list[Path], peers: Path) -> dict[str, list[list[str]]]:
    """By system, the reactions in each file."""
    recognizer, dynamic, found, waiting = Recognizer(), dynamic_gestures(peers), defaultdict(list), []
    for path in paths:
        frames = np.stack([frame for frame, _ in media.read_video(path, 1 / RATE)])
        found["Handcue"].append([one.gesture for one in reactions_in(recognizer, path) if one.gesture in SHARED])
        found["dynamic_gestures"].append(reactions((dynamic(frame, 0) for frame in frames), DYNAMIC))
        waiting.append(frames)
        if path == paths[-1] or sum(one.nbytes for one in waiting) > MOST_BYTES:
            found["MediaPipe"] += with_mediapipe(peers, waiting)
            waiting.clear()
    return found


def summary(labels: list[str], answers: list[list[str]]) -> str:
    counts: Counter[str] = Counter()
    for label, got in zip(labels, answers, strict=True):
        wrong = sum(gesture != label for gesture in got)
        counts.update(positives=label in SHARED, hits=label in got, files=wrong > 0, false=wrong)
    if not counts["positives"]:
        return f"{counts['false']} false reactions"
    return f"recall {counts['hits'] / counts['positives']:.1%}, false {counts['files'] / len(labels):.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, help="the peers' weights")
    parser.add_argument("data", nargs="+", type=Path, help="folders with an index.csv of file, set and label")
    parser.add_argument("--sets", nargs="+", default=["stills"], help="`stills`, or sets of clips (%(default)s)")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    systems, table = ("Handcue", "MediaPipe", "dynamic_gestures"), []
    for folder in args.data:
        with (folder / "index.csv").open(newline="") as index:
            rows = [
                row | {"set": "stills"} if media.is_picture(Path(row["file"])) else row for row in csv.DictReader(index)
            ]
        for name in args.sets:
            if chosen := [row for row in rows if row["set"] == name]:
                answers, labels = (
                    fired([folder / row["file"] for row in chosen], args.peers),
                    [row["label"] for row in chosen],
                )
                table.append(
                    (f"{folder.name}: {name}", len(chosen), *(summary(labels, answers[one]) for one in systems))
                )
    print(Table(("", "Files", *systems), table).formatted())


if __name__ == "__main__":
    main()
