"""`handcue train --from`: from a model and some labelled captures to a better model, and the proof of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from handcue.inference import HandcueError, Options
from handcue.inference.io.files import write_atomically
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.training.data.files import Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.labels import listed
from handcue.training.evaluation import memory as memories
from handcue.training.evaluation import page, statistics
from handcue.training.evaluation.evaluate import TUNED_ON_FILE, evaluate, note_tuned_on
from handcue.training.evaluation.head import Head, read_head, write_head
from handcue.training.evaluation.memory import Memory
from handcue.training.evaluation.trials import expected_gesture, run_trials
from handcue.training.finetune import examples
from handcue.training.finetune.fit import Examples, refit
from handcue.training.finetune.next_step import Commands, for_misfires, next_steps
from handcue.training.finetune.remember import recalled
from handcue.training.finetune.split import hold_out
from handcue.training.provenance import provenance

STRENGTHS = (1, 0.8, 0.6, 0.4, 0.2)  # shares of the fitted change, of which the first that forgets nothing is kept
MAX_TRIED = 1000  # of the learned files, to see which are still read wrongly
REPORT, OUTCOME = "report.html", "outcome.json"
STEPS = ("Looking at the hands", "Fitting the last layers", "Trying what it learned", "Testing on what was held out")


@dataclass(frozen=True)
class Request:
    base: Path | None  # None is the shipped model
    out: Path
    seed: int = 0
    length: float = 1.0  # a share of the usual number of views of each hand
    taught_as_classes: bool = False
    data: Sequence[Path] = ()  # these two as the user gave them, for the command of a next step
    label_options: Sequence[str] = ()

    @property
    def commands(self) -> Commands:
        return Commands(self.data, self.base, self.out, self.label_options)


def _step(number: int) -> None:
    print(f"Step {number} of {len(STEPS)}: {STEPS[number - 1]}…", flush=True)


def _memory(files: Sequence[LabelledFile], request: Request, warn: Warn) -> Memory:
    """The model's own. One that has none, such as a hardened one, rehearses the gestures in the files."""
    if memory := memories.memory_of(request.base) or recalled(files, request.base, warn, request.seed, request.length):
        return memory
    raise HandcueError(
        f"{request.base}: has no memory of real hands, and these files have too few gestures to stand in for it, so it "
        "would forget them. Add real gestures to DATA, or start `--from shipped`"
    )


def _without_forgetting(
    old: dict[str, Head], fitted: dict[str, Head], memory: Memory, base: Path | None
) -> tuple[dict[str, Head], float]:
    """The most of the change with which the held-back hands of every gesture still fire, and its share."""
    threshold, labels = Options().threshold, memory.labels[memory.checks].tolist()
    before = memory.fire(base, threshold)
    for strength in STRENGTHS:
        heads = {name: old[name].towards(head, strength) for name, head in fitted.items()}
        recalls = statistics.by_gesture(labels, memory.fire(base, threshold, heads), before)
        if not any(one.has_fallen(statistics.MAX_REMEMBERED_FALL) for one in recalls.values()):
            return heads, strength
    return old, 0


def _write_model(
    files: Sequence[LabelledFile], harvest: examples.Harvest, wanted: dict[str, str], memory: Memory, request: Request
) -> Iterator[str]:
    """Yields notes for the user."""
    base, paths, new = request.base, model_paths(request.base), examples.by_network(harvest.seen)
    heads, cnn3d = {name: read_head(paths[name]) for name in memory.codes}, load_cnn3d(paths["cnn3d"])
    taught = dict(cnn3d.taught)
    for name in (name for name in wanted if name not in taught and name in new["cnn3d"].labels):
        heads["cnn3d"] = heads["cnn3d"].with_class(name, new["cnn3d"][new["cnn3d"].labels == name].embeddings)
        taught[name] = wanted[name]
        yield f"The taught gesture {name!r} is now a class of the model."
    fitted = {
        name: refit(heads[name], new[name], Examples(own.embeddings(), memory.labels)[~memory.is_held_back], own.basis)
        for name, own in memory.codes.items()
    }
    heads, strength = _without_forgetting(heads, fitted, memory, base)
    cause = "Look for gestures among the negatives: `handcue evaluate DATA --report FILE` shows them."
    if strength == 0:
        raise HandcueError(
            f"no model was written, as the last layer cannot learn these files without losing gestures. {cause} "
            f"If there are none: {for_misfires(files, set(), request.commands)}"
        )
    if strength < 1:
        yield f"Only {strength:.0%} of the change was kept, as more would lose gestures. {cause}"

    note_tuned_on(request.out, base, files)
    made = provenance(request.seed, sha256((request.out / TUNED_ON_FILE).read_bytes()).hexdigest(), cnn3d.version)
    for name, path in paths.items():
        metadata = {"provenance": json.dumps(made)}
        if name == "cnn3d":
            metadata |= {"taught": json.dumps(taught), "weight": str(cnn3d.weight)}
            metadata["hardened"] = json.dumps(cnn3d.is_hardened)
        if name in heads:
            write_head(path, heads[name], metadata, request.out / f"{name}.onnx")
        else:
            write_atomically(request.out / f"{name}.onnx", path.read_bytes())
    memory.save(request.out / memories.FILE)  # the shipped one will change with a later release


def _learn(files: Sequence[LabelledFile], request: Request, warn: Warn) -> Iterator[str]:
    """Writes the model. Yields notes for the user."""
    wanted = {file.taught: file.emoji for file in files if file.taught and request.taught_as_classes}
    if request.taught_as_classes and not wanted:
        raise HandcueError("--taught: these files hold no taught gesture")
    _step(1)
    memory, taught = _memory(files, request, warn), load_cnn3d(model_paths(request.base)["cnn3d"]).taught
    harvest = examples.from_files(files, request.base, taught | wanted, request.seed, request.length)
    for fault in harvest.faults:
        warn(fault)
    suspect = (
        f"{len(harvest.suspect)} negatives were not learned, as every network is sure that they show a gesture, which "
        f"they would cost: {listed(str(file.path) for file, _ in harvest.suspect)}. Relabel those that do."
    )
    if not harvest.seen and harvest.suspect:
        misfires, gestures = zip(*harvest.suspect, strict=True)
        raise HandcueError(f"{suspect} {for_misfires(misfires, set(gestures), request.commands)}")
    if not harvest.seen:
        deep = request.commands.deep("finder", "tracker")
        raise HandcueError(f"no hand was found in these files. Draw their boxes, and train the finder:\n{deep}")
    if harvest.suspect:
        yield suspect
    _step(2)
    yield from _write_model(files, harvest, wanted, memory, request)
    _step(3)
    some = files[:: len(files) // MAX_TRIED + 1]
    after, before = run_trials(some, [request.out, request.base], Options(), lambda _: None)  # faults are told above
    yield from next_steps(after, before, harvest.unfound, request.commands)


def proof(
    held_out: Sequence[LabelledFile], out: Path, base: Path | None, warn: Warn, notes: Sequence[str] = ()
) -> Iterator[str]:
    """Tests the new model against its parent. Writes the report, and the verdict with the notes for a program."""
    if any(map(expected_gesture, held_out)):
        evaluation = evaluate(held_out, [out, base], Options(), warn, page.THRESHOLDS)
        page.write(out / REPORT, evaluation, ())
        yield from map(str, evaluation.summary())
        yield f"Report: {out / REPORT}"
        assert evaluation.comparison is not None
        verdict, reason = evaluation.comparison.verdict, evaluation.reason()
    else:
        verdict = statistics.Verdict.TOO_FEW
        yield (reason := "No file could be held out, so nothing shows that it is better. Add more captures.")
    write_atomically(out / OUTCOME, json.dumps({"verdict": verdict, "summary": "\n\n".join([reason, *notes])}).encode())


def refuse_parents_folder(out: Path, base: Path | None) -> None:
    if out.resolve() in {path.resolve().parent for path in model_paths(base).values()}:
        raise HandcueError(f"{out}: holds the model that this starts from. Choose another --out folder")


def fine_tune(files: Sequence[LabelledFile], request: Request, warn: Warn) -> str:
    """Writes a folder of networks. Prints the split and its progress, and returns the rest of what the user is told."""
    refuse_parents_folder(request.out, request.base)
    print(split := hold_out([file for file in files if file.stands_alone], request.seed), flush=True)
    notes = list(_learn(split.learned, request, warn))
    for name in (REPORT, OUTCOME):
        (request.out / name).unlink(missing_ok=True)  # an earlier model's
    _step(4)
    lines = [
        f"\nFine-tuned on {len(split.learned)} files.",
        *proof(split.held_out, request.out, request.base, warn, notes),
    ]
    return "\n\n".join([*lines, *notes, f"To use it: handcue --model {request.out}"])
