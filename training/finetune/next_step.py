"""What to run when the last layer is not enough."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from handcue.training.data.labelled_file import LabelledFile
from handcue.training.evaluation.trials import Trial

MAX_NAMED = 12  # misfires that are given to `harden` one by one; more are hardly one pose
ENOUGH = 0.5  # the share of the mistakes in the learned files that may be left
NEEDS_GESTURES = "DATA must then hold real gestures too, or no model is called better."


@dataclass(frozen=True)
class Commands:
    """The user's own command, with another way of training."""

    data: Sequence[Path]
    base: Path | None
    out: Path
    label_options: Sequence[str] = ()

    def deep(self, *only: str) -> str:
        networks = (word for name in only for word in ("--only", name))
        return self._line("deep", "train", *self.data, "--from", self.base or "shipped", "--deep", *networks)

    def harden(self, examples: Sequence[LabelledFile]) -> str:
        model = ("--model", self.base) if self.base else ()
        return self._line("hardened", "harden", *(file.path for file in examples), "--data", *self.data, *model)

    def _line(self, name: str, *words: object) -> str:
        line = ["handcue", *map(str, words), *self.label_options, "--out", f"{self.out}-{name}"]
        return "  " + (subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line))


def for_misfires(misfires: Sequence[LabelledFile], gestures: set[str], commands: Commands) -> str:
    """`harden` generates its own negatives, so it suits a few examples of one pose. `--deep` suits many."""
    if len(gestures) == 1 and len(misfires) <= MAX_NAMED and all(file.entry.on_disk for file in misfires):
        return f"If they are no gesture, generate more of that pose and train on them:\n{commands.harden(misfires)}"
    return f"Train the whole networks. {NEEDS_GESTURES}\n{commands.deep()}"


def next_steps(
    after: Sequence[Trial], before: Sequence[Trial], unfound: Sequence[LabelledFile], commands: Commands
) -> Iterator[str]:
    """From the new and the old model's trials of the files that were learned."""
    left, earlier = ([trial for trial in trials if trial.is_wrong] for trials in (after, before))
    if left and len(left) >= ENOUGH * len(earlier):
        start = f"The last layer is not enough: {len(left)} learned files are read wrongly, where {len(earlier)} were."
        gestures = {reaction.gesture for trial in left for reaction in trial.false}
        is_all_misfires = all(trial.false and not trial.is_positive for trial in left)
        advice = for_misfires([trial.file for trial in left], gestures if is_all_misfires else set(), commands)
        yield f"{start} {advice}"
    if boxes := {file.path for file in (*unfound, *(trial.file for trial in after if trial.file.has_checked_boxes))}:
        yield (
            f"The last layer does not find hands, and in {len(boxes)} files a hand was missed or a box was mended. "
            f"Train the finder and the tracker. {NEEDS_GESTURES}\n{commands.deep('finder', 'tracker')}"
        )
