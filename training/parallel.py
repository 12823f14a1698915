"""Spreads work over forked processes, which share the data in memory and need no copy of it."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import Any, TypeVar

from handcue.inference.errors import HandcueError

T = TypeVar("T")
R = TypeVar("R")

CAN_FORK = sys.platform == "linux"
MAX_CHUNK = 100  # values that a process takes at once

_job: tuple[Callable[[Any], Any], Sequence[Any]]


def _apply(index: int) -> Any:
    return _job[0](_job[1][index])


def _end_with_parent() -> None:
    """Even if that is killed. A process left behind would keep the data's file on disk."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _become_worker() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the pool would take an exception for a result
    _end_with_parent()


def _run_job(job: Callable[[], object]) -> None:
    _end_with_parent()
    job()


def parallel_map(function: Callable[[T], R], values: Sequence[T], workers: int) -> Iterator[R]:
    """Only the results are pickled, so `function` may be a closure."""
    global _job
    if workers < 2 or not CAN_FORK:
        yield from map(function, values)
        return
    _job = function, values
    chunk = min(len(values) // (16 * workers) + 1, MAX_CHUNK)
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _become_worker) as pool:
            yield from pool.map(_apply, range(len(values)), chunksize=chunk)
    except BrokenProcessPool as error:
        raise HandcueError("a worker process was killed, perhaps for lack of memory; try --workers 0") from error


def side_by_side(jobs: dict[str, Callable[[], object]]) -> None:
    """Runs each job in a process of its own. One that fails does not stop the others."""
    context = multiprocessing.get_context("fork")
    processes = [context.Process(target=_run_job, args=(job,), name=name) for name, job in jobs.items()]
    try:
        for process in processes:
            process.start()
        for process in processes:
            process.join()
    finally:
        for process in filter(lambda process: process.is_alive(), processes):
            process.terminate()
    if failed := [process.name for process in processes if process.exitcode]:
        raise HandcueError(f"training failed for: {', '.join(failed)}")
