"""Latent semantic analysis: the low-rank summary of TF-IDF."""

import numpy as np

from newsloom.arrays import Floats, Sparse
from newsloom.models.compute.algebra import product


def lsa(vectors: Sparse, size: int, rng: np.random.Generator) -> Floats:
    """Each row's coordinates along the `size` strongest directions."""
    return product(vectors, _axes(vectors, size, rng))


def _axes(vectors: Sparse, size: int, rng: np.random.Generator, rounds: int = 4) -> Floats:
    """The leading right singular vectors, (words, size), by randomised subspace iteration."""
    size = min(size, *vectors.shape)
    by_word = vectors.T.tocsr()
    basis: Floats = rng.standard_normal((vectors.shape[0], size + 10), np.float32)
    for _ in range(rounds):
        basis = _principal(product(vectors, product(by_word, basis)))
    return _principal(product(by_word, basis))[:, :size]


def _principal(columns: Floats) -> Floats:
    """An orthonormal basis of the columns' span, strongest direction first."""
    precise = columns.astype(np.float64)
    squares, turns = np.linalg.eigh(precise.T @ precise)
    real = squares > squares[-1] * 1e-12
    return np.asarray(columns @ (turns[:, real] / np.sqrt(squares[real]))[:, ::-1].astype("f"))
