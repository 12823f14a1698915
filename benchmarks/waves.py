"""Waves and false waves in recordings of joints, played through the motion model and the decision."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from handcue.inference import Box, Person
from handcue.inference.decision.decider import Rules, decide
from handcue.inference.decision.trigger import Trigger
from handcue.inference.gestures import GESTURES, WAVE
from handcue.inference.models.motion import MotionModel, Trail
from handcue.inference.models.runtime import motion_path
from handcue.inference.observation import HandObservation, Observation
from handcue.inference.ring import Pace
from handcue.training.data.skeleton import bounds
from handcue.training.motion.takes import Take, read_takes
from handcue.training.report import Table

SIZE_WH = (1280, 720)
NO_POSE = dict.fromkeys(GESTURES, 0.0)  # with no pixels, nothing says whether a hand is open, so each counts as open


def observations(take: Take, model: MotionModel, rate: float | None) -> Iterator[Observation]:
    trails, pace = [Trail() for _ in take.hands], Pace()
    frames = np.arange(0, len(take.heads), max(take.fps / rate, 1) if rate else 1).astype(int).tolist()
    for frame in (frame for frame in frames if pace.is_due(frame / take.fps)):
        seconds, (x, y, side), hands = frame / take.fps, (take.heads[frame] * SIZE_WH[1]).tolist(), []
        head = Box.around(x, y, side, side) if side > 0 else None
        for key, (hand, trail) in enumerate(zip(take.hands, trails, strict=True)):
            if np.isfinite(joints := hand[frame] * SIZE_WH[1]).all():
                trail.add(joints, seconds)
                points, motion = tuple(map(tuple, joints.tolist())), model.read(trail, head)
                hands.append(HandObservation(key, bounds(joints), points, NO_POSE, motion=motion))
        yield Observation(seconds, SIZE_WH, tuple(hands), (Person(1, head),) if head else ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("joints", type=Path, help="an .npz file, as for `handcue train --only motion`")
    parser.add_argument("--model", type=Path, help="a folder with a motion.onnx")
    parser.add_argument("--rate", type=float, help="frames a second, to try a slow camera")
    args = parser.parse_args()
    model, rules, by_kind = MotionModel(motion_path(args.model)), Rules(), defaultdict(list)
    for take in read_takes([args.joints]):
        trigger = Trigger()
        results = (decide(seen, rules, trigger) for seen in observations(take, model, args.rate))
        waves = sum(reaction.gesture == WAVE for result in results for reaction in result.reactions)
        by_kind[take.kind].append((take.seconds, waves))
    rows = []
    for kind, takes in sorted(by_kind.items()):
        seconds, waves = np.transpose(takes)
        rows.append((kind, len(takes), round(seconds.sum() / 60), int(waves.sum()), float(np.mean(waves > 0))))
    print(Table(("Kind", "Takes", "Minutes", "Waves fired", "Takes with one"), rows).formatted())


if __name__ == "__main__":
    main()
