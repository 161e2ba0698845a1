"""Tables that are worked out from each text alone, and stored in a run's `derived` folder.

They are written and read a batch of texts at a time.
"""

import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from newsloom.arrays import Ints
from newsloom.cores import on_every_core
from newsloom.corpus.articles import in_batches, lacking_among
from newsloom.runs.results import first_positions
from newsloom.storage.files import make_private_folder, open_table, whole

if TYPE_CHECKING:
    from newsloom.runs.run import Run
    from newsloom.runs.word_counter import WordCounter

_KEY = "fingerprint"


@dataclass(frozen=True)
class PerText:
    """`name` names its folder: change the name whenever the results change.

    `work_for` gets a run's word counter, and returns the work. That takes some articles' `title`
    and `text`, and returns a row for each. It is sent to other processes, so it should be small.
    """

    name: str
    work_for: Callable[["WordCounter"], Callable[[pd.DataFrame], pa.Table]]

    def parts(self, run: "Run", rows: Ints) -> Iterator[tuple[Ints, pa.Table]]:
        """Some of these ascending rows at a time, in any order, each with its row of the table.

        What is not stored yet is worked out, in memory.
        """
        paths, prints = self._paths(run.derived), run.fingerprints
        known = _fingerprints(paths)
        lacking = rows[lacking_among(prints[rows], known)]
        places = first_positions(pd.Series(np.append(known, prints[lacking])), prints[rows])
        order = np.argsort(places, kind="stable")
        rows, places, start = rows[order], places[order], 0

        def within(size: int) -> slice:
            return slice(*np.searchsorted(places, [start, start + size]))

        for path in paths:
            with open_table(path) as file:
                for group in range(file.num_row_groups):
                    size = file.metadata.row_group(group).num_rows
                    if len(own := places[within(size)] - start):
                        part = file.read_row_group(group, use_threads=False)
                        yield rows[within(size)], part.drop_columns(_KEY).take(own)
                    start += size
        if not len(lacking):
            return
        for part in self._worked_out(run.models.counter, run.stored_articles, lacking):
            yield rows[within(len(part))], part.take(places[within(len(part))] - start)
            start += len(part)

    def table(self, run: "Run") -> pd.DataFrame:
        """A row for each of a run's articles."""
        rows, parts = zip(*self.parts(run, np.arange(len(run))), strict=True)
        table: pd.DataFrame = pa.concat_tables(parts).to_pandas()
        return table.iloc[np.argsort(np.concatenate(rows), kind="stable")].reset_index(drop=True)

    def store(
        self, derived: Path, counter: "WordCounter", articles: pd.DataFrame, fingerprints: Ints
    ) -> None:
        """Work out and store the rows that these articles lack."""
        lacking = np.flatnonzero(lacking_among(fingerprints, _fingerprints(self._paths(derived))))
        if not len(lacking):
            return
        parts, keys = self._worked_out(counter, articles, lacking), fingerprints[lacking]
        first, folder = next(parts), make_private_folder(make_private_folder(derived) / self.name)
        schema = first.schema.append(pa.field(_KEY, pa.int64()))
        with (
            whole(folder / f"{uuid.uuid4().hex[:16]}.parquet") as draft,
            draft.open("wb") as file,
            pq.ParquetWriter(file, schema, write_page_checksum=True) as writer,
        ):
            for part in chain([first], parts):
                writer.write_table(part.append_column(_KEY, pa.array(keys[: len(part)])))
                keys = keys[len(part) :]

    def _paths(self, derived: Path) -> list[Path]:
        return sorted((derived / self.name).glob("*.parquet"))

    def _worked_out(
        self, counter: "WordCounter", articles: pd.DataFrame, rows: Ints
    ) -> Iterator[pa.Table]:
        only = np.zeros(len(articles), bool)
        only[rows] = True
        batches = in_batches(articles[["title", "text"]], only=only)
        return on_every_core(self.work_for(counter), batches)


def _fingerprints(paths: list[Path]) -> Ints:
    known = [np.empty(0, np.int64)]
    for path in paths:
        with open_table(path) as file:
            known.append(file.read([_KEY])[_KEY].to_numpy())
    return np.concatenate(known)
