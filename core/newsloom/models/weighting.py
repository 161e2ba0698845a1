"""Counts as the models see them: sublinear TF-IDF."""

import numpy as np
from scipy import sparse

from newsloom.arrays import Bools, Floats, Ints, Sparse, in_runs
from newsloom.models.blocks import by_entries, row_blocks, stacked


def holders(counts: Sparse, rows: Ints | None = None) -> Ints:
    """The number of articles that hold each word: among all, or among some rows."""
    found = np.zeros(counts.shape[1], np.int64)
    every = (block for _, block in row_blocks(counts))
    for block in every if rows is None else (counts[own] for own in in_runs(rows)):
        found += np.bincount(block.indices, minlength=len(found))
    return found


def inverse_frequencies(counts: Sparse, rows: Ints | None = None) -> Floats:
    articles = counts.shape[0] if rows is None else len(rows)
    return np.asarray(np.log((1 + articles) / (1 + holders(counts, rows))) + 1, np.float32)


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


def row_lengths(rows: Sparse) -> Floats:
    return np.sqrt(row_sums(with_values(rows, rows.data**2)))


def column_means(rows: Sparse | Floats) -> Floats:
    """SciPy's own mean would copy the matrix."""
    return np.asarray(np.ones(rows.shape[0], np.float32) @ rows / rows.shape[0], np.float32)


def _divided(rows: Sparse, divisors: Floats) -> Floats:
    divisors = np.where(divisors == 0, 1, divisors)  # A row whose words all weigh nothing stays so.
    return np.asarray(rows.data / np.repeat(divisors, np.diff(rows.indptr)))


def tfidf(counts: Sparse, idf: Floats, emphasis: float = 1) -> Sparse:
    """(1 + log count) ** emphasis * idf, with each row at length one."""

    def values(block: Sparse) -> Floats:
        damped = np.minimum(block.data, 1) + np.log(np.maximum(block.data, 1))
        weighted = with_values(block, damped**emphasis * idf.take(block.indices))
        return np.asarray(at_length_one(weighted).data)

    return with_values(counts, by_entries(values, counts))


def strongest(rows: Sparse, most: int) -> Sparse:
    """Only each row's `most` highest values."""
    sizes = np.diff(rows.indptr)
    if sizes.max(initial=0) <= most:
        return rows
    kept = np.repeat(sizes <= most, sizes)
    for start, stop in zip(
        rows.indptr[:-1][sizes > most], rows.indptr[1:][sizes > most], strict=True
    ):
        kept[start:stop][rows.data[start:stop].argpartition(-most)[-most:]] = True
    starts = np.append(0, np.cumsum(np.minimum(sizes, most)))
    return sparse.csr_matrix((rows.data[kept], rows.indices[kept], starts), rows.shape)


def key_words(counts: Sparse, idf: Floats, most: int) -> Sparse:
    """TF-IDF of each article's `most` strongest words, at length one."""
    return stacked(lambda block: at_length_one(strongest(tfidf(block, idf), most)), counts)


def at_length_one(rows: Sparse) -> Sparse:
    """Scale each row so that dot products are cosines. Zero rows stay zero."""
    return with_values(rows, _divided(rows, row_lengths(rows)))


def to_length(rows: Sparse, length: float) -> Sparse:
    """Scale every row that holds a word to sum to `length`."""
    values = by_entries(lambda block: _divided(block, row_sums(block) / np.float32(length)), rows)
    return with_values(rows, values)
