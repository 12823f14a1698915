"""What lies around training further: files held out beforehand, and afterwards a whole model and its verdict."""

from collections.abc import Callable, Collection
from pathlib import Path

from handcue import assets
from handcue.inference.io.files import write_atomically
from handcue.inference.models.runtime import model_paths
from handcue.training.data.files import Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.engine.batches import is_first_process
from handcue.training.engine.run import Setup
from handcue.training.evaluation.evaluate import note_tuned_on
from handcue.training.export.restore import from_int8
from handcue.training.finetune.finetune import proof, refuse_parents_folder
from handcue.training.finetune.remember import remember
from handcue.training.finetune.split import hold_out

MAX_HELD_OUT = 1000  # files


def tested(
    learn: Callable[[list[LabelledFile], Path], None],
    files: list[LabelledFile],
    networks: Collection[str],
    base: Path | None,
    setup: Setup,
    warn: Warn,
) -> str:
    """`learn` trains the networks further, from these files and this parent. Returns what the user is told."""
    paths, out = model_paths(base), setup.out
    refuse_parents_folder(out, base)
    for name in networks:
        from_int8(name, paths[name])  # one that cannot be trained is refused now, not in an hour
    print(split := hold_out(files, setup.seed, MAX_HELD_OUT), flush=True)
    learn(split.learned, base or assets.FOLDER)
    if not is_first_process():
        return ""
    for name, path in paths.items():
        if not (target := out / f"{name}.onnx").exists():
            write_atomically(target, path.read_bytes())
    note_tuned_on(out, base, split.learned)
    remember(split.learned, out, warn, setup.seed, setup.length)
    return "\n\n".join([*proof(split.held_out, out, base, warn), f"To use it: handcue --model {out}"])
