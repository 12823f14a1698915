"""Shares the CPU's cores between torch's threads and worker processes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from handcue.training.parallel import CAN_FORK

MAX_DEFAULT_WORKERS = 4  # each takes memory


def default_workers(share: float) -> int:
    """That share of the cores that torch may use. None without fork, where each worker would copy the data."""
    return min(round(share * torch.get_num_threads()), MAX_DEFAULT_WORKERS) if CAN_FORK else 0


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
