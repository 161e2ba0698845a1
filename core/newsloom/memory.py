"""Keeping the memory that a process holds close to what it uses."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa


def give_back() -> None:
    """Hand freed memory back to the system, after a step that used much of it.

    Otherwise Arrow's allocator and that of Linux's C library each keep theirs, and neither can use
    the other's. For long articles that is several times the size of the text.
    """
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the search for reference cycles, which slows work that makes many small objects."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
