"""How long and how fast one network is trained."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import torch

ADAM = partial(torch.optim.AdamW, betas=(0.9, 0.99), fused=True)
ADAM_FOR_GANS = partial(torch.optim.AdamW, betas=(0.5, 0.99), fused=True)
SGD = partial(torch.optim.SGD, momentum=0.9)
MAX_BATCH_GROWTH = 4  # a long run takes larger batches, which keep a GPU busy
TIMED_FIRST_BATCHES = 100  # of a timed run's first epoch, which measures its speed


@dataclass(frozen=True)
class Plan:
    name: str
    epochs: int
    epoch_samples: int
    batch: int
    learning_rate: float
    optimizer: Callable[..., torch.optim.Optimizer] = ADAM
    weight_decay: float = 0.03
    mines: bool = True  # replays the negatives that the network gets most wrong
    repeats: int = 1  # steps for each batch on a GPU, which outruns the samplers
    sampling_share: float = 0  # of the CPU's work, and so of its cores, that goes into making samples
    mixed_precision: bool = False  # on a CPU that has bfloat16; a single GPU always uses it
    keeps_last: bool = False  # where the validation loss does not say which epoch is best, as for a GAN
    metrics: tuple[str, ...] = ()  # what the network returns in further columns, after the loss
    time_share: float = 1  # of a timed run, for plans that follow each other
    seconds: float | None = None  # if given, each epoch after the first is sized to end the training in this time

    def scaled(self, length: float) -> "Plan":
        epochs = max(round(self.epochs * math.sqrt(min(length, 1))), 2)
        batch = self.batch * min(max(int(length), 1), MAX_BATCH_GROWTH)
        batches = max(round(self.epochs * self.epoch_samples * length / epochs / batch), 1)
        return replace(self, epochs=epochs, epoch_samples=batches * batch, batch=batch)

    def timed(self, seconds: float) -> "Plan":
        batch = self.batch * MAX_BATCH_GROWTH
        return replace(self, batch=batch, epoch_samples=TIMED_FIRST_BATCHES * batch, seconds=seconds * self.time_share)

    @property
    def patience(self) -> int:
        """Epochs without a gain before training stops. Long, as most of the gain comes when the rate has fallen."""
        return self.epochs if self.keeps_last or self.seconds else max(self.epochs // 2, 3)
