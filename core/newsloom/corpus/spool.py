"""What a large reading has got so far waits in temporary files, which have no name and stay
private, so that memory need not hold it.
"""

import marshal
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from newsloom.corpus.limits import LimitError
from newsloom.corpus.long_texts import WORTH_A_FILE, as_column, map_columns, sizes, write_columns
from newsloom.memory import CAN_MAP

T = TypeVar("T")

_BLOCK = 1024  # items


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LimitError(
            f"Reading this much text needs room in {tempfile.gettempdir()} ({error.strerror}). "
            "Free some space there, or name another folder in the variable TMPDIR."
        ) from None


def spooled(texts: pd.Series) -> pd.Series:
    """The same strings, on disk if there are many."""
    if not CAN_MAP or sizes(texts).sum() < WORTH_A_FILE:
        return texts
    with _room(), tempfile.NamedTemporaryFile(prefix="newsloom-") as file:
        write_columns(Path(file.name), ["text"], [texts.to_frame("text")])
        return as_column(map_columns(Path(file.name))["text"], texts.index)


class Spool(Sequence[T]):
    """A list of lines or of rows of cells, on disk. It is quick to read in order."""

    def __init__(self, items: Iterable[T]) -> None:
        self._ends, self._length = [0], 0
        self._open: tuple[int, list[T]] = (-1, [])
        stream = iter(items)
        with _room():
            self._file = tempfile.TemporaryFile(prefix="newsloom-")  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            while block := list(islice(stream, _BLOCK)):
                self._ends.append(self._ends[-1] + self._file.write(marshal.dumps(block)))
                self._length += len(block)
            self._file.flush()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(map(self._block, range(len(self._ends) - 1)))

    def __getitem__(self, at: Any) -> Any:
        chosen = range(self._length)[at]
        if isinstance(chosen, range):
            return [self[own] for own in chosen]
        return self._block(chosen // _BLOCK)[chosen % _BLOCK]

    def _block(self, number: int) -> list[T]:
        if self._open[0] != number:
            start, end = self._ends[number : number + 2]
            self._file.seek(start)
            self._open = (number, marshal.loads(self._file.read(end - start)))
        return self._open[1]
