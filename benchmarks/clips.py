"""The reactions in labelled clips, and how many clips change their outcome with a slight change of the input."""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2

from handcue.inference import Options, Recognizer, observation
from handcue.inference.decision.decider import Rules, decide
from handcue.inference.decision.trigger import Trigger
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI
from handcue.inference.io import media
from handcue.inference.ring import GAP_SECONDS
from handcue.training.report import Table

Frames = Iterable[tuple[Image, float]]
ON = EMOJI.keys() - Options().disabled


def _as_jpeg(frame: Image) -> Image:
    return cv2.imdecode(cv2.imencode(".jpg", frame, (cv2.IMWRITE_JPEG_QUALITY, 70))[1], cv2.IMREAD_COLOR)


VARIANTS: dict[str, Callable[[list], Frames]] = {
    "first frame dropped": lambda frames: frames[1:],
    "mirrored": lambda frames: ((cv2.flip(frame, 1), seconds) for frame, seconds in frames),
    "JPEG 70": lambda frames: ((_as_jpeg(frame), seconds) for frame, seconds in frames),
}


def played(recognizer: Recognizer, frames: Frames, store: Path | None = None) -> list[str]:
    recognizer.reset()
    fired, seen = [], {}
    for frame, seconds in frames:
        fired += [reaction.gesture for reaction in recognizer.feed(frame, seconds).reactions]
        seen[recognizer.observation.seconds] = recognizer.observation
    if store:
        store.parent.mkdir(parents=True, exist_ok=True)
        store.write_bytes(observation.encode(seen.values()))
    return fired


def replayed(store: Path) -> list[str]:
    rules, trigger = Rules(), Trigger()
    results = (decide(seen, rules, trigger) for seen in observation.decode(store.read_bytes()))
    return [reaction.gesture for result in results for reaction in result.reactions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=Path, help="folders with an index.csv of file, set and label")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sets", nargs="+", help="only these")
    parser.add_argument("--variants", action="store_true", help=f"also play each gesture: {', '.join(VARIANTS)}")
    parser.add_argument("--store", type=Path, help="a folder for the observations. Those already there are replayed")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    recognizer, counts = Recognizer(args.model), defaultdict(Counter)
    for folder in args.data:
        with (folder / "index.csv").open(newline="") as index:
            rows = [row for row in csv.DictReader(index) if row["set"] in (args.sets or [row["set"]])]
        for row in (row for row in rows if media.is_video(Path(row["file"]))):
            path, label, count = folder / row["file"], row["label"], counts[f"{folder.name}/{row['set']}"]
            store = args.store and args.store / folder.name / f"{row['file']}.jsonl"
            if store and store.exists():
                fired = replayed(store)
            else:
                fired = played(recognizer, media.read_video(path, GAP_SECONDS), store)
            count.update(clips=1, gestures=label in ON, found=label in fired, false=len(fired) - (label in fired))
            if fired != [label] * (label in ON):
                print(f"{path}: {', '.join(fired) or 'nothing'}")
            if args.variants and label in ON:
                frames = list(media.read_video(path, GAP_SECONDS))
                if changed := [name for name, vary in VARIANTS.items() if played(recognizer, vary(frames)) != fired]:
                    count["changed"] += 1
                    print(f"{path}: another outcome with {', '.join(changed)}")
    columns = ("clips", "gestures", "found", "false", *["changed"] * args.variants)
    rows = [(name, *(int(count[column]) for column in columns)) for name, count in counts.items()]
    print(Table(("", *map(str.capitalize, columns)), rows).formatted())


if __name__ == "__main__":
    main()
