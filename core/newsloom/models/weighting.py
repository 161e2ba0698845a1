"""Counts as the models see them: sublinear TF-IDF."""

import numpy as np
from scipy import sparse

from newsloom.arrays import Bools, Floats, Sparse


def inverse_frequencies(counts: Sparse) -> Floats:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((1 + counts.shape[0]) / (1 + holders)) + 1, np.float32)


def typical_length(counts: Sparse) -> float:
    """The median number of different words in an article."""
    return float(np.median(np.diff(counts.indptr)))


def word_weights(counts: Sparse, full_at: float = 60) -> Floats:
    """IDF, softened for short texts, where one rare name would outweigh all the other words.

    It is whole where the typical article has `full_at` different words.
    """
    power = np.clip(typical_length(counts) / full_at, 0.25, 1)
    return np.asarray(inverse_frequencies(counts) ** np.float32(power))


def has_words(counts: Sparse) -> Bools:
    return np.asarray(np.diff(counts.indptr) > 0)


def presence(counts: Sparse) -> Sparse:
    return with_values(counts, np.ones_like(counts.data))


def with_values(pattern: Sparse, values: Floats) -> Sparse:
    """A matrix with other values in the same places."""
    return sparse.csr_matrix((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def row_sums(rows: Sparse) -> Floats:
    return np.asarray(rows @ np.ones(rows.shape[1], np.float32))


def _divide_rows(rows: Sparse, divisors: Floats) -> Sparse:
    divisors = np.where(divisors == 0, 1, divisors)  # A row whose words all weigh nothing stays so.
    return with_values(rows, rows.data / np.repeat(divisors, np.diff(rows.indptr)))


def tfidf(counts: Sparse, idf: Floats, emphasis: float = 1) -> Sparse:
    """(1 + log count) ** emphasis * idf, with each row at length one."""
    damped = np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1))
    weighted = with_values(counts, damped**emphasis * idf[counts.indices])
    return _divide_rows(weighted, np.sqrt(row_sums(with_values(counts, weighted.data**2))))


def to_length(rows: Sparse, length: float) -> Sparse:
    """Scale every row that holds a word to sum to `length`."""
    return _divide_rows(rows, row_sums(rows) / np.float32(length))
