"""The training loop: epochs of seeded samples, mined negatives, early stopping, and a checkpoint to resume from."""

import copy
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from matplotlib.figure import Figure
from torch import nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from handcue.inference.errors import HandcueError
from handcue.inference.io.files import replacing
from handcue.training.samplers.samples import Sample

Corpus = Any  # whatever the plan's sampler draws from
Sampler = Callable[[Corpus, np.random.Generator, bool], Sample]
SampleSeed = tuple[int, bool]  # a sample's seed, and whether it is a negative

CANDIDATES, KEPT = 0.12, 0.015  # negatives tried and kept in each epoch, as shares of its samples
REMEMBERED_EPOCHS = 3
MAX_CHECKS = 5000
REPEATED_FROM = 200  # batches
ADAM = partial(torch.optim.AdamW, betas=(0.9, 0.99), fused=True)
ADAM_FOR_GANS = partial(torch.optim.AdamW, betas=(0.5, 0.99), fused=True)


@dataclass(frozen=True)
class Plan:
    name: str
    sampler: Sampler
    epochs: int
    epoch_samples: int
    batch: int
    learning_rate: float
    optimizer: Callable[..., torch.optim.Optimizer] = ADAM
    weight_decay: float = 0.03
    mines: bool = True
    repeats: int = 1  # steps for each batch that is made: a GPU outruns the samplers
    adversarial: bool = False  # its loss does not say which epoch is best, so the last is kept
    metrics: tuple[str, ...] = ()  # what the network returns in further columns, after the loss

    def scaled(self, length: float) -> "Plan":
        """A longer run takes larger batches, which keep a GPU busy."""
        epochs, batch = max(round(self.epochs * math.sqrt(min(length, 1))), 2), self.batch * min(max(int(length), 1), 4)
        batches = max(round(self.epochs * self.epoch_samples * length / epochs / batch), 1)
        return replace(self, epochs=epochs, epoch_samples=batches * batch, batch=batch)

    @property
    def patience(self) -> int:
        return max(self.epochs // 2, 3)  # long, as most of the gain comes when the rate has fallen


@dataclass
class Progress:
    """What a checkpoint holds beside the weights."""

    losses: list[tuple[float, float]] = field(default_factory=list)  # training and validation, for each epoch
    metrics: list[list[float]] = field(default_factory=list)  # the plan's, on validation
    mined: list[int] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def epochs_since_best(self) -> int:
        return int(np.argmin([validation for _, validation in self.losses[::-1]])) if self.losses else 0


class Samples(Dataset[Sample]):
    def __init__(self, sampler: Sampler, corpus: Corpus, sample_seeds: list[SampleSeed]) -> None:
        self._sampler, self._corpus, self._seeds = sampler, corpus, sample_seeds

    def __len__(self) -> int:
        return len(self._seeds)

    def __getitem__(self, index: int) -> Sample:
        seed, negative = self._seeds[index]
        return self._sampler(self._corpus, np.random.default_rng(seed), negative)


def sample_seeds(rng: np.random.Generator, count: float, negative: bool = False) -> list[SampleSeed]:
    return [(seed, negative) for seed in rng.integers(2**62, size=math.ceil(count)).tolist()]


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


@dataclass
class Trainer:
    """Trains networks whose `forward` maps a batch to a loss for each sample."""

    folder: Path
    seed: int
    data_digest: str
    workers: int = 0

    def __post_init__(self) -> None:
        self.accelerator = Accelerator(cpu=not torch.cuda.is_available())

    def _batches(self, plan: Plan, corpus: Corpus, chosen: list[SampleSeed]) -> Any:
        """This process's share of the tickets."""
        samples = Samples(plan.sampler, corpus, chosen)
        size = max(plan.batch // self.accelerator.num_processes, 2)
        loader = DataLoader(samples, size, num_workers=self.workers, pin_memory=torch.cuda.is_available())
        return self.accelerator.prepare_data_loader(loader)

    @torch.no_grad()
    def _losses(self, network: nn.Module, plan: Plan, corpus: Corpus, chosen: list[SampleSeed]) -> np.ndarray:
        network.eval()
        losses = [self.accelerator.gather_for_metrics(network(batch)) for batch in self._batches(plan, corpus, chosen)]
        return torch.cat(losses).reshape(len(chosen), -1).cpu().numpy()

    def _mine(self, network: nn.Module, plan: Plan, corpus: Corpus, rng: np.random.Generator) -> list[int]:
        """The seeds of the negatives that the network gets most wrong."""
        tried = sample_seeds(rng, plan.epoch_samples * CANDIDATES, negative=True)
        worst_first = np.argsort(-self._losses(network, plan, corpus, tried)[:, 0])
        return [tried[index][0] for index in worst_first[: math.ceil(plan.epoch_samples * KEPT)]]

    def _epoch(
        self, network: nn.Module, optimizer: torch.optim.Optimizer, plan: Plan, batches: Any, epoch: int
    ) -> float:
        network.train()
        total = torch.zeros((), device=self.accelerator.device)
        quiet = None if self.accelerator.is_main_process else True
        steps, title = len(batches) * plan.repeats, f"{plan.name} {epoch + 1}/{plan.epochs}"
        repeated = _repeated(batches, plan.repeats, np.random.default_rng(epoch))
        for step, batch in enumerate(tqdm(repeated, title, steps, leave=False, disable=quiet)):
            done = (epoch + (step + 1) / steps) / plan.epochs
            for group in optimizer.param_groups:  # warm up, hold, then fall in a line
                group["lr"] = plan.learning_rate * min(done / 0.02, 1, (1.002 - done) / 0.8)
            loss = network(batch).reshape(-1, 1 + len(plan.metrics))[:, 0].mean()
            self.accelerator.backward(loss)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.detach()  # reading it here would make each step wait for a GPU
        return total.item() / steps

    def _prepared(self, network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
        for module in network.modules():
            if isinstance(module, nn.Conv2d):
                module.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        network.to(self.accelerator.device)
        learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
        decayed = {"params": [weight for weight in learned if weight.ndim > 1], "weight_decay": plan.weight_decay}
        return plan.optimizer([decayed, {"params": [bias for bias in learned if bias.ndim <= 1], "weight_decay": 0}])

    def fit(self, network: nn.Module, plan: Plan, training: Corpus, validation: Corpus) -> Progress:
        """Goes on from a checkpoint if there is one. Leaves the network on the CPU, as it was in its best epoch."""
        path, progress = self.folder / f"{plan.name}.pt", Progress()
        identity = [self.seed, self.data_digest, plan.epochs, plan.epoch_samples]
        optimizer = self._prepared(network, plan)
        if path.exists():
            saved = load_checkpoint(path)
            if saved["identity"] != identity:
                raise HandcueError(f"{path}: from a run with other data, seed or length; choose another --out folder")
            network.load_state_dict(saved["weights"])
            optimizer.load_state_dict(saved["optimizer"])
            progress = Progress(**saved["progress"])
            self.accelerator.print(f"{plan.name}: resuming after epoch {len(progress.losses)}", flush=True)
        shared, optimizer = self.accelerator.prepare(network, optimizer)
        checks = sample_seeds(np.random.default_rng(self.seed), min(plan.epoch_samples / 16, MAX_CHECKS))

        while (epoch := len(progress.losses)) < plan.epochs:
            if progress.epochs_since_best >= plan.patience and not plan.adversarial:
                break
            rng = np.random.default_rng([self.seed, epoch, *plan.name.encode()])
            if plan.mines and epoch >= plan.epochs / 4:
                fresh = self._mine(network, plan, training, rng)
                progress.mined = (progress.mined + fresh)[-REMEMBERED_EPOCHS * len(fresh) :]
            chosen = [(seed, True) for seed in progress.mined] + sample_seeds(
                rng, plan.epoch_samples - len(progress.mined)
            )
            batches = self._batches(plan, training, [chosen[index] for index in rng.permutation(len(chosen))])
            loss = self._epoch(shared, optimizer, plan, batches, epoch)
            checked, *metrics = self._losses(network, plan, validation, checks).mean(0).tolist()
            progress.losses.append((loss, checked))
            progress.metrics.append(metrics)
            if progress.epochs_since_best == 0 or plan.adversarial:
                progress.best_weights = copy.deepcopy(network.state_dict())
            if self.accelerator.is_main_process:
                state = {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}
                with replacing(path) as aside:
                    torch.save({**state, "identity": identity, "progress": vars(progress)}, aside)
                with replacing(path.with_suffix(".png")) as aside:
                    learning_curves(progress, plan).savefig(aside)
                print(f"{plan.name} {epoch + 1}/{plan.epochs}: loss {loss:.4f}, validation {checked:.4f}", flush=True)
        network.load_state_dict(progress.best_weights)
        network.cpu().eval()
        self.accelerator.free_memory()
        return progress


def load_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # unpickling can raise nearly anything
        raise HandcueError(f"{path}: not a checkpoint that can be read; delete it to start again") from error
