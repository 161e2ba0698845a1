"""An import's titles, texts, dates and other columns on disk.

`articles.parquet` is the record. Long texts also have a copy that can be mapped into memory, so
that only those in use are read. Without a sound copy, they are all read from the record.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from newsloom.corpus.articles import LABEL_COLUMNS, ORIGINAL_LABEL, in_batches
from newsloom.corpus.long_texts import (
    LONG_COLUMNS,
    WORTH_A_FILE,
    as_column,
    map_columns,
    sizes,
    write_columns,
)
from newsloom.corpus.table import unique_names
from newsloom.memory import CAN_MAP, give_back
from newsloom.storage import files

RECORD, _COPY = "articles.parquet", "texts.arrow"
_BATCHES_A_GROUP = 4


def write_record(folder: Path, articles: pd.DataFrame) -> None:
    """All of the articles but their ids and labels, which the database holds."""
    texts = articles.drop(columns=["id", "label", ORIGINAL_LABEL], errors="ignore")
    texts = texts.set_axis(unique_names(texts.columns, LABEL_COLUMNS.values()), axis="columns")
    schema = pa.Schema.from_pandas(texts.iloc[:0], preserve_index=False)
    with (
        files.whole(folder / RECORD) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(
            file, schema, use_dictionary=False, write_statistics=False, write_page_checksum=True
        ) as writer,
    ):
        for batch in in_batches(texts, _BATCHES_A_GROUP):
            writer.write(pa.Table.from_pandas(batch, schema, preserve_index=False))


def write_copy(folder: Path, articles: pd.DataFrame) -> None:
    if CAN_MAP and sizes(articles["text"]).sum() >= WORTH_A_FILE:
        with files.whole(folder / _COPY) as draft:
            write_columns(draft, LONG_COLUMNS, in_batches(articles, _BATCHES_A_GROUP))


def read_texts(folders: Sequence[Path]) -> pd.DataFrame:
    """The rows of one or more imports, in order."""
    parts = list(map(_read, folders))
    with files.loading(folders[0]):
        arrow = pa.concat_tables(parts, promote_options="permissive")
        # In one chunk, or taking a few rows would copy a whole column each time.
        others = arrow.drop_columns(LONG_COLUMNS).combine_chunks().to_pandas()
        long = {name: as_column(arrow[name]) for name in LONG_COLUMNS}
        table: pd.DataFrame = others.assign(**long)[arrow.column_names]
    del parts, arrow
    give_back()
    return table


def _read(folder: Path) -> pa.Table:
    with files.open_table(folder / RECORD) as record:
        names = record.schema_arrow.names
        with suppress(OSError, ValueError, KeyError):
            if CAN_MAP:
                copy = map_columns(folder / _COPY)
                table = record.read([name for name in names if name not in LONG_COLUMNS])
                for name in LONG_COLUMNS:
                    table = table.append_column(name, copy[name])
                return table.select(names)
        return record.read()
