"""A file's cells as text, before any column has been given a meaning."""

import datetime
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd
import pyarrow as pa

from newsloom.corpus.long_texts import as_column, sizes
from newsloom.corpus.options import Columns
from newsloom.corpus.spool import spooled

PART_CELLS = 2000  # Making or cleaning a column copies it several times, so it is done in parts.


@dataclass
class Table:
    """Named columns of strings, "" where a cell is empty.

    The index of `cells` holds the rows' numbers in the file, from 1. `skipped` lists by number
    the rows that are no part of the table, with the reason. A table gathered from files of one
    article each has their names in `files`, the name of row 1 first. `hints` are the
    command-line options that would change what `notes` tell of. `parts` is given where the
    format settles which column is which, and `doubts` say why the file may hold other articles
    than its rows.
    """

    name: str
    cells: pd.DataFrame
    has_header: bool = True
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    skipped: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    parts: Columns | None = None
    doubts: list[str] = field(default_factory=list)
    unit: str = "row"

    @property
    def columns(self) -> list[str]:
        """The column names: none is blank, and none is repeated."""
        return list(self.cells.columns)

    @property
    def rows(self) -> list[int]:
        """The rows' numbers in the file."""
        return self.cells.index.tolist()

    def place(self, row: int) -> str:
        """Where the user finds a row."""
        return self.files[row - 1] if self.files else f"{self.unit} {row}"

    def row_keys(self, rows: Iterable[int]) -> list[str]:
        """A name for each row that stays the same when the files are read with other options."""
        if self.files and len(set(self.files)) == len(self.files):
            return [self.files[row - 1] for row in rows]
        return [f"{self.name}:{row}" for row in rows]

    def ids(self, column: str) -> pd.Series:
        """A column as ids. Whole numbers lose the ".0" that pandas gives a column with gaps."""
        return self.cells[column].str.replace(r"^(\d+)\.0$", r"\1", regex=True)

    def sample(self, column: str, size: int = 200) -> list[str]:
        """Some of a column's filled cells, from top to bottom."""
        cells = self.cells[column]
        [positions] = sizes(cells).nonzero()
        return cells.iloc[positions[:: max(1, math.ceil(len(positions) / size))]].tolist()


def storable(text: str) -> str:
    """`text` with any half of a surrogate pair, which UTF-8 cannot hold, replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet would show it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime.date() | datetime.time():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes():
            return value.decode(errors="replace")
        case list() if not any(isinstance(item, dict | list) for item in value):
            return ", ".join(map(cell_text, value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def string_column(cells: Iterable[str]) -> pd.Series:
    """Cells as a compact column, without the spaces around them."""
    stream = iter(cells)
    parts = [_stripped(part) for part in iter(lambda: list(islice(stream, PART_CELLS)), [])]
    return joined(parts or [_stripped([])])


def joined(parts: Sequence[pd.Series]) -> pd.Series:
    """Columns of strings end to end, with nothing copied."""
    return as_column(pa.array(pd.concat(parts, ignore_index=True)))


def _stripped(cells: list[str]) -> pd.Series:
    try:
        column = pd.Series(cells, dtype="str")
    except UnicodeEncodeError:
        column = pd.Series([storable(cell) for cell in cells], dtype="str")
    return spooled(column.str.strip())


def unique_names(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """Name blank columns by position, and number those that repeat in any letter case."""
    taken = set(reserved)
    result = []
    for position, written in enumerate(names, 1):
        name = stem = " ".join(storable(written).split())[:200] or f"column {position}"
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name.casefold())
        result.append(name)
    return result


def frame(names: Iterable[str], columns: Iterable[pd.Series], rows: Sequence[int]) -> pd.DataFrame:
    """The cells of a `Table`."""
    cells = pd.DataFrame(dict(zip(unique_names(names), columns, strict=True)))
    return cells.set_axis(pd.Index(list(rows), dtype="int64")) if len(cells.columns) else cells
