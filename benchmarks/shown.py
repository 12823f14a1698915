"""How often a capture's label goes to a real hand.

    python benchmarks/shown.py DATA... --sheet crops.png
    python benchmarks/shown.py --sizes BOXED

Each picture is captured as capture mode would. The sheet shows the labelled boxes, those that the networks doubt
most first, to be judged by eye. `--sizes` takes pictures with boxes, and prints how small real hands are beside a head.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from handcue.inference import Recognizer
from handcue.inference.captures.capture import Moment
from handcue.inference.captures.shown import MIN_SIZE, HandPicker
from handcue.inference.geometry import cut
from handcue.inference.gestures import GESTURES, NO_HAND, NONE
from handcue.inference.io.files import write_atomically
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.verifier import Verifier
from handcue.training import report
from handcue.training.data.catalog import read_catalog

TILE, COLUMNS = 64, 24


def sizes(files):
    look, ratios = Recognizer().look, []
    for file in files:
        result = look(picture := file.entry.still())
        marked = [hand.box for hand in file.hands_in(*picture.shape[1::-1])]
        real = [hand.box for hand in result.hands if any(hand.box.overlap(box) > 0.5 for box in marked)]
        ratios += [box.side / person.head.side for box in real for person in result.people[:1]]
    print(f"Of {len(ratios):,} real hands, {np.mean(np.array(ratios) < MIN_SIZE):.1%} are under {MIN_SIZE} of the head")


def crops(files):
    """Of each labelled box, with the verifier's doubt."""
    look, picker, verifier = Recognizer().look, HandPicker(), Verifier(model_paths(None)["verifier"])
    found, tiles = 0, []
    for file in files:
        result = look(picture := file.entry.still())
        moment = picker.pick(Moment((picture,) * 4, (result.hands,) * 4), result.people).moment
        found += bool(result.hands)
        if hand := moment.best_first(file.pose if file.pose in GESTURES else NONE).hand:
            tiles.append((verifier.read(picture, hand.box).poses[NO_HAND], cut(picture, hand.box.square(1.5), TILE)))
    print(f"Of {len(files)} pictures, {found} have a box, and in {len(tiles)} one gets the label")
    return [tile for _, tile in sorted(tiles, key=lambda one: -one[0])]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+", type=Path)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--sheet", type=Path)
    what.add_argument("--sizes", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    files = read_catalog(args.data, print)
    sizes(files) if args.sizes else write_atomically(args.sheet, report.sheet(crops(files), COLUMNS))


if __name__ == "__main__":
    main()
