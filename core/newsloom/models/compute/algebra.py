"""Products and activations that every model uses, for sparse and dense inputs alike."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Sparse
from newsloom.models.compute import kernels
from newsloom.models.compute.threads import matmul, share

# exp() of anything lower soon leads to denormal floats, which are many times slower.
LOWEST_LOGIT = -30.0


def product(inputs: Sparse | Floats, weights: Floats) -> Floats:
    """`inputs @ weights`."""
    if not sparse.issparse(inputs):
        return matmul(inputs, weights)
    rows: Sparse = inputs
    weights = np.ascontiguousarray(weights)
    out = np.empty((rows.shape[0], weights.shape[1]), weights.dtype)
    share(
        lambda a, b: kernels.sparse_product(
            rows.indptr, rows.indices, rows.data, weights, out, a, b
        ),
        len(out),
        cost=rows.nnz * weights.shape[1],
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


def coin_flips(probabilities: Floats, rng: np.random.Generator) -> Floats:
    """Binary states, each on with its probability."""
    return (rng.random(probabilities.shape, np.float32) < probabilities).astype(probabilities.dtype)


def sparse_coin_flips(probabilities: Floats, rng: np.random.Generator) -> Sparse:
    """The same, where few are on."""
    rows, columns = probabilities.shape
    on = np.flatnonzero(rng.random((rows, columns), np.float32) < probabilities)
    starts = np.searchsorted(on, np.arange(rows + 1) * columns)
    return sparse.csr_matrix(
        (np.ones(len(on), probabilities.dtype), on % columns, starts), (rows, columns)
    )


@dataclass(frozen=True)
class Outer:
    """The gradient `inputs.T @ signals`, left as its factors, which are far smaller."""

    inputs: Sparse | Floats
    signals: Floats

    def dense(self) -> Floats:
        rows = self.inputs.T
        return product(rows if isinstance(rows, np.ndarray) else rows.tocsr(), self.signals)
