"""Columns of text that stay on disk, and are used like any other column of strings."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsloom.arrays import Ints
from newsloom.memory import let_go, mapped

LONG_COLUMNS = ["text", "original_text"]
WORTH_A_FILE = 1_000_000  # bytes
_STR = pd.StringDtype("pyarrow", np.nan)
# Slicing out a run of rows takes as long as copying this many bytes.
_BYTES_A_SLICE = 4_000
# Runs shorter than this on average are copied together, since many small chunks are slow to use.
_SHORT_RUN = 64_000
_RUNS_A_CHUNK = 1_000


class LongTexts(pd.arrays.ArrowStringArray):
    """Strings in many chunks. To take a few, Arrow would first copy them all into one."""

    def take(self, indices: Any, allow_fill: bool = False, fill_value: Any = None) -> "LongTexts":
        rows, whole = np.asarray(indices, np.int64), pa.array(self)
        if not len(rows):
            return _long(pa.array([], whole.type))
        starts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
        is_plain = rows.min() >= 0 and rows.max() < len(self)
        if not is_plain or len(starts) * _BYTES_A_SLICE > whole.nbytes:
            taken: LongTexts = super().take(indices, allow_fill, fill_value)  # type: ignore[call-arg]
        else:
            whole = pa.chunked_array(whole)
            runs = map(
                whole.slice, rows[starts].tolist(), np.diff(starts, append=len(rows)).tolist()
            )
            parts = pa.chunked_array([chunk for run in runs for chunk in run.chunks], whole.type)
            is_scattered = parts.nbytes < len(starts) * _SHORT_RUN
            taken = _long(_gathered(parts.chunks) if is_scattered else parts)
        let_go()
        return taken


def _gathered(parts: list[pa.Array]) -> pa.ChunkedArray:
    chunks = []
    for start in range(0, len(parts), _RUNS_A_CHUNK):
        chunks.append(pa.concat_arrays(parts[start : start + _RUNS_A_CHUNK]))
        let_go()
    return pa.chunked_array(chunks)


def _long(strings: pa.Array | pa.ChunkedArray) -> LongTexts:
    return LongTexts(strings, dtype=_STR)  # type: ignore[call-arg]


def as_column(strings: pa.Array | pa.ChunkedArray, index: pd.Index | None = None) -> pd.Series:
    return pd.Series(_long(strings), index, copy=False)


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Tables of articles end to end, with their long texts left where they are."""
    rows = pd.concat(tables, ignore_index=True)
    return rows.assign(**{name: as_column(pa.array(rows[name])) for name in LONG_COLUMNS})


def sizes(texts: pd.Series) -> Ints:
    """Each text's length in bytes, which is known without reading it."""
    strings = pa.array(texts, pa.large_string(), from_pandas=True)
    return np.asarray(pc.binary_length(strings).fill_null(0), np.int64)


def encoded(texts: pd.Series) -> list[bytes]:
    """The texts in UTF-8, as they are held. That is several times quicker than making strings."""
    return list(pa.array(texts).cast(pa.large_binary()).to_pylist())


def write_columns(path: Path, names: list[str], batches: Iterable[pd.DataFrame]) -> None:
    """Some columns of strings, in a file for `map_columns`."""
    schema = pa.schema(dict.fromkeys(names, pa.large_string()))
    with path.open("wb") as file, pa.ipc.new_file(file, schema) as writer:
        for batch in batches:
            writer.write(pa.table([pa.array(batch[name]) for name in names], schema=schema))


def map_columns(path: Path) -> pa.Table:
    """Arrow follows the places of the strings without looking, so those are checked."""
    table = pa.ipc.open_file(mapped(path)).read_all()
    for column in table.columns:
        for chunk in column.chunks:
            chunk.view(pa.large_binary()).validate(full=True)
    let_go()
    return table
