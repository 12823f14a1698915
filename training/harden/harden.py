"""`handcue harden`: from a few examples of a misfiring pose to a model that ignores it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from handcue.inference import HandcueError, Recognizer
from handcue.inference.gestures import GESTURES, NONE
from handcue.inference.models.runtime import model_path
from handcue.training.data.datasets import Warn, read_items
from handcue.training.data.items import Annotation, Item, LabelledImage, Subject
from handcue.training.engine.run import Run, Setup, digest
from handcue.training.export.graphs import Cnn3dGraph
from handcue.training.gan import generate, gesture_gan, goals, seeds
from handcue.training.harden import comparison, student
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers.corpus import is_validation, split_corpus

NEGATIVES, POSITIVES, DRAWN_SEEDS = 1000, 500, 300
SHARES = (0.16, 0.1, 0.06)  # of training: generated negatives, generated gestures, the examples themselves
MAX_EXAMPLES = 2000


@dataclass(frozen=True)
class Request:
    examples: list[Path]
    pose: str | None = None  # built in, instead of examples
    data: tuple[Path, ...] = ()
    model: Path | None = None
    dropped: frozenset[str] = frozenset()  # gestures to give up


def _examples(paths: list[Path], find_joints: FindJoints, warn: Warn) -> list[Subject]:
    items = read_items(paths, warn, by_label=False)
    if len(items) > MAX_EXAMPLES:
        raise HandcueError(
            f"{len(items)} examples are past the limit of {MAX_EXAMPLES}; name other pictures with --data"
        )
    hands = list(map(seeds.main_hand, items, find_joints([item.labelled.image for item in items])))
    with_hand = {item.name for item, joints in zip(items, hands, strict=True) if joints is not None}
    for name in dict.fromkeys(item.name for item in items if item.name not in with_hand):
        warn(f"{name}: no hand was found in this example")
    if not with_hand:
        raise HandcueError("no example shows a hand, so there is nothing to generate")
    marked = ((item, Annotation(NONE, joints)) for item, joints in zip(items, hands, strict=True) if joints is not None)
    return [(LabelledImage(item.labelled.image, (annotation,)), annotation) for item, annotation in marked]


def _gesture_shown(examples: list[Subject], recognizer: Recognizer) -> str | None:
    """The gesture that both the model and the joints see in most examples."""
    some = examples[:: len(examples) // 20 + 1]
    agreed = Counter(
        pose
        for labelled, annotation in some
        if (pose := goals.nearest_pose(annotation.points))
        in {hand.gesture for hand in recognizer.look(labelled.image).hands}
    )
    return next((pose for pose, count in agreed.most_common(1) if count > len(some) / 2), None)


def _check_goal(pose: str | None, request: Request) -> None:
    if pose in GESTURES and pose not in request.dropped:
        raise HandcueError(
            f"this pose is the gesture {pose}, which the model is to keep. To give it up, add --drop {pose}"
        )


def harden(request: Request, setup: Setup, find_joints: FindJoints, warn: Warn) -> str:
    """Returns the verdict."""
    base, target = request.model or model_path(None, "cnn3d"), setup.out / f"{student.PLAN.name}.onnx"
    if base.resolve() == target.resolve():
        raise HandcueError(f"{target} is the model in use, and is never overwritten: choose another --out folder")
    _check_goal(request.pose, request)
    network, old, rng = student.from_int8(base), Recognizer(base), np.random.default_rng(setup.seed)
    examples = [] if request.pose else _examples(request.examples, find_joints, warn)
    _check_goal(_gesture_shown(examples, old), request)
    skeletons = (
        goals.drawn_skeletons(request.pose) if request.pose else [annotation.points for _, annotation in examples]
    )

    items, shown = read_items(list(request.data), warn), [Item(labelled, None, "example") for labelled, _ in examples]
    run = Run(setup, f"{digest(items + shown)} {request.pose} {sorted(request.dropped)} {old.model_version}")
    usual, kept = split_corpus(items), [gesture for gesture in GESTURES if gesture not in request.dropped]
    known = [item for item in items if not is_validation(item)]
    starts = seeds.jointed(known, kept) + seeds.found(known, kept, find_joints)
    starts += seeds.drawn(usual[0], kept, max(run.count(DRAWN_SEEDS, 20) - len(starts), len(kept)), rng)
    # The examples are seeds too, for both labels: their skin, light and room must be no clue either.
    own = examples * (len(starts) // (4 * len(examples)) + 1) if examples else []
    orders = generate.in_pose(starts + own, skeletons, NONE, run.count(NEGATIVES, 40), rng)
    gestures = generate.positives(starts, run.count(POSITIVES, 20), rng)
    for seed, pose in zip(own[: len(gestures) // 2], rng.choice(kept, len(own)).tolist(), strict=False):
        gestures.append(generate.order(seed, goals.drawn_skeletons(pose), pose, rng))

    generator = gesture_gan.load()
    made = [generate.redraw(generator, batch, find_joints) for batch in (orders, gestures)]
    good = [[one.item for one in batch if one.is_good] for batch in made]
    if not good[0]:
        raise HandcueError("the generator cannot draw this pose: MediaPipe recognised none of its pictures")
    held_back = len(good[0]) // 8
    parts = zip((good[0][held_back:], good[1], shown), SHARES, strict=True)
    added = tuple((usual[0].showing(part), share) for part, share in parts if part)
    split = student.Mixture(usual[0], added), student.Mixture(usual[1], added)
    run.fit(student.Student(network, request.dropped), student.PLAN, split)
    run.ship(Cnn3dGraph(network), student.PLAN, split)

    checks = comparison.Checks(
        shown, good[0][:held_back], *comparison.usual_scenes(usual[1], kept, run.count(1200, 40), rng)
    )
    return comparison.write_report(setup.out / "report.html", target, checks, made, (old, Recognizer(target)))
