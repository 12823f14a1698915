"""Spreads work on many files over all cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

Worker = TypeVar("Worker")
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

JOBS_AHEAD = 256  # so that one long video holds up no other core, and a million files take no more memory


def map_in_order(
    job: Callable[[Worker, Item], Outcome], items: Sequence[Item], new_worker: Callable[[], Worker]
) -> Iterator[Outcome]:
    """`job(worker, item)` for each item, with a progress bar on a terminal. Each thread makes its own worker.

    Threads are enough, since decoding and the networks release Python's lock.
    """
    local = threading.local()

    def run(item: Item) -> Outcome:
        if not hasattr(local, "worker"):
            local.worker = new_worker()
        return job(local.worker, item)

    pool = ThreadPoolExecutor(os.cpu_count())
    submitted = (pool.submit(run, item) for item in items)
    try:
        ahead = deque(islice(submitted, JOBS_AHEAD))
        for _ in tqdm(items, unit="file", leave=False, disable=None):
            ahead.extend(islice(submitted, 1))
            yield ahead.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
