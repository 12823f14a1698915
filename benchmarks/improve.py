"""Whether fine-tuning on some people's negatives removes other people's false alarms.

    python benchmarks/improve.py PEOPLE

PEOPLE is labelled pictures by person. For each seed, the `none` pictures of a random half of the people are the
captures, and all pictures of the other half are the test. The models are thrown away.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from handcue.inference import Options
from handcue.inference.gestures import NONE
from handcue.training.data.catalog import read_catalog
from handcue.training.evaluation.trials import run_trials
from handcue.training.finetune.finetune import Request, fine_tune


def counts(trials, threshold):
    """Files with a false alarm, hits, positives and files."""
    fired = [(trial, set(trial.by_threshold[threshold])) for trial in trials]
    hits = [trial.label in gestures for trial, gestures in fired if trial.is_positive]
    return np.array(
        [sum(bool(gestures - {trial.label}) for trial, gestures in fired), sum(hits), len(hits), len(fired)]
    )


def row(name, threshold, before, after):
    fall = f"{1 - after[0] / before[0]:.0%}" if before[0] else "-"
    recalls = [hits / positives * 100 for _, hits, positives, _ in (before, after)]
    return name, threshold, before[3], before[0], after[0], fall, *recalls, recalls[1] - recalls[0]


def table(rows):
    header = ("Seed", "Threshold", "Files", "False before", "after", "Fall", "Recall before, %", "after", "Points")
    return tabulate(rows, header, "github", floatfmt=("", "g", *[".1f"] * 7))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("people", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threshold", type=float, default=0.2, help="low enough to have misfires (%(default)s)")
    args = parser.parse_args()

    files, thresholds = read_catalog([args.people], print), sorted({args.threshold, Options().threshold})
    people = sorted({file.person for file in files})
    (shipped,) = run_trials(files, [None], Options(), print, thresholds)
    results = {threshold: [] for threshold in thresholds}
    for seed in range(args.seeds):
        givers = set(np.random.default_rng(seed).permutation(people)[: len(people) // 2])
        captures = [file for file in files if file.person in givers and file.pose == NONE]
        before = [trial for trial in shipped if trial.file.person not in givers]
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            fine_tune(captures, Request(None, Path(folder), seed), print)
            print(f"Seed {seed}: {len(captures)} captures, {time.process_time() - started:.0f} s of CPU", flush=True)
            (after,) = run_trials([trial.file for trial in before], [Path(folder)], Options(), print, thresholds)
        for threshold in thresholds:
            results[threshold].append((counts(before, threshold), counts(after, threshold)))
        print(table([row(seed, threshold, *pairs[-1]) for threshold, pairs in results.items()]), flush=True)

    print(table([row("all", threshold, *np.sum(pairs, axis=0)) for threshold, pairs in results.items()]))


if __name__ == "__main__":
    main()
