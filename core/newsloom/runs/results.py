"""What a run's models make of each text, stored a batch at a time under the texts' fingerprints.

A run's batches lie end to end. A text's *position* is its place in that sequence, and never
changes, whatever is later removed from the project.
"""

import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.storage.files import (
    DamageError,
    loading,
    map_arrays,
    read_arrays,
    read_table,
    whole,
    write_arrays,
    write_table,
)
from newsloom.text.tokenize.stream import offsets_of, ranges

_ROW_COLUMNS = ["fingerprint", "topic", "copy_of", "family_of"]


class Batch:
    """`rows` holds each text's `fingerprint` and `topic`, and as positions `copy_of` and
    `family_of`. `words` extends the run's vocabulary by those that first occur in this batch.
    """

    def __init__(
        self,
        rows: pd.DataFrame,
        codes: Floats,
        matrices: dict[str, Sparse],  # "counts" and "pairs"
        words: pd.DataFrame | None = None,
    ) -> None:
        self.rows, self.words = rows[_ROW_COLUMNS], words
        self._codes, self._matrices = codes, matrices

    def codes(self) -> Floats:
        return self._codes

    def matrix(self, name: str, columns: int, rows: Ints | None = None) -> Sparse:
        own = self._matrices[name] if rows is None else self._matrices[name][rows]
        return sparse.csr_matrix((own.data, own.indices, own.indptr), (own.shape[0], columns))

    def has_words(self) -> Bools:
        return np.asarray(np.diff(self._matrices["counts"].indptr) > 0)

    def save(self, run: Path, position: int) -> None:
        with drafting(run, position) as draft:
            self.write(draft)

    def write(self, draft: Path) -> None:
        """Fill a folder from `drafting`, which may hold some of the matrices already."""
        write_table(draft / "rows.parquet", self.rows)
        write_arrays(draft / "codes.npz", {"codes": self._codes})
        for name, matrix in self._matrices.items():
            write_matrix(draft, name, [matrix])
        if self.words is not None:
            write_table(draft / "words.parquet", self.words)


@contextmanager
def drafting(run: Path, position: int) -> Iterator[Path]:
    """An empty folder, which becomes the run's batch from this position on if all goes well."""
    with whole(run / f"results-{position}") as draft:
        draft.mkdir(0o700)
        yield draft


def write_matrix(folder: Path, name: str, blocks: Iterable[Sparse]) -> None:
    """Store blocks of rows as the one matrix that they make, without ever holding it."""
    sizes = [np.zeros(1, np.int64)]
    with (
        TemporaryFile(dir=folder) as data,
        TemporaryFile(dir=folder) as indices,
        zipfile.ZipFile(folder / f"{name}.npz", "w") as archive,
    ):
        for block in blocks:
            counts = np.empty(len(block.data), "<u2")
            data.write(np.minimum(block.data, 2**16 - 1, out=counts, casting="unsafe").data)
            indices.write(np.ascontiguousarray(block.indices, "<i4").data)
            sizes.append(np.diff(block.indptr))
        indptr = np.concatenate(sizes).cumsum()
        for part, kind, file in (("data", "<u2", data), ("indices", "<i4", indices)):
            header = {"descr": kind, "fortran_order": False, "shape": (int(indptr[-1]),)}
            with archive.open(f"{part}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                file.seek(0)
                shutil.copyfileobj(file, member)
            file.close()
        with archive.open("indptr.npy", "w") as member:
            np.save(member, indptr.astype(np.int32) if indptr[-1] < 2**31 else indptr)


def read_matrix(
    folder: Path, name: str, shape: tuple[int, int], rows: Ints | None = None
) -> Sparse:
    """All of it, or some `rows`, and then only those are read."""
    path = folder / f"{name}.npz"
    arrays = read_arrays(path) if rows is None else map_arrays(path)
    with loading(path):
        data, indices, indptr = (arrays[own] for own in ("data", "indices", "indptr"))
        if rows is not None and len(rows) and np.all(np.diff(rows) == 1):
            indptr, shape = indptr[rows[0] : rows[-1] + 2], (len(rows), shape[1])
            cells = slice(indptr[0], indptr[-1])
            data, indices, indptr = data[cells], indices[cells].copy(), indptr - indptr[0]
        elif rows is not None:
            sizes = np.diff(indptr)[rows]
            places, shape = ranges(indptr[rows], sizes), (len(rows), shape[1])
            data, indices, indptr = data[places], indices[places], offsets_of(sizes)
        matrix = sparse.csr_matrix((data.astype(np.float32), indices, indptr), shape)
        matrix.check_format()  # Compiled code follows these indices without looking.
    return matrix


class StoredBatch:
    """A `Batch` on disk, whose large arrays are read when they are asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with loading(folder / "rows.parquet"):
            self.rows = read_table(folder / "rows.parquet")[_ROW_COLUMNS]
        if self.rows.empty:
            raise DamageError(folder)

    @cached_property
    def words(self) -> pd.DataFrame | None:
        path = self._folder / "words.parquet"
        return read_table(path) if path.exists() else None

    def codes(self) -> Floats:
        with loading(self._folder / "codes.npz"):
            return np.asarray(read_arrays(self._folder / "codes.npz")["codes"], np.float32)

    def matrix(self, name: str, columns: int, rows: Ints | None = None) -> Sparse:
        return read_matrix(self._folder, name, (len(self.rows), columns), rows)

    def has_words(self) -> Bools:
        """Without reading the counts themselves."""
        with loading(path := self._folder / "counts.npz"), path.open("rb") as file:
            return np.asarray(np.diff(np.load(file)["indptr"]).reshape(len(self.rows)) > 0)


class Results:
    """A run's batches as one table, by position."""

    def __init__(self, batches: Sequence[Batch | StoredBatch]) -> None:
        self.batches = batches
        self.rows = pd.concat([batch.rows for batch in batches], ignore_index=True)

    @classmethod
    def stored(cls, run: Path) -> "Results":
        batches = [StoredBatch(run / "results-0")]
        size = len(batches[0].rows)
        while (folder := run / f"results-{size}").is_dir():
            batches.append(StoredBatch(folder))
            size += len(batches[-1].rows)
        return cls(batches)

    def __len__(self) -> int:
        return len(self.rows)

    def positions(self, fingerprints: Ints) -> Ints:
        """-1 for a text that has no results."""
        return first_positions(self.rows["fingerprint"], fingerprints)

    def has_words(self) -> Bools:
        return np.concatenate([batch.has_words() for batch in self.batches])

    def added_words(self) -> list[pd.DataFrame]:
        return [batch.words for batch in self.batches if batch.words is not None]

    def codes(self) -> Floats:
        parts = [batch.codes() for batch in self.batches]
        return parts[0] if len(parts) == 1 else np.vstack(parts)

    def matrix(self, name: str, columns: int) -> Sparse:
        parts = [batch.matrix(name, columns) for batch in self.batches]
        return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")

    def rows_of(self, name: str, columns: int, positions: Ints) -> Sparse:
        """The same as `matrix(name, columns)[positions]`, without reading the rest."""
        starts = offsets_of(np.array([len(batch.rows) for batch in self.batches]))
        batch = np.searchsorted(starts, positions, "right") - 1
        parts = [
            self.batches[own].matrix(name, columns, positions[batch == own] - starts[own])
            for own in np.unique(batch).tolist() or [0]
        ]
        if len(parts) == 1:
            return parts[0]
        return sparse.vstack(parts, format="csr")[np.argsort(np.argsort(batch, kind="stable"))]


def first_positions(among: pd.Series, wanted: Ints) -> Ints:
    """Where each of the `wanted` values first occurs `among` some others, or -1."""
    firsts = np.flatnonzero(~among.duplicated())
    found = pd.Index(among.to_numpy()[firsts]).get_indexer(pd.Index(wanted))
    return np.asarray(np.append(firsts, -1)[found])
