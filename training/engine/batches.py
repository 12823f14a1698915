"""Turns seeds into batches. A sample is a function of its seed, so a run can be resumed and a hard sample replayed."""

import math
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from accelerate import Accelerator
from torch.utils.data import DataLoader, Dataset, default_collate

from handcue.training.models.networks import Batch
from handcue.training.samplers.samples import Sample

T = TypeVar("T")
Corpus = Any  # whatever the sampler draws from
Split = tuple[Corpus, Corpus]  # training and validation
Sampler = Callable[[Corpus, np.random.Generator, bool], Sample]  # the flag asks for a negative


class SampleSeed(NamedTuple):
    seed: int
    negative: bool = False
    validation: bool = False

    def sample(self, sampler: Sampler, split: Split) -> Sample:
        return sampler(split[self.validation], np.random.default_rng(self.seed), self.negative)


def sample_seeds(
    rng: np.random.Generator, count: float, negative: bool = False, validation: bool = False
) -> list[SampleSeed]:
    return [SampleSeed(seed, negative, validation) for seed in rng.integers(2**62, size=math.ceil(count)).tolist()]


def own_shard(values: list[T]) -> list[T]:
    """Under `torchrun`, each process takes every n-th file, and every n-th seed."""
    return values[int(os.environ.get("RANK", 0)) :: int(os.environ.get("WORLD_SIZE", 1))]


def is_first_process() -> bool:
    return own_shard([True]) == [True]


class _Batches(Dataset[Batch]):
    def __init__(self, sampler: Sampler, split: Split) -> None:
        self._sampler, self._split = sampler, split

    def __getitem__(self, seeds: list[tuple[int, bool, bool]]) -> Batch:
        return default_collate([SampleSeed(*seed).sample(self._sampler, self._split) for seed in seeds])


class BatchLoader:
    """Keeps its worker processes from one epoch to the next."""

    def __init__(self, sampler: Sampler, split: Split, batch: int, workers: int, accelerator: Accelerator) -> None:
        self._accelerator, self._own = accelerator, max(batch // accelerator.num_processes, 2)
        self.batch = self._own * accelerator.num_processes
        self._wanted: list[list[SampleSeed]] = []
        self._loader = DataLoader(
            _Batches(sampler, split),
            batch_size=None,
            sampler=self._wanted,
            num_workers=workers,
            persistent_workers=workers > 0,
            pin_memory=accelerator.device.type == "cuda",
            generator=torch.Generator(),  # or loading would draw from the generator of the network's dropout
        )

    def whole(self, count: float) -> int:
        """A number of samples, rounded up to whole batches."""
        return max(math.ceil(count / self.batch), 1) * self.batch

    def __call__(self, seeds: list[SampleSeed]) -> Iterator[Batch]:
        """This process's part of each batch, on its device."""
        own = own_shard(seeds)
        self._wanted[:] = [own[start : start + self._own] for start in range(0, len(own), self._own)]
        for batch in self._loader:
            yield {name: values.to(self._accelerator.device, non_blocking=True) for name, values in batch.items()}
