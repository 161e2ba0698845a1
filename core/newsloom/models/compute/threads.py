"""Share array work among the cores.

BLAS threads spin while they wait, which starves the Numba kernels that run between matrix
products. So training pins BLAS to one thread and splits both kinds of work here. Work is always
cut into the same pieces, so a result does not depend on which thread took which piece.
"""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

from newsloom.arrays import Floats

THREADS = min(os.cpu_count() or 1, 4)
# Below this many multiplications, waking a thread costs more than it saves.
_WORTH_SHARING = 6_000_000
_blas = Lock()
_holds_blas = ContextVar("holds_blas", default=False)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child does not inherit its parent's threads."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="newsloom")


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the libraries is slow, and only an import can bring a new one."""
    return ThreadpoolController()


@contextmanager
def own_threads() -> Iterator[None]:
    """Keep BLAS and OpenMP on the calling thread.

    BLAS has one setting for the whole process, so one thread at a time holds it, and puts it back.
    A second would take the first's limit for the original. It takes over at its next `share`.
    """
    if _holds_blas.get():
        yield
        return
    libraries = _controller(len(sys.modules))
    with ExitStack() as held:
        if _blas.acquire(blocking=False):
            held.callback(_blas.release)
            held.callback(_holds_blas.reset, _holds_blas.set(True))
        else:
            libraries = libraries.select(user_api="openmp")
        with libraries.limit(limits=1):
            yield


def share(work: Callable[[int, int], object], size: int, cost: float) -> None:
    """Call `work(start, stop)` over `range(size)`; `cost` is its rough count of multiplications."""
    if cost < _WORTH_SHARING:
        work(0, size)
        return
    edges = [size * piece // THREADS for piece in range(THREADS + 1)]
    pool = _pool(os.getpid())
    with own_threads():
        others = [pool.submit(work, edges[i], edges[i + 1]) for i in range(1, THREADS)]
        work(edges[0], edges[1])
        for other in others:
            other.result()


def matmul(left: Floats, right: Floats) -> Floats:
    """`left @ right`, split along the result's longer side."""
    rows, columns = left.shape[0], right.shape[1]
    out = np.empty((rows, columns), left.dtype)
    cost = left.size * columns / 4
    if rows >= columns:
        share(lambda a, b: np.matmul(left[a:b], right, out=out[a:b]), rows, cost)
    else:
        share(lambda a, b: np.matmul(left, right[:, a:b], out=out[:, a:b]), columns, cost)
    return out
