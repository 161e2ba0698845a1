"""Tables of records with named fields: from Parquet, a DataFrame, or any other reader."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.formats.document import Record
from newsloom.corpus.table import Table, cell_text, frame, joined, string_column
from newsloom.errors import NewsloomError

_BATCH_ROWS = 5_000
_MAX_NESTED_FIELDS = 40
_MAX_ARTICLE_FIELDS = 200
_MAX_SPREAD_DEPTH = 3


def read_parquet(name: str, data: bytes) -> Table:
    """The table in a Parquet file."""
    try:
        file = pq.ParquetFile(io.BytesIO(data))
        about = file.metadata
        limits.check_shape(about.num_rows, len(file.schema_arrow), name)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check_unpacked(size, len(data), name)
        return records_table(name, enumerate(_parquet_records(file, name), 1))
    except (pa.ArrowException, OSError) as error:
        raise NewsloomError(f"It cannot be read as Parquet: {error}") from None


def frame_table(name: str, given: pd.DataFrame) -> Table:
    """The table in a DataFrame. An index of dates, or with a name, is a column like any other."""
    has_header = not isinstance(given.columns, pd.RangeIndex)
    if isinstance(given.index, pd.DatetimeIndex) and given.index.name is None:
        given = given.rename_axis("date")
    if named := [level for level in given.index.names if level and level not in given.columns]:
        given = given.reset_index(named)
    limits.check_shape(*given.shape, name)
    columns = (
        string_column([cell_text(cell) for cell in cells.astype(object).where(cells.notna(), None)])
        for _, cells in given.items()
    )
    return Table(
        name, frame(map(str, given.columns), columns, range(1, len(given) + 1)), has_header
    )


def records_table(name: str, records: Iterable[tuple[int, Any]]) -> Table:
    """The table of numbered records. A bare string is a text, and an exception a row's fault."""
    skipped: list[tuple[int, str]] = []
    rows: list[int] = []

    def usable() -> Iterator[Record]:
        for row, record in records:
            if isinstance(record, dict) or (isinstance(record, str) and not is_number(record)):
                rows.append(row)
                yield {"text": record} if isinstance(record, str) else record
            else:
                skipped.append((row, str(record) if isinstance(record, Exception) else "no record"))

    fields: dict[str, list[pd.Series]] = {}
    stream = usable()
    while batch := list(islice(stream, _BATCH_ROWS)):
        before = len(rows) - len(batch)
        found = {}
        for field, cells in _spread(batch, name):
            found[field] = string_column(cells)
            if field not in fields:
                fields[field] = [string_column([""] * before)]
            limits.check_shape(len(rows), len(fields), name)
        blank = string_column([""] * len(batch))
        for field, parts in fields.items():
            parts.append(found.get(field, blank))
        batch.clear()  # or it would be held while the next is read
    limits.check(len(rows) + len(skipped), limits.MAX_ROWS, "rows", name)
    whole = map(joined, fields.values())
    return Table(name, frame(fields, whole, rows), skipped=skipped)


def _spread(
    records: Sequence[Record], name: str, depth: int = 0
) -> Iterator[tuple[str, Iterable[str]]]:
    """Each field's cells. A nested record of a few fields becomes columns like "source.name"."""
    fields = dict.fromkeys(chain.from_iterable(records))
    limits.check(len(fields), limits.MAX_COLUMNS, "columns", name)
    for field in fields:
        values: list[Any] = [record.get(field) for record in records]
        types = set(map(type, values))
        if list in types and types <= {list, dict, type(None)} and _mostly_lone_records(values):
            values = [_merged(value) for value in values]
            types = set(map(type, values))
        if types == {str}:
            yield field, values
        elif (
            types - {type(None)} == {dict}
            and depth < _MAX_SPREAD_DEPTH
            and _is_record(set(chain.from_iterable(filter(None, values))))
        ):
            for inner, cells in _spread([value or {} for value in values], name, depth + 1):
                yield f"{field}.{inner}", cells
        else:
            yield field, map(cell_text, values)


def _is_record(keys: set[str]) -> bool:
    """Whether nested keys are a record's fields. Many keys are data, unless one names a text."""
    has_text = any(is_named(key, "text", "title", exactly=True) for key in keys)
    return len(keys) <= (_MAX_ARTICLE_FIELDS if has_text else _MAX_NESTED_FIELDS)


def _mostly_lone_records(values: list[Any]) -> bool:
    """Whether a field holds lists of records, most of them lists of one."""
    lists = [value if isinstance(value, list) else [value] for value in values if value]
    are_records = all(isinstance(item, dict) for items in lists for item in items)
    return are_records and 2 * sum(len(items) == 1 for items in lists) > len(lists)


def _merged(value: Any) -> Record | None:
    """A list of records as one, in which a field lists their values."""
    if not isinstance(value, list) or len(value) == 1:
        return (value[0] if isinstance(value, list) else value) or None
    keys = dict.fromkeys(chain.from_iterable(value))
    return {key: [item[key] for item in value if key in item] for key in keys} or None


def _parquet_records(file: pq.ParquetFile, name: str) -> Iterator[Record]:
    # A repeated string is stored once, so the file's own sizes understate what it holds.
    size = 0
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    for batch in file.iter_batches(batch_size=500, columns=columns):
        size += batch.nbytes
        limits.check(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", name)
        yield from batch.to_pylist()
