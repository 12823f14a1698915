"""What generated negatives do for the deployed model, on real three fingers, little fingers and pointing hands.

HARDENED is made by `handcue harden three last_three little_finger point --data ...`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from calibrate import held_back_corpus, recall_and_false, trials

from handcue.app.support import home
from handcue.inference import Recognizer
from handcue.inference.gestures import NONE
from handcue.inference.io import media
from handcue.inference.results import DEFAULT_THRESHOLD
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded
from handcue.training.gan.goals import nearest_pose
from handcue.training.labelling.joints import with_mediapipe
from handcue.training.report import Table

GROUPS = {
    "three": "three fingers",
    "three2": "three fingers",
    "last_three": "three fingers",
    "little_finger": "a little finger",
    "point": "pointing",
}


def look_alikes(tests: list[Path]) -> dict[str, list[np.ndarray]]:
    """The stills that are labelled `none`, grouped by the pose that MediaPipe's joints are most like."""
    files = [file for file in read_catalog(tests, print) if file.pose == NONE and media.is_picture(file.path)]
    pictures, grouped = [item.labelled.image for item in decoded(files, print)], defaultdict(list)
    for picture, hands in zip(pictures, with_mediapipe(home.cache_folder())(pictures), strict=True):
        for group in {GROUPS[pose] for pose in map(nearest_pose, hands) if pose in GROUPS}:
            grouped[group].append(picture)
    return dict(sorted(grouped.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hardened", type=Path, metavar="HARDENED")
    parser.add_argument("train", type=Path, help="what the models were trained on")
    parser.add_argument("tests", type=Path, nargs="+", help="labelled stills of other people")
    parser.add_argument("--count", type=int, default=4000, help="scenes from the held-back training data")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    models = {"Shipped": Recognizer(), "Hardened": Recognizer(args.hardened)}
    corpus, groups, columns = held_back_corpus(args.train), look_alikes(args.tests), []
    for recognizer in models.values():
        true, scores, *_ = trials(corpus, recognizer, args.count)
        fired = (sum(bool(recognizer.look(one).reactions) for one in pictures) for pictures in groups.values())
        columns.append([*recall_and_false(true, scores, DEFAULT_THRESHOLD), *fired])
    captions = ["Held back: recall", "Held back: false", *(f"Fired, of {len(v)} with {k}" for k, v in groups.items())]
    print(Table(("", *models), list(zip(captions, *columns, strict=True))).formatted())


if __name__ == "__main__":
    main()
