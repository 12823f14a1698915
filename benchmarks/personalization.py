"""Corrections and taught gestures on real pictures.

`radii` prints the distances from which the constants of personalization.py are chosen. Give it training data alone.
`effect` learns from some pictures through the stored format, as the window does, and tests on the others.
"""

import argparse
import itertools
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from handcue.inference import Hand, Options, Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.geometry import Image
from handcue.inference.gestures import GESTURES, NONE, OFF_BY_DEFAULT
from handcue.inference.io import media
from handcue.inference.io.pictures import decode_picture
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization import personalization as chosen
from handcue.inference.personalization.enrolment import embed_views, enrol
from handcue.inference.personalization.personalization import Personalization, distance
from handcue.inference.results import DEFAULT_THRESHOLD
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import items_of

ON = set(GESTURES) - OFF_BY_DEFAULT
CORRECTIONS, EXAMPLES = 3, 10
MAX_A_POSE = 25  # pictures of one person
PERCENTILES = (0.5, 1, 5, 10, 25, 50, 75, 95)
LOW_THRESHOLD = 0.3  # makes more poses misfire
# The evaluation sets that show one person, and how many files in a row of their `none` folder go together.
# In senz3d they are one pose; webcam's are two, mixed, so they serve corrections alone.
ONE_PERSON = {"senz3d": 30, "webcam": 80}


def stored_as(picture: Image, hands: Sequence[Hand], first: Hand, **details: str) -> captures.Files:
    return captures.encode(Moment((picture,) * 4, (tuple(hands),) * 4).about(first.box), "", **details)


@dataclass
class Seen:
    """A labelled hand that the recognizer found."""

    person: str
    pose: str
    picture: Image
    hand: Hand
    embedder: PoseEmbedder

    @cached_property
    def best(self) -> tuple[str, float]:
        return max(((name, self.hand.scores[name]) for name in ON), key=lambda item: item[1])

    @cached_property
    def vector(self) -> np.ndarray:
        return self.embedder.embed(self.picture, self.hand.box)

    @cached_property
    def views(self) -> np.ndarray:
        files = stored_as(self.picture, [self.hand], self.hand)
        box = captures.Record.decode(files[captures.RECORD], "").box_in_hand_picture
        return embed_views(self.embedder, decode_picture(files[captures.HAND], ""), box)

    def again(self, rng: np.random.Generator) -> np.ndarray:
        """The vector of the same scene a little later, as of a poster: with other noise and light, and shifted."""
        shifted = np.roll(self.picture, rng.integers(-2, 3, 2), (0, 1)) * rng.uniform(0.9, 1.1)
        noisy = (shifted + 4 * rng.standard_normal(shifted.shape, np.float32)).clip(0, 255).astype(np.uint8)
        return self.embedder.embed(noisy, self.hand.box)


def labelled_hands(data: Path, model: Path | None) -> Iterator[Seen]:
    recognizer, embedder, groups = Recognizer(model), PoseEmbedder(model), defaultdict(list)
    for file in read_catalog([data], sys.exit):
        if file.person and file.hands:
            groups[file.person, file.hands[0].pose].append(file)
    for files in groups.values():
        for file in files[:: -(-len(files) // MAX_A_POSE)]:
            labelled = next(items_of(file)).labelled
            for hand, annotation in itertools.product(recognizer.look(labelled.image).hands, labelled.annotations):
                if hand.box.overlap(annotation.box) > 0.7 and annotation.pose != "hand":
                    yield Seen(file.person, annotation.pose, labelled.image, hand, embedder)


def row(caption: str, values: Sequence[float]) -> None:
    cells = np.percentile(values, PERCENTILES) if values else ()
    print(f"  {caption:58}{len(values):7}" + "".join(f"{cell:6.2f}" for cell in cells))


def radii(data: Path, model: Path | None) -> None:
    hands, rng = list(labelled_hands(data, model)), np.random.default_rng(0)
    true = [one for one in hands if one.best[0] == one.pose and one.best[1] >= DEFAULT_THRESHOLD]
    wrong = [one for one in hands if one.pose not in GESTURES]  # they stand in for misfires, as training leaves none
    sure = [one for one in true if one.best[1] >= chosen.CONFIDENT]

    def between(corrected: list[Seen], later: list[Seen], same_person: bool) -> list[float]:
        pairs = ((a, b) for a, b in itertools.product(corrected, later) if a is not b and a.best[0] == b.best[0])
        return [distance(a.views, b.vector) for a, b in pairs if (a.person == b.person) == same_person]

    print(f"{'':60}{'count':>7}" + "".join(f"{share:>5}%" for share in PERCENTILES))
    print(f"CONFIDENT = {chosen.CONFIDENT} and SURE = {chosen.SURE}: under 10% and 25% of the row")
    row("score of a true gesture that fires", [one.best[1] for one in true])
    print(f"SAME_HAND_RADIUS = {chosen.SAME_HAND_RADIUS}: about 95% of the first row, and 1% of the second")
    row("true gesture, to the same scene a little later", [distance(a.views, a.again(rng)) for a in sure[::3]])
    row("true gesture, to other people's confident ones", between(true[::3], sure, False))
    row("true gesture, to the same person's confident ones", between(true[::3], sure, True))
    print(f"CORRECTED_RADIUS = {chosen.CORRECTED_RADIUS}: most of the first row, and under 0.5% of the second")
    row("no gesture, to the same person's that are most like it", between(wrong[::3], wrong, True))
    row("no gesture, to the gesture that it is most like", between(wrong[::3], true, False))
    own, other, by_pose = [], [], defaultdict(list)
    for one in hands:
        by_pose[one.person, one.pose].append(one)
    for (_, pose), group in by_pose.items():
        if pose != NONE and len(group) > EXAMPLES + 2:
            taught = set(np.linspace(0, len(group) - 1, EXAMPLES).astype(int))
            views = np.concatenate([group[number].views for number in taught])
            own += [distance(views, one.vector) for number, one in enumerate(group) if number not in taught]
            other += [distance(views, one.vector) for one in hands if one.pose != pose]
    print(f"TAUGHT_RADIUS = {chosen.TAUGHT_RADIUS}: under 0.5% of the second row")
    row("ten examples, to the same person's same pose", own)
    row("ten examples, to other poses", other)


class Bench:
    def __init__(self, folder: Path, model: Path | None) -> None:
        self.recognizer, self.embedder = Recognizer(model), PoseEmbedder(model)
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

    def reset(self, threshold: float = DEFAULT_THRESHOLD) -> None:
        self.recognizer.options, self.recognizer.personalization = Options(threshold), Personalization()

    def fired(self, path: Path) -> list[str]:
        return [reaction.gesture for reaction in self.recognizer.look(self.pictures[path]).reactions]

    def misfires(self, paths: list[Path]) -> list[Path]:
        return [path for path in paths if set(self.fired(path)) - {path.parent.name}]

    def hits(self, paths: list[Path]) -> list[Path]:
        return [path for path in paths if path.parent.name in ON and path.parent.name in self.fired(path)]

    def enrol(self, role: Role, paths: list[Path]) -> float:
        """A correction is of what misfired, or else of the true gesture. Returns the CPU seconds for one capture."""
        with tempfile.TemporaryDirectory() as folder, CaptureStore(Path(folder, "captures")) as store:
            started = time.process_time()
            for path in paths:
                result = self.recognizer.look(picture := self.pictures[path])
                if role == Role.CORRECTION:
                    wrong = max(result.reactions, key=lambda one: one.gesture != path.parent.name)
                    hand = next(hand for hand in result.hands if hand.box == wrong.box)
                    store.add(Entry.new(role, NONE), stored_as(picture, result.hands, hand, misfired=wrong.gesture))
                elif result.hands:
                    largest = max(result.hands, key=lambda hand: hand.box.area)
                    store.add(Entry.new(role, "taught"), stored_as(picture, result.hands, largest, emoji="⭐"))
            self.recognizer.personalization = enrol(store, self.embedder, sys.exit)
            return (time.process_time() - started) / len(paths)


def corrections(bench: Bench, threshold: float) -> None:
    bench.reset(threshold)
    hits, misfiring = bench.hits(bench.images), {name: bench.misfires(paths) for name, paths in bench.poses.items()}
    print(f"three corrections of a pose that misfires, at threshold {threshold}, where {len(hits)} gestures fire:")
    for name, wrong in misfiring.items():
        if later := wrong[CORRECTIONS:]:
            gestures = {gesture for path in wrong[:CORRECTIONS] for gesture in bench.fired(path)}
            seconds, at_risk = bench.enrol(Role.CORRECTION, wrong[:CORRECTIONS]), of_gestures(hits, gestures)
            removed, lost = len(later) - len(bench.misfires(later)), len(at_risk) - len(bench.hits(at_risk))
            print(f"  {name}: {removed} of {len(later)} later misfires removed, {lost} gestures lost, {seconds:.2f} s")
            bench.reset(threshold)


def of_gestures(paths: list[Path], gestures: set[str]) -> list[Path]:
    return [path for path in paths if path.parent.name in gestures]


def mistaken_corrections(bench: Bench) -> None:
    """The user corrects a true thumb up, and agrees if asked."""
    bench.reset()
    thumbs, lost = bench.hits(of_gestures(bench.images, {"thumb_up"})), []
    for path in thumbs[:: len(thumbs) // 10]:
        bench.enrol(Role.CORRECTION, [path])
        others = [other for other in thumbs if other.parent != path.parent]
        lost.append(1 - len(bench.hits(others)) / len(others))
        bench.reset()
    print(f"one correction of a true thumb up costs other people's: {np.mean(lost):.1%}, and at worst {max(lost):.1%}")


def teaching(bench: Bench) -> None:
    """Another set's `none` may hold the same pose, so it is not among the rest."""
    known = [one for one in bench.images if not (one.parent.name == NONE and one.parts[-3] in ("ntu", "webcam"))]
    for name, paths in bench.poses.items():
        if name.startswith(f"senz3d/{NONE}"):
            bench.reset()
            bench.enrol(Role.TAUGHT, taught := paths[:: len(paths) // EXAMPLES][:EXAMPLES])
            groups = set(paths) - set(taught), set(known) - set(paths)
            hits, false = (["taught" in bench.fired(one) for one in group] for group in groups)
            print(f"taught {name}: {sum(hits)} of {len(hits)} fire, and {np.mean(false):.2%} of {len(false)} others")


def effect(folder: Path, model: Path | None) -> None:
    mistaken_corrections(bench := Bench(folder, model))
    for threshold in (DEFAULT_THRESHOLD, LOW_THRESHOLD):
        corrections(bench, threshold)
    teaching(bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=("radii", "effect"))
    parser.add_argument("data", type=Path, help="for radii, boxed hands of named people; for effect, EVAL")
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    (radii if args.mode == "radii" else effect)(args.data, args.model)


if __name__ == "__main__":
    main()
