"""Products and activations that every model uses, for sparse and dense inputs alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.models.blocks import row_blocks
from newsloom.models.compute import kernels
from newsloom.models.compute.threads import matmul, share

# exp() of anything lower soon leads to denormal floats, which are many times slower.
LOWEST_LOGIT = -30.0
_TILE = 144  # rows: a multiple of four. A power of two would crowd a few lines of the cache.


def product(inputs: Sparse | Floats, weights: Floats) -> Floats:
    """`inputs @ weights`."""
    if not sparse.issparse(inputs):
        return matmul(inputs, weights)
    out = np.zeros((inputs.shape[0], weights.shape[1]), weights.dtype)
    _add_product(inputs, weights, out)
    return out


def _add_product(rows: Sparse, weights: Floats, out: Floats) -> None:
    """The rows are shared out by their entries: common words come first, and have far more."""
    parts = (rows.indptr, rows.indices, rows.data, np.ascontiguousarray(weights), out)
    share(
        lambda a, b: kernels.add_product(*parts, *np.searchsorted(rows.indptr, (a, b))),
        rows.nnz,
        cost=rows.nnz * weights.shape[1],
    )


def transposed_product(inputs: Sparse, signals: Floats, onto: Floats | None = None) -> Floats:
    """`inputs.T @ signals`, with no whole copy of `inputs`. It is added `onto` any given array."""
    out = np.zeros((inputs.shape[1], signals.shape[1]), signals.dtype) if onto is None else onto
    for rows, block in row_blocks(inputs):
        _add_product(block.T.tocsr(), signals[rows], out)
    return out


def product_by_transpose(inputs: Sparse, centre: float, weights: Floats, bias: Floats) -> Floats:
    """`(inputs - centre) @ weights.T + bias`, in one pass over `weights`."""
    out = np.empty((inputs.shape[0], len(weights)), weights.dtype)
    parts = (inputs.indptr, inputs.indices, inputs.data, centre, weights, bias, out)
    tile = (weights.shape[1], _TILE)
    share(
        lambda a, b: kernels.product_by_transpose(*parts, np.empty(tile, out.dtype), a, b),
        len(weights),
        cost=inputs.nnz * len(weights) + weights.size,
    )
    return out


def sigmoid(drive: Floats, bias: Floats) -> Floats:
    """The logistic function of `drive + bias`. Overwrites `drive`."""
    share(
        lambda a, b: kernels.sigmoid_in_place(drive, bias, -LOWEST_LOGIT, a, b),
        len(drive),
        cost=10 * drive.size,
    )
    return drive


def softmax(logits: Floats) -> Floats:
    """Each row as a distribution. Overwrites `logits`, which can be large."""

    def rows(start: int, stop: int) -> None:
        part = logits[start:stop]
        part -= part.max(axis=1, keepdims=True)
        np.exp(np.maximum(part, LOWEST_LOGIT, out=part), out=part)
        part *= 1 / part.sum(axis=1, keepdims=True)

    share(rows, len(logits), cost=20 * logits.size)
    return logits


def draw_words(odds: Floats, draws: Ints, rng: np.random.Generator) -> Ints:
    """Each row's number of `draws` in turn, of columns in proportion to its `odds`."""
    starts = np.append(0, np.cumsum(draws))
    chances, words = rng.random(starts[-1]), np.zeros(starts[-1], np.int32)
    share(
        lambda a, b: kernels.draw_words(odds, starts, chances, words, a, b),
        len(odds),
        cost=10 * odds.size,
    )
    return words


def coin_flips(probabilities: Floats, rng: np.random.Generator) -> Floats:
    """Binary states, each on with its probability."""
    return (rng.random(probabilities.shape, np.float32) < probabilities).astype(probabilities.dtype)


def sparse_coin_flips(probabilities: Floats, rng: np.random.Generator) -> Sparse:
    """The same, where few are on."""
    return ones_at(rng.random(probabilities.shape, np.float32) < probabilities, probabilities.dtype)


def ones_at(on: Bools, dtype: DTypeLike) -> Sparse:
    """Several times as fast as SciPy's way to a sparse matrix."""
    rows, columns = on.shape
    places = np.flatnonzero(on)
    starts = np.searchsorted(places, np.arange(rows + 1) * columns).astype(np.int32)
    parts = np.ones(len(places), dtype), (places % columns).astype(np.int32), starts
    return sparse.csr_matrix(parts, on.shape)


@dataclass(frozen=True)
class Outer:
    """The gradient `inputs.T @ signals`, left as its factors, which are far smaller."""

    inputs: Sparse | Floats
    signals: Floats

    def dense(self) -> Floats:
        if isinstance(self.inputs, np.ndarray):
            return matmul(self.inputs.T, self.signals)
        return transposed_product(self.inputs, self.signals)
