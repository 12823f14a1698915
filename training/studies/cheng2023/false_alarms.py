"""`handcue study false-alarms`: Tables 1 to 3 of Cheng et al., with our architecture and two controls."""

import copy
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from handcue.inference import HandcueError
from handcue.inference.geometry import Box, to_height
from handcue.inference.gestures import NO_HAND, NONE
from handcue.inference.tracking.tracks import Locator
from handcue.training import report
from handcue.training.data.datasets import Warn, read_items
from handcue.training.data.items import Item
from handcue.training.engine.run import Run, Setup, digest
from handcue.training.export.graphs import WholeFrameGraph
from handcue.training.gan import generate, gesture_gan, goals, seeds
from handcue.training.harden.student import Mixture
from handcue.training.labelling.cut_outs import with_cut_outs
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers.corpus import Corpus, is_validation, split_corpus
from handcue.training.studies.cheng2023 import published
from handcue.training.studies.cheng2023.cheng_networks import (
    CLASSES,
    HEIGHT,
    Contender,
    Material,
    MobileNet,
    Ours,
    SixLayers,
    class_of,
)

# All that a starting model sees: no goal pose, no finger count, and no label that may hide one.
STARTING_POSES = frozenset({*CLASSES[1:], "mute", "call", "fist", "thumb_down", "thumb_side", NO_HAND})
NEGATIVES, POSITIVES, SHARES = 1200, 1800, (0.2, 0.2)
ORIGINAL, CONTROL_POSE = "original", "peace"
FROM_EXAMPLES, EXAMPLES = ("peace", "ok", "rock"), 30  # real skeletons as the goal, as `harden EXAMPLE` has


@dataclass(frozen=True)
class Request:
    data: list[Path]
    tests: list[Path]
    jester: Path | None = None
    seeds: int = 3  # of our architecture; the paper's models run once


@dataclass(frozen=True)
class _Variant:
    name: str
    goal: str | None
    parts: tuple[list[Item], ...] = ()  # negatives, and positives from the same source


@dataclass(frozen=True)
class _TestSet:
    name: str
    clips: list[published.Clip]
    hands: list[list[Box]]


def _poses(item: Item) -> set[str]:
    return {item.pose} if item.pose else {annotation.pose for annotation in item.labelled.annotations}


def _variants(
    items: list[Item], corpus: Corpus, run: Run, find_joints: FindJoints
) -> tuple[list[_Variant], list[report.Section]]:
    rng, generator, count = np.random.default_rng(run.setup.seed), gesture_gan.load(), run.count(NEGATIVES, 12)
    known = [item for item in items if not is_validation(item)]
    starts = seeds.jointed(known, CLASSES[1:]) or seeds.drawn(corpus, list(CLASSES[1:]), count, rng)
    each = run.count(POSITIVES, 12) // 6
    orders = generate.positives(starts, 3 * each, rng)
    for pose in CLASSES[1:]:  # the same seeds as the negatives, so that the pose is all that differs
        orders += generate.in_pose(starts, goals.drawn_skeletons(pose), pose, each, rng)
    positives = [one.item for one in generate.redraw(generator, orders, find_joints) if one.is_good]
    variants = [_Variant(ORIGINAL, None)]
    found: list[tuple[object, ...]] = []
    strips: list[np.ndarray] = []

    def add_generated(name: str, goal: str, skeletons: list[np.ndarray], aligned: bool = True) -> None:
        made = generate.redraw(generator, generate.in_pose(starts, skeletons, goal, count, rng, aligned), find_joints)
        variants.append(_Variant(name, goal, ([one.item for one in made if one.is_good or not aligned], positives)))
        found.append((name, len(made), float(np.mean([one.is_good for one in made]))))
        strips.extend(one.strip for one in made[:10])

    for goal in goals.BUILT_IN:
        add_generated(goal, goal, goals.drawn_skeletons(goal))
    add_generated(f"{CONTROL_POSE}, not aligned", CONTROL_POSE, goals.drawn_skeletons(CONTROL_POSE), aligned=False)
    drawn = (
        [Item(labelled, None, "") for labelled, _ in seeds.drawn(corpus, poses, count, rng)]
        for poses in ([CONTROL_POSE], list(CLASSES[1:]))
    )
    variants.append(_Variant(f"{CONTROL_POSE}, drawn without the GAN", CONTROL_POSE, tuple(drawn)))
    if real := [item for item in known if _poses(item) == {CONTROL_POSE}]:
        variants.append(_Variant(f"{CONTROL_POSE}, real negatives", CONTROL_POSE, (real[:: len(real) // count + 1],)))
    for goal in FROM_EXAMPLES:
        if examples := [
            item.labelled.annotations[0].points for item in known if item.pose == goal and item.labelled.annotations
        ]:
            add_generated(f"{goal}, from examples", goal, examples[:: len(examples) // EXAMPLES + 1])
    table = report.Table(("Goal", "Pictures", "MediaPipe finds the goal pose"), found)
    return variants, [
        report.Section("Generated pictures", "Seed, skeleton and result.", table, [report.sheet(strips, 5)])
    ]


def _predict(network: Contender, test: _TestSet) -> list[str]:
    """With two hands, the surer gesture counts."""
    answers = []
    for (frames, _), hands in zip(test.clips, test.hands, strict=True):
        scores = [network.probabilities(given[None])[0] for given in network.inputs(frames, hands)]
        answers.append(
            CLASSES[max(((score.max(), score.argmax()) for score in scores if score.argmax()), default=(0, 0))[1]]
        )
    return answers


def _scores(test: _TestSet, runs: list[list[str]], originals: list[list[str]], goal: str | None) -> tuple[object, ...]:
    poses = np.array([pose for _, pose in test.clips] * len(runs))
    true, predicted = np.array(list(map(class_of, poses))), np.concatenate(runs)
    precision, _, f1, _ = precision_recall_fscore_support(true, predicted, average="weighted", zero_division=0)

    def share(hits: np.ndarray, among: np.ndarray) -> object:
        return float(hits[among].mean()) if among.any() else ""

    on_goal = (share(answers != NONE, poses == goal) for answers in (np.concatenate(originals), predicted))
    return (
        accuracy_score(true, predicted),
        share(predicted != NONE, true == NONE),
        precision,
        f1,
        share(predicted == true, true != NONE),
        *on_goal,
    )


def _study_model(
    kind: type[Contender],
    runs: list[Run],
    variants: list[_Variant],
    split: tuple[Corpus, Corpus],
    clips: list[published.Clip],
    tests: list[_TestSet],
) -> list[report.Section]:
    answers: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
    for run in runs:
        run.fit(
            start := kind(run.setup.pretrained),
            kind.plan,
            (Material(Mixture(split[0]), clips), Material(Mixture(split[1]), [])),
        )
        for number, variant in enumerate(variants):
            added = tuple(
                (split[0].showing(part), share) for part, share in zip(variant.parts, SHARES, strict=False) if part
            )
            materials = Material(Mixture(split[0], added), clips), Material(Mixture(split[1], added), [])
            plan = replace(
                kind.plan.scaled(kind.further),
                name=f"{kind.plan.name}-{number}",
                learning_rate=kind.plan.learning_rate / 5,
                repeats=1,
            )
            run.at_most_usual().fit(network := copy.deepcopy(start), plan, materials)
            for test in tests:
                answers[test.name, variant.name].append(_predict(network, test))
            if isinstance(network, SixLayers) and variant.name == "ok":  # the paper's best
                run.ship(WholeFrameGraph(network, HEIGHT, CLASSES), kind.plan, materials)
    header = ("Negatives", "Accuracy", "FPR", "Precision", "F1", "Recall", "FPR on the pose: original", "now")
    return [
        report.Section(
            f"{kind.title} on {test.name}",
            f"{len(test.clips)} samples, {len(runs)} seed(s).",
            report.Table(
                header,
                [
                    (one.name, *_scores(test, answers[test.name, one.name], answers[test.name, ORIGINAL], one.goal))
                    for one in variants
                ],
            ),
        )
        for test in tests
    ]


def _test_set(source: Path, locator: Locator, warn: Warn) -> _TestSet:
    if not (clips := list(published.read_test_set(source, warn))):
        raise HandcueError(f"{source}: no picture to test on")
    return _TestSet(
        source.absolute().name, clips, [[seen.box for seen in locator.detections(frames[-1])] for frames, _ in clips]
    )


def study(request: Request, setup: Setup, find_joints: FindJoints, warn: Warn) -> str:
    tests = [_test_set(source, Locator(), warn) for source in request.tests]
    jester = published.read_jester(request.jester, "train") if request.jester else ()
    clips = [([to_height(frame, HEIGHT) for frame in frames], pose) for frames, pose in jester]
    items = with_cut_outs(read_items(request.data, warn), find_joints)
    starting = [item for item in items if _poses(item) <= STARTING_POSES]
    if missing := set(CLASSES[1:]).difference(*map(_poses, starting)):
        raise HandcueError(f"the data has no {' or '.join(sorted(missing))} to train on")
    split, identity = split_corpus(starting, drawn=False), f"{digest(items)} {len(clips)}"
    runs = [
        Run(replace(setup, out=setup.out / f"seed{seed}", seed=seed), identity)
        for seed in range(setup.seed, setup.seed + request.seeds)
    ]
    variants, sections = _variants(items, split[0], runs[0], find_joints)
    for kind, own_runs in ((Ours, runs), (SixLayers, runs[:1]), (MobileNet, runs[:1])):
        sections += _study_model(kind, own_runs, variants, split, clips, tests)
    return report.write(setup.out / "report.html", "False alarms", sections)
