"""Sharing Python's own work, such as reading texts, among the cores. Threads cannot do that."""

import os
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

import psutil

from newsloom.collector import collect_seldom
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

    yield from _started(work, chain(first, batches))


@contextmanager
def aside(work: Callable[[Batch], object], batch: Batch) -> Iterator[None]:
    """Have another process do `work(batch)` meanwhile. Leaving the context waits for it."""
    results = _started(work, [batch])
    try:
        yield
        list(results)
    finally:
        with warnings.catch_warnings(action="ignore"):  # It warns of work that it gives up.
            results.close()


def _started(
    work: Callable[[Batch], Result], batches: Iterable[Batch]
) -> Generator[Result, None, None]:
    give_back()
    from joblib import Parallel, cpu_count, delayed

    # joblib replaces a process that has grown or stood idle, and says so. No work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    results: Generator[Result, None, None] = Parallel(
        min(cpu_count(), _MOST_PROCESSES),
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
        idle_worker_timeout=_IDLE_SECONDS,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )(map(delayed(work), batches))
    return results


def _end_with(parent: int) -> None:
    collect_seldom()

    def watch() -> None:
        psutil.Process(parent).wait()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
