"""How much one reading takes in. Every limit is far above a corpus of a million articles."""

from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from newsloom.errors import NewsloomError

MAX_FILE_BYTES = 4_000_000_000
MAX_UNPACKED_BYTES = 8_000_000_000
# Text shrinks to a quarter or so, and a hundred copies of one story to a hundredth.
MAX_PACKING_RATIO = 300
RATIO_APPLIES_FROM_BYTES = 100_000_000
MAX_ARCHIVE_DEPTH = 3
MAX_FILES = 2_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
MAX_ARTICLE_CHARACTERS = 2_000_000


class LimitError(NewsloomError):
    """Input past a stated limit. It stops the whole reading, where a bad file is only skipped."""


@contextmanager
def within_memory() -> Iterator[None]:
    """The computer's memory is a limit too, and gets a message like the others."""
    try:
        yield
    except MemoryError:
        raise LimitError(
            "This is too much text for the computer's free memory. "
            "Close other programs, or load a part of it at a time."
        ) from None


def check_room(needed: int, name: str) -> None:
    """Refuse what would take more bytes than are free in memory, before it is read or unpacked."""
    if needed > (free := psutil.virtual_memory().available):
        raise LimitError(
            f"Reading {name} needs at least {needed / 1e9:,.1f} GB of memory, and "
            f"{free / 1e9:,.1f} GB is free. Close other programs, or save it as several "
            "smaller files, which are read one at a time."
        )


def check(found: int, limit: int, unit: str, name: str) -> None:
    """Refuse `name` if it holds more than `limit` of something."""
    if found > limit:
        raise LimitError(
            f"{name} has more than {limit:,} {unit}, which is the limit. "
            "Load a part of it at a time."
        )


def check_shape(rows: int, columns: int, name: str) -> None:
    """Refuse a table that is too long, too wide or too large, before it is built."""
    check(rows, MAX_ROWS, "rows", name)
    check(columns, MAX_COLUMNS, "columns", name)
    check(rows * columns, MAX_CELLS, "cells", name)


def check_unpacked(unpacked: int, packed: int, name: str) -> None:
    """Refuse an archive that unpacks to too much, or to far more than any text would."""
    check(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked", name)
    if unpacked > max(RATIO_APPLIES_FROM_BYTES, MAX_PACKING_RATIO * packed):
        raise LimitError(
            f"{name} unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself and load what is inside."
        )
