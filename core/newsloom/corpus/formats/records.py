"""JSON, JSON Lines and Parquet: files whose rows are records with named fields."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.formats.grid import find_table
from newsloom.corpus.table import Table, cell_text, frame, string_column
from newsloom.errors import NewsloomError

Record = Mapping[str, Any]

_BATCH_ROWS = 20_000
_MAX_NESTED_FIELDS = 40
_MAX_SPREAD_DEPTH = 3
_MAX_WRAPPING = 6
# Numbers stay as they were written, so that a long id keeps every digit.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read_json(name: str, text: str, header: bool | None) -> Table | Record:
    """The table in JSON or JSON Lines, or the record if the file is one article."""
    start = len(text[:1000]) - len(text[:1000].lstrip())
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if not text.startswith("[", start) and '\n{"' in text:
            return _json_lines(name, text)
        raise NewsloomError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    if text[end : end + 1000].strip():
        if "\n" in text[start:end]:
            raise NewsloomError(
                "It holds several JSON values, each over several lines. "
                "Put them in one list, or each on a line of its own."
            )
        return _json_lines(name, text)
    if isinstance(value, dict):
        if "columns" in value and _is_list_of(value.get("data"), list):
            value, header = [value["columns"], *value["data"]], True
        elif (records := _unwrap(value)) is None:
            return value
        else:
            value = records
    if not isinstance(value, list):
        raise NewsloomError("It holds a single value, where a list of articles was expected.")
    if _is_list_of(value, list):
        return find_table(name, [[cell_text(cell) for cell in row] for row in value], header)
    return records_table(name, enumerate(value, 1))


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

    batches = []
    fields: dict[str, int] = {}
    stream = usable()
    while batch := list(islice(stream, _BATCH_ROWS)):
        columns = {}
        for field, cells in _spread(batch, name):
            columns[fields.setdefault(field, len(fields))] = string_column(cells)
            limits.check_shape(len(rows), len(fields), name)
        batches.append(pd.DataFrame(columns, index=pd.RangeIndex(len(batch))))
    limits.check(len(rows) + len(skipped), limits.MAX_ROWS, "rows", name)
    joined = pd.concat(batches or [pd.DataFrame()], ignore_index=True)
    whole = (joined[position].fillna("").astype("str") for position in fields.values())
    return Table(name, frame(fields, whole, rows), skipped=skipped)


def _spread(
    records: Sequence[Record], name: str, depth: int = 0
) -> Iterator[tuple[str, list[str]]]:
    """Each field's cells. A nested record of a few fields becomes columns like "source.name"."""
    fields = dict.fromkeys(chain.from_iterable(records))
    limits.check(len(fields), limits.MAX_COLUMNS, "columns", name)
    for field in fields:
        values: list[Any] = [record.get(field) for record in records]
        types = set(map(type, values))
        if types == {str}:
            yield field, values
        elif (
            types - {type(None)} == {dict}
            and depth < _MAX_SPREAD_DEPTH
            and len(set(chain.from_iterable(filter(None, values)))) <= _MAX_NESTED_FIELDS
        ):
            for inner, cells in _spread([value or {} for value in values], name, depth + 1):
                yield f"{field}.{inner}", cells
        else:
            yield field, [cell_text(value) for value in values]


def _parquet_records(file: pq.ParquetFile, name: str) -> Iterator[Record]:
    # A repeated string is stored once, so the file's own sizes understate what it holds.
    size = 0
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    for batch in file.iter_batches(batch_size=500, columns=columns):
        size += batch.nbytes
        limits.check(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", name)
        yield from batch.to_pylist()


def _json_lines(name: str, text: str) -> Table:
    def records() -> Iterator[tuple[int, Any]]:
        start = row = 0
        while start < len(text):
            end = text.find("\n", start) + 1 or len(text)
            line, start, row = text[start:end].strip("\ufeff \t\n,"), end, row + 1
            try:
                record, length = _DECODER.raw_decode(line)
            except json.JSONDecodeError:
                length = -1
            if length != len(line):
                record = ValueError("not valid JSON" if line else "blank")
            yield row, record

    limits.check(text.count("\n"), limits.MAX_ROWS, "rows", name)
    return records_table(name, records())


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _has_text(fields: Iterable[str]) -> bool:
    return any(is_named(field, "text", "summary", "title") for field in fields)


def _unwrap(value: Record, depth: int = 0) -> list[Any] | None:
    """The records in an API's reply or in pandas' column and index forms; None for one article."""
    parts = list(value.values())
    if any(isinstance(value[key], str) and is_named(key, "text", exactly=True) for key in value):
        return None
    if _is_list_of(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        by_column = all(key.isdecimal() for key in parts[0]) or (
            not _has_text(parts[0]) and _has_text(value)
        )
        if by_column or _has_text(parts[0]):
            return _keyed_records(value, by_column)
    is_columns = _is_list_of(parts, list) and len(set(map(len, parts))) == 1
    if is_columns and not any(_is_list_of(part, dict) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]

    lists = [part for part in parts if isinstance(part, list) and dict in map(type, part[:5])]
    if depth < _MAX_WRAPPING:
        inner = (_unwrap(part, depth + 1) for part in parts if isinstance(part, dict))
        lists += [found for found in inner if found]

    def merit(records: list[Any]) -> tuple[bool, int]:
        return any(isinstance(r, dict) and _has_text(r) for r in records[:5]), len(records)

    best = max(lists, key=merit, default=None)
    is_article = any(isinstance(value[key], str) and _has_text([key]) for key in value)
    return None if best is None or (is_article and not merit(best)[0]) else best


def _keyed_records(value: Record, by_column: bool) -> list[Record]:
    """Records from a mapping of mappings. Keys that are more than row numbers are their ids."""
    if by_column:
        keys = next(iter(value.values()))
        value = {key: {name: column[key] for name, column in value.items()} for key in keys}
    if all(key.isdecimal() and len(key) < 8 for key in value):
        return list(value.values())
    return [{"id": key, **record} for key, record in value.items()]
