"""The training loop: epochs of seeded samples, mined negatives, early stopping, and a checkpoint to resume from."""

import copy
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from matplotlib.figure import Figure
from torch import nn
from torch.optim.lr_scheduler import LambdaLR
from tqdm import tqdm

from handcue.inference.errors import HandcueError
from handcue.inference.io.files import replacing
from handcue.training.engine.batches import BatchLoader, Sampler, SampleSeed, Split, sample_seeds
from handcue.training.engine.plan import Plan
from handcue.training.engine.step import GraphedStep, MixedPrecisionStep, Step

CANDIDATES, KEPT = 0.12, 0.015  # negatives tried and kept in each epoch, as shares of its samples
MISLABELLED = 0.005  # share of those tried, the very worst, that are more likely wrong labels than hard cases
REMEMBERED_EPOCHS = 3  # for which a mined negative is replayed
MAX_CHECKS = 5000  # validation samples
REPEATED_FROM = 200  # recent batches
WARM_UP, DECAY = 0.04, 0.8  # shares of the training, at its start and at its end


@dataclass
class Progress:
    """What a checkpoint holds beside the weights."""

    losses: list[tuple[float, float]] = field(default_factory=list)  # training and validation, for each epoch
    metrics: list[list[float]] = field(default_factory=list)  # the plan's, on validation
    costs: list[tuple[int, float]] = field(default_factory=list)  # samples and seconds, for each epoch
    mined: list[list[int]] = field(default_factory=list)  # seeds, for each of the last epochs
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def epochs_since_best(self) -> int:
        return int(np.argmin([validation for _, validation in self.losses[::-1]])) if self.losses else 0

    def next_samples(self, plan: Plan) -> float:
        if plan.seconds is None or not self.costs:
            return plan.epoch_samples
        (samples, seconds), spent = self.costs[-1], sum(seconds for _, seconds in self.costs)
        return samples / seconds * (plan.seconds - spent) / (plan.epochs - len(self.costs))


def _repeated(batches: Iterable[Any], times: int, rng: np.random.Generator) -> Iterator[Any]:
    """Each batch, followed by recent ones."""
    recent: deque[Any] = deque(maxlen=REPEATED_FROM if times > 1 else 1)
    for batch in batches:
        recent.append(batch)
        yield batch
        yield from (recent[number] for number in rng.integers(len(recent), size=times - 1))


def learning_curves(progress: Progress, plan: Plan) -> Figure:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes, epochs = figure.subplots(), range(1, len(progress.losses) + 1)
    axes.plot(epochs, progress.losses, marker=".", label=["training loss", "validation loss"])
    for name, values in zip(plan.metrics, zip(*progress.metrics, strict=True), strict=False):
        axes.plot(epochs, values, marker=".", linestyle=":", label=name)
    axes.set(title=plan.name, xlabel="epoch", yscale="log")
    axes.legend()
    return figure


def load_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # unpickling can raise nearly anything
        raise HandcueError(f"{path}: not a checkpoint that can be read; delete it to start again") from error


@dataclass
class Trainer:
    """Trains networks whose `forward` maps a batch to a loss for each sample."""

    folder: Path
    seed: int
    identity: str  # of the data and the starting weights: a checkpoint of others is not resumed

    def __post_init__(self) -> None:
        self.accelerator = Accelerator(cpu=not torch.cuda.is_available())
        self.identity = " ".join(gather_object([self.identity]))  # of every shard

    def fit(self, network: nn.Module, plan: Plan, sampler: Sampler, split: Split, workers: int) -> Progress:
        """Goes on from a checkpoint if there is one. Leaves the network on the CPU, as it was in its best epoch."""
        optimizer = self._optimizer(network, plan)
        progress = self._resume(network, optimizer, plan)
        step = self._step(network, plan)
        loader = BatchLoader(sampler, split, plan.batch, workers, self.accelerator)
        check_count = loader.whole(min(plan.epoch_samples / 16, MAX_CHECKS))
        checks = sample_seeds(np.random.default_rng(self.seed), check_count, validation=True)

        while (epoch := len(progress.losses)) < plan.epochs and progress.epochs_since_best < plan.patience:
            started, rng = time.monotonic(), np.random.default_rng([self.seed, epoch, *plan.name.encode()])
            torch.manual_seed(int(rng.integers(2**62)))
            count = loader.whole(progress.next_samples(plan))
            if plan.mines and epoch >= plan.epochs / 4:
                progress.mined = [*progress.mined, self._mine(network, loader, count, rng)][-REMEMBERED_EPOCHS:]
            network.train()
            loss = self._epoch(step, optimizer, plan, loader, self._seeds(progress, count, rng), epoch)
            checked, *metrics = self._losses(network, loader, checks).mean(0).tolist()
            seconds = torch.tensor(time.monotonic() - started, device=self.accelerator.device)
            progress.losses.append((loss, checked))
            progress.metrics.append(metrics)
            progress.costs.append((count, self.accelerator.reduce(seconds, "mean").item()))
            if progress.epochs_since_best == 0 or plan.keeps_last:
                progress.best_weights = copy.deepcopy(network.state_dict())
            if self.accelerator.is_main_process:
                self._save(network, optimizer, plan, progress)
        network.load_state_dict(progress.best_weights)
        network.zero_grad()
        network.cpu().eval()
        self.accelerator.free_memory()
        return progress

    def _step(self, network: nn.Module, plan: Plan) -> Step:
        device = self.accelerator.device.type
        if device == "cuda" and self.accelerator.num_processes == 1:
            return GraphedStep(network)
        is_mixed = plan.mixed_precision and device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
        return (MixedPrecisionStep if is_mixed else Step)(self.accelerator.prepare(network))

    def _seeds(self, progress: Progress, count: int, rng: np.random.Generator) -> list[SampleSeed]:
        """Shuffled. A mined seed stays with its process, as it means another sample in another shard."""
        shards = self.accelerator.num_processes
        mined = [SampleSeed(seed, negative=True) for seeds in progress.mined for seed in seeds]
        mined = mined[: count // shards // 2 * shards]
        seeds = mined + sample_seeds(rng, count - len(mined))
        return [seeds[index] for index in rng.permutation(np.arange(count).reshape(-1, shards)).ravel()]

    def _optimizer(self, network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
        for module in network.modules():
            if isinstance(module, nn.Conv2d):
                module.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        network.to(self.accelerator.device)
        learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
        decayed = {"params": [weight for weight in learned if weight.ndim > 1], "weight_decay": plan.weight_decay}
        plain = {"params": [bias for bias in learned if bias.ndim <= 1], "weight_decay": 0}
        return plan.optimizer([decayed, plain], lr=plan.learning_rate)

    def _identity(self, plan: Plan) -> list[object]:
        lengths = plan.epochs, plan.epoch_samples, plan.batch, plan.repeats, plan.seconds
        return [self.seed, self.identity, *lengths, plan.learning_rate, plan.weight_decay, plan.mines]

    def _resume(self, network: nn.Module, optimizer: torch.optim.Optimizer, plan: Plan) -> Progress:
        if not (path := self.folder / f"{plan.name}.pt").exists():
            return Progress()
        saved = load_checkpoint(path)
        if saved["identity"] != self._identity(plan):
            raise HandcueError(f"{path}: from a run with other data, options or plans; choose another --out folder")
        network.load_state_dict(saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        self.accelerator.print(f"{plan.name}: resuming after epoch {len(saved['progress']['losses'])}", flush=True)
        return Progress(**saved["progress"])

    def _save(self, network: nn.Module, optimizer: torch.optim.Optimizer, plan: Plan, progress: Progress) -> None:
        state = {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}
        with replacing(self.folder / f"{plan.name}.pt") as aside:
            torch.save({**state, "identity": self._identity(plan), "progress": vars(progress)}, aside)
        with replacing(self.folder / f"{plan.name}.png") as aside:
            learning_curves(progress, plan).savefig(aside)
        (loss, checked), (samples, seconds) = progress.losses[-1], progress.costs[-1]
        title = f"{plan.name} {len(progress.losses)}/{plan.epochs}"
        print(f"{title}: loss {loss:.4f}, validation {checked:.4f}, {samples:,} samples in {seconds:.0f} s", flush=True)

    @torch.no_grad()
    def _losses(self, network: nn.Module, loader: BatchLoader, seeds: list[SampleSeed]) -> np.ndarray:
        network.eval()
        own = torch.cat([network(batch) for batch in loader(seeds)])
        return self.accelerator.gather(own[None]).transpose(0, 1).reshape(len(seeds), -1).cpu().numpy()

    def _mine(self, network: nn.Module, loader: BatchLoader, samples: int, rng: np.random.Generator) -> list[int]:
        """The seeds of the negatives that the network gets most wrong."""
        tried = sample_seeds(rng, loader.whole(samples * CANDIDATES), negative=True)
        shards = self.accelerator.num_processes
        losses = self._losses(network, loader, tried)[:, 0].reshape(-1, shards)
        worst_first = (np.argsort(-losses, axis=0) * shards + np.arange(shards))[int(len(losses) * MISLABELLED) :]
        return [tried[index].seed for index in worst_first[: math.ceil(samples * KEPT / shards)].ravel()]

    def _epoch(
        self,
        step: Step,
        optimizer: torch.optim.Optimizer,
        plan: Plan,
        loader: BatchLoader,
        seeds: list[SampleSeed],
        epoch: int,
    ) -> float:
        repeats = plan.repeats if self.accelerator.device.type == "cuda" else 1
        steps, total = len(seeds) // loader.batch * repeats, torch.zeros((), device=self.accelerator.device)

        def rate(number: int) -> float:
            done = (epoch + (number + 0.5) / steps) / plan.epochs
            return max(min(done / WARM_UP, 1, (1 - done) / DECAY), 0)

        scheduler, quiet = LambdaLR(optimizer, rate), None if self.accelerator.is_main_process else True
        batches = _repeated(loader(seeds), repeats, np.random.default_rng(epoch))
        for batch in tqdm(batches, f"{plan.name} {epoch + 1}/{plan.epochs}", steps, leave=False, disable=quiet):
            total += step(batch)  # reading it here would make each step wait for the GPU
            optimizer.step()
            scheduler.step()
        return total.item() / steps
