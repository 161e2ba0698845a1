"""Every article as the words make it out, with no label used. Catching up stores it."""

from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from newsloom.analysis.tone import Extension
from newsloom.arrays import Bools, Floats, Ints, in_runs, stored_fields, unit_rows
from newsloom.runs.results import first_positions
from newsloom.runs.run import Run
from newsloom.runs.tone_table import TONE_TABLE
from newsloom.storage import files
from newsloom.text.tone.reader import ToneReader

# More articles than this teach the corpus's words little more.
_MOST_LEARNED_FROM = 10_000
_FILE = "leans-1.npz"  # The number changes whenever the lists are extended in another way.


class Reading:
    """`table` is from `tone_table`, and the words of the `silenced` columns learn no tone."""

    def __init__(self, run: Run, reader: ToneReader, table: pd.DataFrame, silenced: Ints) -> None:
        self._run, self.reader, self.table, self._silenced = run, reader, table, silenced
        self._verdicts = table["tone"].to_numpy()

    @property
    def listed(self) -> Bools:
        """Which articles are in a language with lists, or hold one of the analyst's words."""
        return self.table["listed"].to_numpy()

    @cached_property
    def _teachers(self) -> Ints:
        """Later articles do not teach, so adding some leaves the tone of the others as it was."""
        run, rows = self._run, self._run.trained_distinct
        rows = rows[self.listed[rows]]
        rows = rows[np.unique(run.family_of[rows], return_index=True)[1]]
        return np.random.default_rng(0).permutation(rows)[:_MOST_LEARNED_FROM]

    @property
    def _key(self) -> str:
        """A hash of all that the extension is learned from."""
        rows = self._teachers
        parts = (self._run.fingerprints[rows], self._verdicts[rows], self._silenced.astype("<i8"))
        return blake2b(b"".join(own.tobytes() for own in parts)).hexdigest() + TONE_TABLE.name

    @cached_property
    def _stored(self) -> dict[str, Any] | None:
        with suppress(files.DamageError):
            arrays = files.read_arrays(self._run.derived / _FILE)
            if arrays["key"] == self._key:
                return arrays
        return None

    @cached_property
    def extension(self) -> Extension:
        run, rows, stored = self._run, self._teachers, self._stored
        if stored and len(stored["extension.idf"]) == len(run.words):
            return Extension(**stored_fields(stored, "extension."))
        extension = Extension.learn(
            run.counts_of(rows), unit_rows(run.codes[rows]), self._verdicts[rows], run.words
        )
        extension.word_weights[self._silenced] = 0
        return extension

    @cached_property
    def leans(self) -> Floats:
        run, leans = self._run, np.full(len(self._run), np.nan, np.float32)
        if stored := self._stored:
            places = first_positions(pd.Series(stored["fingerprints"]), run.fingerprints)
            same = (places >= 0) & (stored["verdicts"][places] == self._verdicts)
            leans[same] = stored["leans"][places[same]]
        for rows in in_runs(np.flatnonzero(np.isnan(leans))):
            codes = unit_rows(run.codes[rows])
            leans[rows] = self.extension.leans(run.counts_of(rows), codes, self._verdicts[rows])
        return np.asarray(leans * self.listed)

    def store(self) -> None:
        arrays = {f"extension.{name}": own for name, own in asdict(self.extension).items()}
        about = {"key": self._key, "fingerprints": self._run.fingerprints}
        found = {"verdicts": self._verdicts, "leans": self.leans}
        files.write_arrays_whole(self._run.derived / _FILE, arrays | about | found)
