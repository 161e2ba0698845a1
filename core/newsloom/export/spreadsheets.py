"""Tables as files that a spreadsheet opens correctly, with no cell turned into a formula."""

import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from newsloom.errors import NewsloomError
from newsloom.memory import let_go
from newsloom.storage.files import draft_beside, whole, writing

KINDS = ("csv", "xlsx", "parquet")
_XLSX_ROWS, _XLSX_COLUMNS = 1_048_575, 16_384
# Excel's limit is 32,767 UTF-16 units, and a character can take two.
_XLSX_CELL = 16_000
_PART_ROWS = 10_000
_FORMULA = "^(?:[\\s\u3000]*[-=+@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def save_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write .csv, .xlsx or .parquet. An earlier file is replaced only by a whole one."""
    kind = checked_kind(path)
    with whole(Path(path), private=False) as draft, draft.open("wb") as file:
        _write(table, kind, file, draft)


def checked_kind(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise NewsloomError(f"Cannot tell what to write to {path}. End it in .{', .'.join(KINDS)}.")
    return kind


def table_bytes(table: pd.DataFrame, kind: str) -> bytes:
    file = io.BytesIO()
    _write(table, kind, file, Path(tempfile.gettempdir(), "table"))
    return file.getvalue()


def _write(table: pd.DataFrame, kind: str, file: IO[bytes], near: Path) -> None:
    """A workbook's parts are put together in a draft beside the path `near`."""
    if kind == "parquet":
        _write_parquet(table, file)
    elif kind == "csv":
        _write_csv(_flat(table), file)
    else:
        with writing(near.parent), draft_beside(near) as scratch:
            scratch.mkdir(0o700)
            file.write(_workbook(_flat(table), scratch))


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """With lists and dates as text."""

    def text(cell: object) -> str:
        return ", ".join(map(str, cell)) if isinstance(cell, list) else str(cell)

    table = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype == object:
            table[name] = column.map(text, na_action="ignore").astype("str")
        elif column.dtype.kind == "M":
            table[name] = column.astype("str").str.removesuffix(" 00:00:00")
    return table


def _defused(cells: pd.Series) -> pd.Series:
    """CSV cannot mark a cell as text, so one that would run starts with an apostrophe."""
    runs = cells.str.contains(_FORMULA)
    return cells.mask(runs & ~cells.str.match(_NUMBER), "'" + cells) if runs.any() else cells


def _starts(table: pd.DataFrame) -> Iterator[int]:
    """A table is written a part at a time, so that its texts are never all in memory."""
    for start in range(0, max(len(table), 1), _PART_ROWS):
        yield start
        let_go()


def _write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    with pq.ParquetWriter(file, arrow.schema) as writer:
        for start in _starts(table):
            writer.write(arrow.slice(start, _PART_ROWS))


def _write_csv(table: pd.DataFrame, file: IO[bytes]) -> None:
    file.write("\ufeff".encode())  # Without this mark, Excel takes UTF-8 for a local code page.
    for start in _starts(table):
        part = table.iloc[start : start + _PART_ROWS]
        for name in part.columns[part.dtypes == "str"]:
            part[name] = _defused(part[name])
        part.columns = pd.Index(_defused(pd.Series(part.columns, dtype="str")))
        options = pyarrow.csv.WriteOptions(include_header=start == 0)
        pyarrow.csv.write_csv(pa.Table.from_pandas(part, preserve_index=False), file, options)


def _workbook(table: pd.DataFrame, scratch: Path) -> bytes:
    import xlsxwriter

    for name in table.columns[table.dtypes == "str"]:
        cells = table[name]
        longest = int(cells.str.len().fillna(0).max()) if len(cells) else 0
        for start in range(0, longest if longest > _XLSX_CELL else 0, _XLSX_CELL):
            part = f"{name} (part {start // _XLSX_CELL + 1})" if start else name
            table[part] = cells.str.slice(start, start + _XLSX_CELL)
    if len(table) > _XLSX_ROWS or table.shape[1] > _XLSX_COLUMNS:
        raise NewsloomError(
            f"A sheet cannot hold {len(table):,} rows of this. Use .csv or .parquet."
        )
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, options | {"use_zip64": table.size > 2e7, "tmpdir": scratch})
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.columns):
        sheet.write_string(0, column, str(name))
    for row, values in enumerate(table.itertuples(index=False, name=None), 1):
        for column, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, column, value)  # `write` would run "{=...}".
            elif not pd.isna(value):
                sheet.write(row, column, value)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps
    return file.getvalue()
