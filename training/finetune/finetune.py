"""`handcue train --from`: from a model and some labelled captures to a better model, and the proof of it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from handcue.inference import HandcueError, Options
from handcue.inference.io.files import write_atomically
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.training.data.files import Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.labels import listed
from handcue.training.evaluation import page
from handcue.training.evaluation.evaluate import TUNED_ON, evaluate, fingerprint, tuned_on
from handcue.training.evaluation.trials import expected_gesture
from handcue.training.finetune import examples
from handcue.training.finetune.fit import refit
from handcue.training.finetune.head import read_head, write_head
from handcue.training.provenance import provenance

HELD_OUT = (0.2, 0.5)  # the share of files that is wanted, and the most that one large group may make it
DRAWN_HANDS, MIN_DRAWN_HANDS = 3600, 300
REPORT = "report.html"


@dataclass(frozen=True)
class Request:
    base: Path | None  # None is the shipped model
    out: Path
    seed: int = 0
    length: float = 1.0  # a share of the usual number of drawn hands
    taught_as_classes: bool = False


def hold_out(files: Sequence[LabelledFile], seed: int) -> tuple[list[LabelledFile], list[LabelledFile]]:
    """The files to learn from, and those to test on. No person is in both. Who taught a gesture is learned from."""
    sizes, teachers = Counter(file.group for file in files), {file.group for file in files if file.taught}
    wanted, most = (share * len(files) for share in HELD_OUT)
    held: set[str] = set()
    count = 0
    for group in np.random.default_rng(seed).permutation(sorted(sizes.keys() - teachers)).tolist():
        if count < wanted and count + sizes[group] <= most:
            held.add(group)
            count += sizes[group]
    return [file for file in files if file.group not in held], [file for file in files if file.group in held]


def _write_model(files: Sequence[LabelledFile], request: Request, warn: Warn) -> Iterator[str]:
    """Yields notes for the user."""
    base, seed, paths = request.base, request.seed, model_paths(request.base)
    heads = {name: read_head(paths[name]) for name in examples.Networks(base).readers}
    cnn3d = load_cnn3d(paths["cnn3d"])
    taught = cnn3d.taught
    wanted = {file.taught: file.emoji for file in files if file.taught and request.taught_as_classes}
    if request.taught_as_classes and not wanted:
        raise HandcueError("--taught: these files hold no taught gesture")
    harvest = examples.from_files(files, base, taught | wanted, seed)
    for fault in harvest.faults:
        warn(fault)
    suspect = (
        f"{len(harvest.suspect)} negatives were not learned, as every network is sure that they show a gesture, which "
        f"they would cost: {listed(harvest.suspect)}. Relabel them, or see `handcue harden`."
    )
    if not harvest.seen:
        raise HandcueError(suspect if harvest.suspect else "no hand was found in these files, so nothing is learned")
    if harvest.suspect:
        yield suspect
    new = examples.by_network(harvest.seen)
    for name in (name for name in wanted if name not in taught and name in new["cnn3d"].labels):
        heads["cnn3d"] = heads["cnn3d"].with_class(name, new["cnn3d"][new["cnn3d"].labels == name].embeddings)
        taught[name] = wanted[name]
        yield f"The taught gesture {name!r} is now a class of the model."
    drawn = examples.drawn(harvest.backgrounds, base, max(round(DRAWN_HANDS * request.length), MIN_DRAWN_HANDS), seed)
    fits = {name: refit(head, new[name], drawn[name]) for name, head in heads.items()}
    cause = "Look for gestures among the negatives: `handcue evaluate DATA --report FILE` shows them."
    if (strength := max(share for _, share in fits.values())) == 0:
        raise HandcueError(f"no model was written, as learning these files would lose gestures. {cause}")
    if strength < 1:
        yield f"Only {strength:.0%} of the change was kept, as more would lose gestures. {cause}"

    prints = sorted(set(map(fingerprint, files)))
    made = provenance(seed, sha256("".join(prints).encode()).hexdigest(), cnn3d.version)
    for name, path in paths.items():
        metadata = {"provenance": json.dumps(made)}
        if name == "cnn3d":
            metadata |= {"taught": json.dumps(taught), TUNED_ON: " ".join(sorted(tuned_on(base).union(prints)))}
            if not cnn3d.is_hardened:
                metadata["weight"] = str(cnn3d.weight)  # the verifier is refitted too, so each keeps its say
        if name in fits:
            write_head(path, fits[name][0], metadata, request.out / f"{name}.onnx")
        else:
            write_atomically(request.out / f"{name}.onnx", path.read_bytes())


def _proof(held_out: Sequence[LabelledFile], request: Request, warn: Warn) -> Iterator[str]:
    if not any(map(expected_gesture, held_out)):
        yield "No file could be held out, so nothing shows that it is better. Add captures of other people."
        return
    people = sorted({file.person for file in held_out})
    whose = f"of {', '.join(people)}" if all(people) else "by the time or order in which they were taken"
    yield f"Held out: {len(held_out)} files, {whose}."
    evaluation = evaluate(held_out, [request.out, request.base], Options(), warn, page.THRESHOLDS)
    page.write(request.out / REPORT, evaluation, ())
    yield from map(str, evaluation.summary())
    yield f"Report: {request.out / REPORT}"


def fine_tune(files: Sequence[LabelledFile], request: Request, warn: Warn) -> str:
    """Writes a folder of networks. Returns what the user is told."""
    if request.out.resolve() in {path.resolve().parent for path in model_paths(request.base).values()}:
        raise HandcueError(f"{request.out}: holds the model that this starts from. Choose another --out folder")
    learned, held_out = hold_out([file for file in files if file.stands_alone], request.seed)
    notes = list(_write_model(learned, request, warn))
    (request.out / REPORT).unlink(missing_ok=True)  # an earlier model's
    lines = [f"Fine-tuned on {len(learned)} files.", *notes, *_proof(held_out, request, warn)]
    return "\n\n".join([*lines, f"To use it: handcue --model {request.out}"])
