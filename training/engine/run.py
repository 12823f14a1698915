"""One training run: a folder of checkpoints, a seed and a length. Every training command fits and exports with it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from handcue.training.data.items import Item
from handcue.training.engine.loop import Corpus, Plan, Progress, Trainer, sample_seeds
from handcue.training.export.export import export
from handcue.training.export.graphs import Graph

CALIBRATION_SAMPLES, CHECKED_SAMPLES = 200, 2000

Split = tuple[Corpus, Corpus]  # training and validation


@dataclass(frozen=True)
class Setup:
    out: Path
    seed: int = 0
    length: float = 1.0  # a share of the usual number of samples
    pretrained: bool = True
    workers: int = 0


def digest(items: Iterable[Item]) -> str:
    """Tells one set of pictures and labels from another, wherever it is kept."""
    summary = hashlib.sha256()
    for item in items:
        summary.update(f"{item.pose}{[one.pose for one in item.labelled.annotations]}".encode())
        summary.update(item.labelled.image[::16, ::16].tobytes())
    return summary.hexdigest()


class Run:
    def __init__(self, setup: Setup, data_digest: str) -> None:
        setup.out.mkdir(parents=True, exist_ok=True)
        self.setup = setup
        self._trainer = Trainer(setup.out, setup.seed, data_digest, setup.workers)
        torch.manual_seed(setup.seed)

    def at_most_usual(self) -> "Run":
        return Run(replace(self.setup, length=min(self.setup.length, 1)), self._trainer.data_digest)

    def count(self, usual: int, at_least: int) -> int:
        """A number of samples that shrinks for a short run."""
        return max(round(usual * min(self.setup.length * 5, 1)), at_least)

    def fit(self, network: nn.Module, plan: Plan, split: Split) -> Progress:
        progress = self._trainer.fit(network, plan.scaled(self.setup.length), *split)
        torch.manual_seed(self.setup.seed)  # the next network starts alike, whether or not this one was resumed
        return progress

    def ship(self, graph: Graph, plan: Plan, split: Split, folder: str = "") -> None:
        path = self.setup.out / folder / f"{plan.name}.onnx"
        if self._trainer.accelerator.is_main_process:
            rng, counts = (
                np.random.default_rng(self.setup.seed),
                (self.count(CALIBRATION_SAMPLES, 10), self.count(CHECKED_SAMPLES, 100)),
            )
            calibration, checks = (
                [plan.sampler(corpus, np.random.default_rng(seed), False) for seed, _ in sample_seeds(rng, count)]
                for corpus, count in zip(split, counts, strict=True)
            )
            in_torch, in_int8 = export(graph, path, calibration, checks)
            print(f"{path}: {in_int8:.1%} right in int8, {in_torch:.1%} in torch, {path.stat().st_size / 1e6:.2f} MB")
        self._trainer.accelerator.wait_for_everyone()
