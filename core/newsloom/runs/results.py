"""What a run's models make of the articles, stored as one piece for each batch of articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.arrays import Floats, Sparse
from newsloom.storage.files import loading, read_arrays, whole, write_arrays
from newsloom.storage.store import read_table, write_table


@dataclass(frozen=True)
class Batch:
    """`rows` holds each article's `id`, `topic`, `copy_of` and `family_of`."""

    rows: pd.DataFrame
    codes: Floats
    counts: Sparse
    pairs: Sparse

    def save(self, run: Path, first_row: int) -> None:
        with whole(run / f"results-{first_row}") as draft:
            draft.mkdir()
            write_table(draft / "rows.parquet", self.rows)
            write_arrays(draft / "codes.npz", {"codes": self.codes})
            for name, matrix in (("counts", self.counts), ("pairs", self.pairs)):
                data = np.minimum(matrix.data, 2**16 - 1).astype(np.uint16)
                arrays = {"data": data, "indices": matrix.indices, "indptr": matrix.indptr}
                write_arrays(draft / f"{name}.npz", arrays)


def stored_pieces(run: Path, articles: int) -> tuple[list[Path], list[pd.DataFrame]]:
    """The pieces that follow one another from the first article, and the `rows` of each."""
    folders: list[Path] = []
    tables: list[pd.DataFrame] = []
    while (done := sum(map(len, tables))) < articles and (run / f"results-{done}").is_dir():
        folders.append(run / f"results-{done}")
        tables.append(read_table(folders[-1] / "rows.parquet"))
        with loading(folders[-1]):
            if tables[-1].empty:
                raise ValueError("A piece has no rows.")
    return folders, tables


def load_codes(pieces: Sequence[Path]) -> Floats:
    parts = [read_arrays(piece / "codes.npz")["codes"] for piece in pieces]
    return np.asarray(parts[0] if len(parts) == 1 else np.vstack(parts), np.float32)


def load_matrix(pieces: Sequence[Path], name: str, columns: int) -> Sparse:
    parts = []
    for path in (piece / f"{name}.npz" for piece in pieces):
        arrays = read_arrays(path)
        with loading(path):
            parts.append(
                sparse.csr_matrix(
                    (arrays["data"].astype(np.float32), arrays["indices"], arrays["indptr"]),
                    shape=(len(arrays["indptr"]) - 1, columns),
                )
            )
            parts[-1].check_format()  # Compiled code follows these indices without looking.
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")
