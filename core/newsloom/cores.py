"""Sharing Python's own work, such as reading texts, among the cores. Threads cannot do that."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import psutil

from newsloom.memory import give_back

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# A process takes about a second to start and 200 MB to keep, so a few batches are not worth one.
_FEWEST_BATCHES = 4
_MOST_PROCESSES = 4
_IDLE_SECONDS = 3


def on_every_core(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """`map(work, batches)`. Only a few batches are in memory at a time."""
    batches = iter(batches)
    first = list(islice(batches, _FEWEST_BATCHES))
    if len(first) < _FEWEST_BATCHES:
        yield from map(work, first)
        return

    give_back()
    from joblib import Parallel, cpu_count, delayed

    yield from Parallel(
        min(cpu_count(), _MOST_PROCESSES),
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
        idle_worker_timeout=_IDLE_SECONDS,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )(map(delayed(work), chain(first, batches)))


def _end_with(parent: int) -> None:
    def watch() -> None:
        psutil.Process(parent).wait()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
