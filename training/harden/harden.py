"""`handcue harden`: from a few examples of a misfiring pose to a model that ignores it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path

import numpy as np

from handcue.inference import HandcueError, Recognizer
from handcue.inference.gestures import GESTURES, NONE
from handcue.inference.io.files import refuse_overwrite, write_atomically
from handcue.inference.models.runtime import model_paths
from handcue.training import recipe
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded
from handcue.training.data.disk_list import DiskList
from handcue.training.data.files import Warn
from handcue.training.data.items import Item, Subject
from handcue.training.data.labels import DEFAULT_RULES, LabelRules
from handcue.training.engine.run import Run, Setup, digest
from handcue.training.export.graphs import Cnn3dGraph
from handcue.training.export.restore import from_int8
from handcue.training.gan import generate, gesture_gan, goals, mixture, seeds
from handcue.training.gan.seeds import Clip
from handcue.training.harden import comparison
from handcue.training.harden.examples import gesture_shown, read_examples, refuse_gesture, with_own_joints
from handcue.training.harden.student import Student
from handcue.training.labelling.joints import FindJoints
from handcue.training.samplers.corpus import Corpus, split_corpus

NEGATIVES, POSITIVES, DRAWN_SEEDS, CHECKED_SCENES = 600, 300, 200, 1200
HELD_BACK = 100  # generated pictures of the pose that show whether it fires, before the work and after
SHARES = (0.16, 0.1, 0.06)  # of training: generated negatives, generated gestures, the examples themselves


@dataclass(frozen=True)
class Request:
    examples: list[Path]
    poses: tuple[str, ...] = ()  # built in, instead of examples
    data: tuple[Path, ...] = ()
    model: Path | None = None
    dropped: frozenset[str] = frozenset()  # gestures to give up
    rules: LabelRules = DEFAULT_RULES
    force: bool = False  # replace the models of another run
    anyway: bool = False  # go on although the pose never fires, or looks like a gesture


def _check_target(request: Request, out: Path) -> None:
    target = out / f"{recipe.HARDEN.name}.onnx"
    if request.model and request.model.resolve() in (target.resolve(), out.resolve()):
        raise HandcueError(
            f"{request.model} is the model in use, and is never overwritten: choose another --out folder"
        )
    if not target.with_suffix(".pt").exists():  # else this run is resumed, or refused for being another
        for path in out.glob("*.onnx"):
            refuse_overwrite(path, request.force)


def _seeds(
    items: Sequence[Item],
    corpus: Corpus,
    kept: list[str],
    count: int,
    find_joints: FindJoints,
    rng: np.random.Generator,
) -> list[Clip]:
    """The gestures in the data, made up to `count` with drawn ones."""
    real = seeds.real(items, kept, find_joints, rng)
    return real + seeds.drawn(corpus, kept, max(count - len(real), len(kept)), rng)


def _check_that_it_fires(old: Recognizer, pictures: dict[str, list[Subject]], anyway: bool) -> None:
    fired = {name: sum(bool(comparison.gestures_seen(old, one)) for one in some) for name, some in pictures.items()}
    counts = " and ".join(f"{fired[name]} of {len(some)} {name}" for name, some in pictures.items() if some)
    if not any(fired.values()) and not anyway:
        raise HandcueError(f"this pose never fires ({counts}), so there is nothing to remove. To go on, add --anyway")
    print(f"The pose fires in {counts}.", flush=True)


def _with_own_networks(hardened: Path, model: Path | None) -> Path:
    """What to give `--model`. A folder's other networks are copied, so that only the 3D-CNN changes."""
    if model is None or not model.is_dir():
        return hardened
    for name, path in (model_paths(model) | {"cnn3d": hardened}).items():
        if path.parent in (model, hardened.parent):
            write_atomically(hardened.with_stem(name), path.read_bytes())
    return hardened.parent


def harden(request: Request, setup: Setup, find_joints: FindJoints, warn: Warn) -> str:
    """Returns the report's text."""
    kept, rng = [name for name in GESTURES if name not in request.dropped], np.random.default_rng(setup.seed)
    _check_target(request, setup.out)
    for pose in request.poses:
        refuse_gesture(pose, kept)
    old, graph = Recognizer(request.model), from_int8("cnn3d", model_paths(request.model)["cnn3d"])
    assert isinstance(graph, Cnn3dGraph)
    graph.metadata["hardened"] = "true"
    examples = (
        [] if request.poses else read_examples(request.examples, request.rules, kept, find_joints, warn, request.model)
    )
    if not request.anyway and (gesture := gesture_shown(examples, old)) in kept:
        raise HandcueError(
            f"this pose looks like the gesture {gesture}, which the model is to keep. If it is another pose, add "
            f"--anyway. To give the gesture up, add --drop {gesture}"
        )
    shown = [clip[-1] for clip in examples]
    by_pose = list(map(gesture_gan.typical_skeletons, request.poses)) or [goals.agreeing([h.points for _, h in shown])]

    files = read_catalog(list(request.data), warn, request.rules)
    items: Sequence[Item] = DiskList(setup.out, decoded(files, warn)) if files else []
    usual, generator = split_corpus(items), gesture_gan.load()
    starts = _seeds(items, usual[0], kept, setup.count(DRAWN_SEEDS, 20), find_joints, rng)
    # The examples are a fifth of the seeds, for both labels: their skin, light and room must be no clue either.
    own = examples * (len(starts) // (4 * len(examples)) + 1) if examples else []

    def generated(heading: str, jobs: list[generate.Job]) -> comparison.Batch:
        made = list(generate.paint(generator, jobs))
        return comparison.Batch(heading, made, generate.shows_goal(made, with_own_joints(find_joints, request.model)))

    def of_the_pose(count: int) -> list[generate.Job]:
        return [job for skeletons in by_pose for job in generate.in_pose(starts + own, skeletons, NONE, count, rng)]

    def good(batch: comparison.Batch) -> list[Clip]:
        return [one.clip for one in compress(batch.made, batch.is_good)]

    probe = generated("", of_the_pose(setup.count(HELD_BACK, 12)))
    if not (held_back := [clip[-1] for clip in good(probe)]):
        raise HandcueError("the generator cannot draw this pose: none of its pictures shows it")
    _check_that_it_fires(old, {"examples": shown, "generated pictures": held_back}, request.anyway)

    negatives = of_the_pose(setup.count(NEGATIVES, 16))
    positives = generate.in_own_pose(starts, setup.count(POSITIVES, 10), rng)
    for seed, pose in zip(own[: len(positives) // 2], rng.choice(kept, len(own)).tolist(), strict=False):
        positives.append(generate.job(seed, goals.drawn_skeletons(pose), pose, rng))
    batches = [generated("The pose", negatives), generated("Gestures, through the same generator", positives)]
    sources = zip((*map(good, batches), examples), SHARES, strict=True)
    added = tuple(part for clips, share in sources for part in mixture.parts(clips, share, usual[0]))
    split = mixture.Mixture(usual[0], added), mixture.Mixture(usual[1], added)

    pictures = digest(chain(items, (Item(labelled, None, "") for labelled, _ in shown)))
    run = Run(setup, f"{pictures} {request.poses} {sorted(request.dropped)}", parent=old.model_version)
    run.fit(Student(graph.network, request.dropped), recipe.HARDEN, mixture.mixed_sample, split)
    hardened = run.ship(graph, recipe.HARDEN.name, mixture.mixed_sample, split)

    checks = {comparison.EXAMPLES: shown, comparison.POSE: held_back}
    checks |= comparison.usual_scenes(usual[1], kept, setup.count(CHECKED_SCENES, 30), rng)
    new = Recognizer(_with_own_networks(hardened, request.model))
    return comparison.write_report(setup.out / "report.html", checks, batches, old, new)
