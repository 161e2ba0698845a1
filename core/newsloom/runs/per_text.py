"""Tables that are worked out from each text alone, and stored in a run's `derived` folder."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.cores import on_every_core
from newsloom.corpus.articles import in_batches
from newsloom.runs.results import first_positions
from newsloom.runs.run import Run
from newsloom.runs.word_counter import WordCounter
from newsloom.storage.files import make_private_folder, open_table, read_table, write_table


@dataclass(frozen=True)
class PerText:
    """`name` names its folder: change the name whenever `work_out` changes its results.

    `work_out` gets a run's word counter and some articles' `title` and `text`. It returns a row
    for each article, of any columns that Parquet can hold, and may run in another process.
    """

    name: str
    work_out: Callable[[WordCounter, pd.DataFrame], pd.DataFrame]

    def table(self, run: Run) -> pd.DataFrame:
        """A row for each of a run's articles. What is not stored yet is worked out, in memory."""
        paths = self._paths(run.derived)
        parts = [read_table(*paths)] if paths else []
        known = parts[0]["fingerprint"].to_numpy() if paths else np.empty(0, np.int64)
        parts += self._lacking(run.models.counter, run.stored_articles, run.fingerprints, known)
        table = pd.concat(parts, ignore_index=True)
        rows = first_positions(table.pop("fingerprint"), run.fingerprints)
        return table.iloc[rows].reset_index(drop=True)

    def store(
        self, derived: Path, counter: WordCounter, articles: pd.DataFrame, fingerprints: Ints
    ) -> None:
        """Work out and store the rows that these articles lack."""
        known = [np.empty(0, np.int64)]
        for path in self._paths(derived):
            with open_table(path) as file:
                known.append(file.read(["fingerprint"])["fingerprint"].to_numpy())
        for part in self._lacking(counter, articles, fingerprints, np.concatenate(known)):
            folder = make_private_folder(make_private_folder(derived) / self.name)
            write_table(folder / f"{uuid.uuid4().hex[:16]}.parquet", part)

    def _paths(self, derived: Path) -> list[Path]:
        return sorted((derived / self.name).glob("*.parquet"))

    def _lacking(
        self, counter: WordCounter, articles: pd.DataFrame, fingerprints: Ints, known: Ints
    ) -> list[pd.DataFrame]:
        wanted = pd.Index(fingerprints)
        lacking = ~wanted.isin(known) & ~wanted.duplicated()
        if not lacking.any():
            return []
        batches = in_batches(articles[["title", "text"]], only=lacking)
        found = pd.concat(
            on_every_core(partial(self.work_out, counter), batches), ignore_index=True
        )
        return [found.assign(fingerprint=fingerprints[lacking])]
