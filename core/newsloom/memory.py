"""Keeping the memory that a process holds close to what it uses."""

import ctypes
import gc
import mmap
import os
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakSet

import pyarrow as pa

CAN_MAP = os.name == "posix"
"""Windows cannot delete a file while it is mapped, so there texts are held in memory."""

_C = ctypes.CDLL(None) if CAN_MAP else None
_HAS_TRIM = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"


@dataclass(eq=False)
class _Mapping:
    pages: pa.Buffer


_mappings = WeakSet[_Mapping]()
_listing = threading.Lock()


def mapped(path: Path) -> pa.Buffer:
    """A file's bytes, each page read when it is first used. The file may then be deleted."""
    with pa.memory_map(os.fsencode(path)) as file:
        own = _Mapping(file.read_buffer())
    with _listing:
        _mappings.add(own)
    return pa.foreign_buffer(own.pages.address, own.pages.size, base=own)


def let_go() -> None:
    """Drop the pages of `mapped` files from this process. They come back when they are used."""
    with _listing:
        held = [own.pages for own in _mappings]
    for pages in held:
        if _C:
            size = ctypes.c_size_t(pages.size)
            _C.madvise(ctypes.c_void_p(pages.address), size, mmap.MADV_DONTNEED)


def give_back() -> None:
    """Hand freed memory back to the system, after a step that used much of it.

    Otherwise Arrow's allocator and that of Linux's C library each keep theirs, and neither can use
    the other's. For long articles that is several times the size of the text.
    """
    let_go()
    pa.default_memory_pool().release_unused()
    if _C and _HAS_TRIM:
        _C.malloc_trim(0)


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
