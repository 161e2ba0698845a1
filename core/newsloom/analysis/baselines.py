"""The usual ways to compare articles, which the code has to beat."""

from functools import cached_property

import numpy as np

from newsloom.arrays import Floats, Sparse, unit_rows
from newsloom.models.weighting import (
    at_length_one,
    holders,
    inverse_frequencies,
    row_sums,
    tfidf,
    with_values,
)

_LSA_SIZE, _NEIGHBOURS = 100, 10
_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b


class Baselines:
    """Vectors whose dot products rank the rows of `counts`, over all words seen in two articles.

    Word statistics come from `corpus`, which by default is `counts` itself.
    """

    def __init__(self, counts: Sparse, corpus: Sparse | None = None) -> None:
        corpus = counts if corpus is None else corpus
        shared = holders(corpus) >= 2
        words = np.flatnonzero(shared if shared.any() else ~shared)
        self._counts = counts[:, words]
        self._corpus = self._counts if corpus is counts else corpus[:, words]

    @cached_property
    def counts(self) -> Sparse:
        """Plain counts at length one: the first paper's "before"."""
        return at_length_one(self._counts)

    @cached_property
    def tfidf(self) -> Sparse:
        return tfidf(self._counts, inverse_frequencies(self._corpus))

    @cached_property
    def _axes(self) -> Floats:
        from newsloom.models.lsa import lsa

        return lsa(self.tfidf, _LSA_SIZE, np.random.default_rng(0))

    def lsa(self, size: int = _LSA_SIZE) -> Floats:
        """The strongest directions of `tfidf`, with each row at length one."""
        return unit_rows(self._axes[:, :size])

    def smoothed_lsa(self) -> Floats:
        """LSA, with each article moved halfway to the mean of its ten nearest by TF-IDF."""
        from newsloom.models.lsa import smoothed
        from newsloom.models.neighbours import or_self, sparse_neighbours

        return smoothed(self.lsa(), or_self(sparse_neighbours(self.tfidf, _NEIGHBOURS)[0]))

    def bm25(self) -> tuple[Sparse, Sparse]:
        """Okapi BM25's weights for articles that are found, and for articles used as queries."""
        counts, held = self._counts, holders(self._corpus)
        idf = np.log1p((self._corpus.shape[0] - held + 0.5) / (held + 0.5)).astype("f")
        lengths = row_sums(counts) / max(float(row_sums(self._corpus).mean()), 1e-9)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths)
        saturated = counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
        found = with_values(counts, (_SATURATION + 1) * saturated * idf[counts.indices])
        # A whole article repeats its words, and damping them makes it a better query.
        return found, with_values(counts, 1 + np.log(counts.data))
