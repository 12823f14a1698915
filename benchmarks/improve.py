"""Whether fine-tuning on some negatives removes other false alarms, and what it costs in gestures.

    python benchmarks/improve.py NEGATIVES... --gestures PEOPLE

The `none` pictures of each set are dealt into two halves in blocks, since neighbours are near copies. A model is
fine-tuned on each half and tested on the other, and on all of PEOPLE. The models are thrown away.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
from tabulate import tabulate

from handcue.inference import Options
from handcue.inference.gestures import NONE
from handcue.training.data.catalog import read_catalog
from handcue.training.evaluation.trials import run_trials
from handcue.training.finetune.finetune import Request, fine_tune

THRESHOLDS = (0.1, 0.2, 0.4, Options().threshold)


def misfires(trials, threshold):
    return sum(bool(trial.by_threshold[threshold]) for trial in trials)


def hits(trials):
    return Counter(trial.label for trial in trials if trial.is_positive and trial.is_hit)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("negatives", nargs="+", type=Path)
    parser.add_argument("--gestures", type=Path, required=True, metavar="PEOPLE")
    parser.add_argument("--block", type=int, default=10, help="pictures in a row (%(default)s)")
    args = parser.parse_args()
    cv2.setNumThreads(1)

    sets = [[file for file in read_catalog([path], print) if file.pose == NONE] for path in args.negatives]
    halves = [[file for own in sets for n, file in enumerate(own) if n // args.block % 2 == half] for half in (0, 1)]
    gestures = [file for file in read_catalog([args.gestures], print) if file.pose != NONE]
    (shipped,) = run_trials(gestures, [None], Options(), print)
    totals = Counter(trial.label for trial in shipped if trial.is_positive)
    false, found = [], [hits(shipped)]
    for half, (learned, other) in enumerate((halves, halves[::-1])):
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            fine_tune(learned, Request(None, Path(folder)), print)
            print(f"Half {half}: {len(learned)} files, {time.process_time() - started:.0f} s of CPU", flush=True)
            both = run_trials(other, [None, Path(folder)], Options(), print, THRESHOLDS)
            false += [(half, at, len(other), *(misfires(trials, at) for trials in both)) for at in THRESHOLDS]
            found.append(hits(run_trials(gestures, [Path(folder)], Options(), print)[0]))
    print(tabulate(false, ("Half", "Threshold", "Other files", "Misfires before", "after"), "github"), end="\n\n")
    rows = [(name, total, *(own[name] for own in found)) for name, total in sorted(totals.items())]
    rows.append(("all", totals.total(), *(own.total() for own in found)))
    print(tabulate(rows, ("Gesture", "Files", "Found before", "after half 0", "after half 1"), "github"))


if __name__ == "__main__":
    main()
