"""Makes a model's memory from the real hands in its training data.

python -m handcue.training.finetune.remember DATA... [--model FOLDER]
"""

import argparse
import sys
import zlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

import cv2
import numpy as np

from handcue import assets
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import GESTURES, NO_HAND, NONE
from handcue.inference.io import media
from handcue.inference.models.runtime import model_paths
from handcue.inference.parallel import map_in_order
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded, items_of
from handcue.training.data.files import Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.poses import UNKNOWN, gesture_of
from handcue.training.evaluation.head import read_head
from handcue.training.evaluation.memory import DIMENSIONS, FILE, Codes, Memory, key_of
from handcue.training.finetune.examples import CONTEXT, Networks, hands_of
from handcue.training.samplers import samples, scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.synthesis.pasting import log_uniform

EACH_GESTURE, NEGATIVES = 420, 1200  # hands, which take 1.7 MB in all
MAX_VIEWS = 4  # of one picture, where a source has few
MIN_GESTURES = 30  # pictures, in all
HELD_BACK_ONE_IN = 3  # of the groups: people, or near copies
BACKGROUNDS = 120
HAND_PX = (36, 110)

Remembered = tuple[str, bool, dict[str, float], dict[str, np.ndarray]]  # label, held back, the tracker's, embeddings


def _labels(file: LabelledFile) -> set[str]:
    poses = {hand.pose for hand in file.hands} if file.hands is not None else {str(file.pose)}
    return {gesture_of(pose) for pose in poses - {UNKNOWN, NO_HAND}}


def _chosen(files: Sequence[LabelledFile], length: float, rng: np.random.Generator) -> list[tuple[LabelledFile, str]]:
    """For each label, files from each zip or folder in turn, so that a small set of webcam frames is heard too."""
    by_label: dict[str, dict[object, list[LabelledFile]]] = defaultdict(lambda: defaultdict(list))
    for file in (files[number] for number in rng.permutation(len(files))):
        for label in sorted(_labels(file)):
            by_label[label][file.path.parts[: len(file.entry.root.parts) + 1], label == NONE and file.pose].append(file)
    if sum(len(some) for label in GESTURES for some in by_label[label].values()) < MIN_GESTURES:
        return []
    chosen = []
    for label, by_source in by_label.items():
        own = filter(None, chain.from_iterable(zip_longest(*(some * MAX_VIEWS for some in by_source.values()))))
        count = max(round((NEGATIVES if label == NONE else EACH_GESTURE) * min(length, 1)), MIN_GESTURES)
        chosen += [(file, label) for file in islice(own, count)]
    return chosen


def recalled(
    files: Sequence[LabelledFile], model: Path | None, warn: Warn, seed: int = 0, length: float = 1
) -> Memory | None:
    """None if the files have too few real gestures."""
    rng = np.random.default_rng(seed)
    pictures = [file for file in files if file.stands_alone and media.is_picture(file.entry.path)]
    if not (chosen := _chosen(pictures, length, rng)):
        return None
    whole = [file for file in pictures if file.hands is not None]
    rooms = Corpus(list(decoded([whole[n] for n in rng.permutation(len(whole))[:BACKGROUNDS]], warn)), validation=False)

    def seen(networks: Networks, number: int) -> list[Remembered]:
        """The hand in a scene, as the tracker boxes it there."""
        (file, label), own = chosen[number], np.random.default_rng([seed, number])
        with suppress(HandcueError, StopIteration):  # a damaged picture, or one in which the hand is not found
            item = next(items_of(file))
            hands = item.labelled.annotations or hands_of(item, networks.locator)
            hand = next(one for one in hands if one.pose != UNKNOWN and gesture_of(one.pose) == label)
            size = round((hand_px := log_uniform(own, *HAND_PX)) * CONTEXT)
            image, hand = scenes.Stage(rooms, (item.labelled, hand), size, own).film(np.full(2, size / 2), hand_px)
            if found := networks.locator.tracker.follow(image := samples.filmed(image, own), hand.box):
                is_held_back = zlib.crc32(file.group.encode()) % HELD_BACK_ONE_IN == 0
                return [(gesture_of(hand.pose), is_held_back, found.poses, networks.embeddings(image, found.box))]
        return []

    if not (rows := list(chain.from_iterable(map_in_order(seen, range(len(chosen)), lambda: Networks(model))))):
        return None
    labels, is_held_back, poses, embeddings = zip(*rows, strict=True)
    codes = {
        name: Codes.of(np.stack([one[name] for one in embeddings]), read_head(model_paths(model)[name]), dimensions)
        for name, dimensions in DIMENSIONS.items()
    }
    tracker = np.array([list(one.values()) for one in poses], np.float16)
    return Memory(key_of(model), np.array(labels), np.array(is_held_back), tracker, np.array(list(poses[0])), codes)


def remember(
    files: Sequence[LabelledFile], model: Path | None, warn: Warn, seed: int = 0, length: float = 1
) -> Path | None:
    """Writes the memory into the model's folder. None if the files have too few real gestures."""
    if (memory := recalled(files, model, warn, seed, length)) is None:
        return None
    memory.save(path := (assets.FOLDER if model is None else model if model.is_dir() else model.parent) / FILE)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="by default, the shipped one")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        path = remember(read_catalog(args.data, print), args.model, print)
    except HandcueError as error:
        sys.exit(str(error))
    if path is None:
        sys.exit(f"these files have fewer than {MIN_GESTURES} pictures of gestures")
    print(f"{path}: {len(Memory.load(path).labels):,} hands in {path.stat().st_size / 10**6:.2f} MB")


if __name__ == "__main__":
    main()
