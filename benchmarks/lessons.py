"""Corrections and taught gestures, learned from some real pictures and tested on others."""

import argparse
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from handcue.inference import Options, Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import GESTURES, NONE, OFF_BY_DEFAULT
from handcue.inference.io import media
from handcue.inference.personalization.enrolment import Enrolment
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.results import DEFAULT_THRESHOLD

# The sets that show one person, and how many files in a row of their `none` folder go together.
# In senz3d they are one pose; webcam's are two, mixed, so they serve corrections alone.
ONE_PERSON = {"senz3d": 30, "webcam": 80}
CORRECTIONS, EXAMPLES = 3, 10


class Bench:
    def __init__(self, folder: Path) -> None:
        self.recognizer = Recognizer()
        self.pictures = {path: media.read_picture(path) for path in media.files_in(folder) if media.is_picture(path)}
        self.poses: dict[str, list[Path]] = {}
        for name, block in ONE_PERSON.items():
            for label in sorted((folder / name).iterdir()):
                paths = media.files_in(label)
                size = block if label.name == NONE else len(paths)
                self.poses |= {
                    f"{name}/{label.name}/{n // size}": paths[n : n + size] for n in range(0, len(paths), size)
                }
        self.images = list(self.pictures)
        for clip in media.files_in(folder / "held" / NONE):  # one person and one pose each
            frames = {clip.with_stem(f"{clip.stem}-{seconds}"): frame for frame, seconds in media.read_video(clip, 0.1)}
            self.pictures |= frames
            self.poses[f"held/{clip.name}"] = list(frames)

    def fired(self, path: Path) -> list[str]:
        return [reaction.gesture for reaction in self.recognizer.look(self.pictures[path]).reactions]

    def misfires(self, paths: list[Path]) -> list[Path]:
        return [path for path in paths if set(self.fired(path)) - {path.parent.name}]

    def recall(self) -> float:
        shown = [path for path in self.images if path.parent.name in set(GESTURES) - OFF_BY_DEFAULT]
        return float(np.mean([path.parent.name in self.fired(path) for path in shown]))

    def learn(self, role: Role, paths: list[Path]) -> float:
        """Through the stored format, as the window does. Returns the seconds that it took."""
        with tempfile.TemporaryDirectory() as folder:
            store, started = CaptureStore(Path(folder, "captures")), time.monotonic()
            for path in paths:
                result = self.recognizer.look(picture := self.pictures[path])
                moment = Moment((picture,) * 4, (result.hands,) * 4)
                if role == Role.CORRECTION:
                    wrong = next(one for one in result.reactions if one.gesture != path.parent.name)
                    store.add(
                        Entry.new(role, NONE), captures.encode(moment.about(wrong.box), "", misfired=wrong.gesture)
                    )
                elif result.hands:
                    largest = max(result.hands, key=lambda hand: hand.box.area)
                    store.add(Entry.new(role, "taught"), captures.encode(moment.about(largest.box), "", emoji="⭐"))
            Enrolment(self.recognizer).learn(store, print)
            return time.monotonic() - started


def corrections(bench: Bench, threshold: float) -> None:
    bench.recognizer.options, bench.recognizer.lessons = Options(threshold), Personalization()
    recall, misfiring = bench.recall(), {name: bench.misfires(paths) for name, paths in bench.poses.items()}
    print(f"later misfires after three corrections, at threshold {threshold}, where recall is {recall:.1%}:")
    for name, wrong in misfiring.items():
        if later := wrong[CORRECTIONS:]:
            seconds = bench.learn(Role.CORRECTION, wrong[:CORRECTIONS]) / CORRECTIONS
            removed = len(later) - len(bench.misfires(later))
            print(f"  {name}: {removed} of {len(later)} removed, recall {bench.recall():.1%}, {seconds:.2f} s")
            bench.recognizer.lessons = Personalization()


def teaching(bench: Bench) -> None:
    """Another set's `none` may hold the same pose, so it is not among the rest."""
    bench.recognizer.options = Options()
    for name, paths in bench.poses.items():
        if name.startswith(f"senz3d/{NONE}"):
            bench.recognizer.lessons = Personalization()
            bench.learn(Role.TAUGHT, taught := paths[:: len(paths) // EXAMPLES][:EXAMPLES])
            unknown = ("ntu", "webcam")
            rest = [
                one
                for one in bench.images
                if one not in paths and not (one.parent.name == NONE and one.parts[-3] in unknown)
            ]
            hits, false = (
                ["taught" in bench.fired(one) for one in group] for group in (set(paths) - set(taught), rest)
            )
            print(
                f"taught {name}: recall {sum(hits)} of {len(hits)}; fires on {np.mean(false):.2%} of {len(rest)} others"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval", type=Path)
    cv2.setNumThreads(1)
    bench = Bench(parser.parse_args().eval)
    for threshold in (DEFAULT_THRESHOLD, 0.3):  # the low one makes more poses misfire
        corrections(bench, threshold)
    teaching(bench)


if __name__ == "__main__":
    main()
