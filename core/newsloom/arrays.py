"""Names for the array types that the library passes around, and a few things done to them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = sparse.csr_matrix

_RUN = 4096  # rows


def unit_rows(rows: Floats) -> Floats:
    """Scale each row to length one, so that dot products are cosines. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def top_indices(scores: Floats, count: int) -> Ints:
    """The positions of the `count` highest scores, best first."""
    count = min(count, len(scores))
    if count == 0:
        return np.empty(0, np.intp)
    best = np.sort(np.argpartition(-scores, count - 1)[:count])
    return best[np.argsort(-scores[best], kind="stable")]


def top_positive(scores: Floats, count: int) -> Ints:
    """Those of `top_indices` whose score is above zero."""
    best = top_indices(scores, count)
    return best[scores[best] > 0]


def first_of_each_group(groups: Ints) -> Ints:
    """For each member of a group, the index of the group's first member."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return np.asarray(first[group])


def one_of_each(rows: Ints, group_of: Ints) -> Ints:
    """The rows in their order, less those whose group has come already. Groups count from 0."""
    groups, places = group_of[rows], np.arange(len(rows))
    firsts = np.full(groups.max(initial=0) + 1, len(rows))
    np.minimum.at(firsts, groups, places)
    return np.asarray(rows[firsts[groups] == places])


def membership(groups: Ints, count: int | None = None) -> Sparse:
    """(groups, members): multiplying by it sums the members' rows for each of `count` groups."""
    cells = (np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))
    return sparse.csr_matrix(cells, None if count is None else (count, len(groups)))


def in_runs(rows: Ints) -> list[Ints]:
    """Some rows in runs, for work that would otherwise copy all their counts at once."""
    return [rows[start : start + _RUN] for start in range(0, len(rows), _RUN)]


def stored_fields(arrays: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """The fields saved under a prefix in an .npz file, with scalars as Python values again."""
    found = {name: np.asarray(arrays[name]) for name in arrays if name.startswith(prefix)}
    return {
        name.removeprefix(prefix): value if value.ndim else value.item()
        for name, value in found.items()
    }
