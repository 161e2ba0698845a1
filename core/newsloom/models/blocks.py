"""Work on a sparse matrix a block of rows at a time, so that no temporary is as large as it is."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from newsloom.arrays import Sparse

Array = TypeVar("Array", bound=NDArray[Any])

_MOST_ROWS, _MOST_ENTRIES = 2048, 500_000


def row_blocks(matrix: Sparse) -> Iterator[tuple[slice, Sparse]]:
    """Each block's rows and the block, not to be changed. A matrix with no rows has one block."""
    start, rows, starts = 0, matrix.shape[0], matrix.indptr
    if rows <= _MOST_ROWS and matrix.nnz <= _MOST_ENTRIES:
        yield slice(0, rows), matrix
        return
    while start < rows:
        ahead = starts[start + 1 : start + _MOST_ROWS + 1] - starts[start]
        stop = start + max(int(np.count_nonzero(ahead <= _MOST_ENTRIES)), 1)
        entries = slice(starts[start], starts[stop])
        parts = matrix.data[entries], matrix.indices[entries], starts[start : stop + 1]
        shape = (stop - start, matrix.shape[1])
        yield slice(start, stop), Sparse((*parts[:2], parts[2] - starts[start]), shape)
        start = stop


def by_rows(work: Callable[[Sparse], Array], matrix: Sparse) -> Array:
    """`work(matrix)`, where each row of the result depends on its own row alone."""
    return _gathered(work, matrix, matrix.shape[0])


def by_entries(work: Callable[[Sparse], Array], matrix: Sparse) -> Array:
    """The same, where the result has a value for each stored entry."""
    return _gathered(work, matrix, matrix.nnz)


def stacked(work: Callable[[Sparse], Sparse], matrix: Sparse) -> Sparse:
    """The same, where the result is sparse."""
    parts = [work(block) for _, block in row_blocks(matrix)]
    return parts[0] if len(parts) == 1 else vstack(parts, format="csr")


def _gathered(work: Callable[[Sparse], Array], matrix: Sparse, size: int) -> Array:
    whole: Any = None
    filled = 0
    for _, block in row_blocks(matrix):
        part = work(block)
        if block is matrix:
            return part
        if whole is None:
            whole = np.empty((size, *part.shape[1:]), part.dtype)
        whole[filled : filled + len(part)] = part
        filled += len(part)
    gathered: Array = whole
    return gathered
