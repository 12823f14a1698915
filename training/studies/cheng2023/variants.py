"""The kinds of negatives that a starting model is trained further with: one for each row of the study's tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from handcue.training import report
from handcue.training.data.items import Item
from handcue.training.engine.run import Setup
from handcue.training.gan import generate, gesture_gan, goals, mixture, seeds
from handcue.training.gan.seeds import Clip
from handcue.training.samplers.corpus import Corpus
from handcue.training.studies.cheng2023.networks import CLASSES

NEGATIVES, POSITIVES, SEEDS = 900, 1500, 2000
SEED_POSES = {*CLASSES[1:], "call", "fist"}  # the last two bring most of the people
NEGATIVE_SHARE, POSITIVE_SHARE = 0.2, 0.2  # of the samples in further training
ORIGINAL = "none (original)"
CONTROL_POSE, CAUSE_POSE = "peace", "ok"


class Variant(NamedTuple):
    name: str
    goal: str | None
    parts: tuple[mixture.Part, ...] = ()
    keeps_real_data: bool = True


class Variants(NamedTuple):
    poses: list[Variant]  # the original, then each of the paper's goal poses
    controls: list[Variant]  # what alignment and the GAN add
    causes: list[Variant]  # the ways in which recall can be lost
    pictures: report.Section


def make_variants(items: Sequence[Item], corpus: Corpus, setup: Setup) -> Variants:
    """`corpus` gives the backgrounds."""
    rng, generator, count = np.random.default_rng(setup.seed), gesture_gan.load(), setup.count(NEGATIVES, 4)
    gestures = list(CLASSES[1:])
    strips: list[np.ndarray] = []
    starts = seeds.sampled(items, SEED_POSES, SEEDS, rng) or seeds.drawn(corpus, gestures, 2 * count, rng)

    def generated(pose: str, count: int, aligned: bool = True) -> list[Clip]:
        jobs = generate.in_pose(starts, gesture_gan.typical_skeletons(pose), pose, count, rng, aligned)
        made = list(generate.paint(generator, jobs))
        strips.extend(one.strips[0] for one in made[:6])
        return [one.clip for one in made]

    def variant(name: str, goal: str, negatives: list[Clip], positives: list[Clip]) -> Variant:
        parts = mixture.parts(negatives, NEGATIVE_SHARE, corpus) + mixture.parts(positives, POSITIVE_SHARE, corpus)
        return Variant(name, goal, parts)

    # Gestures are generated from the same seeds as the negatives, so that the pose is all that differs.
    positives = [clip for pose in gestures for clip in generated(pose, setup.count(POSITIVES, 6) // len(gestures))]
    negatives = {pose: generated(pose, count) for pose in goals.PAPER_POSES}
    poses = {pose: variant(pose, pose, clips, positives) for pose, clips in negatives.items()}
    drawn = (seeds.drawn(corpus, names, count, rng) for names in ([CONTROL_POSE], gestures))
    controls = [
        variant(f"{CONTROL_POSE}, not aligned", CONTROL_POSE, generated(CONTROL_POSE, count, aligned=False), positives),
        variant(f"{CONTROL_POSE}, drawn without the GAN", CONTROL_POSE, *drawn),
    ]
    if real := [item for item in items if item.pose == CONTROL_POSE]:
        part = corpus.showing(real[:: len(real) // count + 1]), NEGATIVE_SHARE
        controls.append(Variant(f"{CONTROL_POSE}, real", CONTROL_POSE, (part,)))
    causes = [
        variant(f"{CAUSE_POSE}, no generated gestures", CAUSE_POSE, negatives[CAUSE_POSE], []),
        poses[CAUSE_POSE]._replace(name=f"{CAUSE_POSE}, no real pictures", keeps_real_data=False),
        variant(f"{CAUSE_POSE}, a tenth as many", CAUSE_POSE, negatives[CAUSE_POSE][::10], positives[::10]),
    ]
    pictures = report.Section("Generated pictures", "Seed, skeleton and result.", pictures=[report.sheet(strips, 3)])
    return Variants([Variant(ORIGINAL, None), *poses.values()], controls, causes, pictures)
