"""Latent semantic analysis: the low-rank summary of TF-IDF."""

from collections.abc import Callable
from functools import partial

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.algebra import product, transposed_product

_BLOCK = 2048


def lsa(vectors: Sparse, size: int, rng: np.random.Generator) -> Floats:
    """Each row's coordinates along the `size` strongest directions."""
    up, down = partial(product, vectors), partial(transposed_product, vectors)
    return up(leading_axes(up, down, vectors.shape[0], min(size, *vectors.shape), rng))


def smoothed(places: Floats, neighbours: Ints) -> Floats:
    """Each row of unit length, moved halfway to the mean direction of its `neighbours`."""
    around = np.zeros_like(places)
    for column in neighbours.T:
        around += places[column]
    return unit_rows(places + unit_rows(around))


def leading_axes(
    up: Callable[[Floats], Floats],
    down: Callable[[Floats], Floats],
    rows: int,
    size: int,
    rng: np.random.Generator,
    rounds: int = 4,
) -> Floats:
    """A matrix's leading right singular vectors, by randomised subspace iteration.

    `up` multiplies by the matrix and `down` by its transpose. Where its rank is below `size`,
    there are fewer.
    """
    basis: Floats = rng.standard_normal((rows, size + 10), np.float32)
    for _ in range(rounds):
        basis = down(basis)  # One statement each, so that the last array is let go.
        basis = up(basis)
        basis = _principal(basis)
    basis = down(basis)
    return _principal(basis)[:, :size]


def _principal(columns: Floats) -> Floats:
    """An orthonormal basis of the columns' span, strongest direction first."""
    products = np.zeros((columns.shape[1], columns.shape[1]))
    for start in range(0, len(columns), _BLOCK):
        precise = columns[start : start + _BLOCK].astype(np.float64)
        products += precise.T @ precise
    squares, turns = np.linalg.eigh(products)
    real = squares > squares.max(initial=0) * 1e-12
    return product(columns, (turns[:, real] / np.sqrt(squares[real]))[:, ::-1].astype("f"))
