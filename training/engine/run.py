"""One training run: a folder of checkpoints, a seed and a length. Every training command fits and exports with it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from handcue.training.data.items import Item
from handcue.training.engine.batches import Sampler, Split, sample_seeds
from handcue.training.engine.cores import default_workers, torch_threads
from handcue.training.engine.loop import Progress, Trainer
from handcue.training.engine.plan import Plan
from handcue.training.export.export import export
from handcue.training.export.graphs import Graph
from handcue.training.provenance import provenance

CALIBRATION_SAMPLES, CHECKED_SAMPLES = 160, 1000


@dataclass(frozen=True)
class Setup:
    out: Path
    seed: int = 0
    length: float = 1.0  # a share of the usual number of samples
    pretrained: bool = True
    workers: int | None = None  # by default, a share of the cores
    minutes: float | None = None  # how long each network trains, in place of a length

    def count(self, usual: int, at_least: int) -> int:
        """A number of samples that shrinks for a short run."""
        return max(round(usual * min(self.length * 5, 1)), at_least)


def digest(items: Iterable[Item]) -> str:
    """Tells one set of pictures and labels from another, wherever it is kept."""
    summary = hashlib.sha256()
    for item in items:
        summary.update(f"{item.pose}{[one.pose for one in item.labelled.annotations]}".encode())
        summary.update(item.labelled.image[::16, ::16].tobytes())
    return summary.hexdigest()


class Run:
    def __init__(self, setup: Setup, data_digest: str, parent: str | None = None) -> None:
        """`parent` is the version of the model that is fine-tuned, if one is."""
        setup.out.mkdir(parents=True, exist_ok=True)
        self.setup, self.count, self._data_digest, self._parent = setup, setup.count, data_digest, parent
        self._trainer = Trainer(setup.out, setup.seed, f"{data_digest} {parent} {setup.pretrained}")
        torch.manual_seed(setup.seed)

    def fit(self, network: nn.Module, plan: Plan, sampler: Sampler, split: Split) -> Progress:
        plan = plan.timed(60 * self.setup.minutes) if self.setup.minutes else plan.scaled(self.setup.length)
        workers, threads = self.setup.workers, torch.get_num_threads()
        if workers is None:
            workers = default_workers(plan.sampling_share)
            threads -= workers
        with torch_threads(threads):
            progress = self._trainer.fit(network, plan, sampler, split, workers)
        torch.manual_seed(self.setup.seed)  # the next network starts alike, whether or not this one was resumed
        return progress

    def ship(self, graph: Graph, name: str, sampler: Sampler, split: Split) -> Path:
        """Exports the network to `<name>.onnx` in the run's folder."""
        path, rng = self.setup.out / f"{name}.onnx", np.random.default_rng(self.setup.seed)
        if self._trainer.accelerator.is_main_process:
            calibration, checks = (
                [seed.sample(sampler, split) for seed in sample_seeds(rng, count, validation=validation)]
                for count, validation in (
                    (self.count(CALIBRATION_SAMPLES, 10), False),
                    (self.count(CHECKED_SAMPLES, 50), True),
                )
            )
            made_by = provenance(self.setup.seed, self._data_digest, self._parent)
            in_torch, in_int8 = export(graph, path, calibration, checks, made_by)
            print(f"{path}: {in_int8:.1%} right in int8, {in_torch:.1%} in torch, {path.stat().st_size / 1e6:.2f} MB")
        self._trainer.accelerator.wait_for_everyone()
        return path
